"""A site and a folder of inputs of one size, with a stopwatch for each interface."""

import html
import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse
from django.utils import timezone

from authoring.jobs.worker import IDLE_SECONDS
from authoring.models import Assignment, Import, Item, Job, Membership, Project, Role, Run, User
from authoring.models.jobs import Queue
from authoring.services.blobs import read_blob
from authoring.services.loaded import model_blob_id
from authoring.services.preloading import preload
from authoring.services.publishing import publish
from authoring.services.tokens import create_token
from authoring.services.training import start_training
from benchmarks.harness.setups import Embedded
from benchmarks.harness.site import MANAGE, ROOT, wait_for, wait_for_jobs
from benchmarks.harness.uploads import import_file
from benchmarks.harness.usage import Memory, memory_of, processor_time
from benchmarks.harness.visitor import Reply, Visitor
from scoring import Assessor, items, read_items
from scoring.cache import cache_folder
from scoring.formats import read_tables
from scoring.formats.responses import read_responses

LONGEST_JOB = 900
VISITS = 6
HTMX = {"HX_Request": "true"}
_STILL_SECONDS = 0.4
_SECONDS_TO_START_AGAIN = 5


class Timing(NamedTuple):
    step: str
    through: str
    first: float
    warm: Sequence[float] = ()


def share_cache(folder: Path) -> Path:
    """A cache with the machine's models, fetched and built beforehand, but with vectors of its own."""
    Assessor().assess("This fills the cache.", "The cache is filled by this.")
    preload().result()
    folder.mkdir()
    for part in cache_folder("vectors").parent.iterdir():
        if part.name != "vectors":
            (folder / part.name).symlink_to(part)
    return folder


class Scene(Embedded):
    def __init__(self, folder: Path, cache: Path, *, cpu: bool) -> None:
        super().__init__(folder, RUBRICATE_CACHE=str(cache))
        self.cache, self.cpu = cache, cpu

    def seconds(self, work: Callable[..., object], *arguments: object) -> float:
        """The workers' processor time counts only if a job ran. On a busy machine their idling adds up."""
        began, by_clock = timezone.now(), time.perf_counter()
        by_all, by_web = processor_time(), self._web_time()
        work(*arguments)
        if not self.cpu:
            return time.perf_counter() - by_clock
        if by_web is None or Job.objects.filter(created_at__gte=began, state=Job.State.DONE).exists():
            return processor_time() - by_all
        return (self._web_time() or 0) - by_web

    def _web_time(self) -> float | None:
        return None if self.web.returncode is not None else sum(psutil.Process(self.web.pid).cpu_times()[:2])

    def restart(self, page: str = "") -> None:
        """Afterwards a person may be reading a page."""
        self.web.stop()
        self._forget_vectors()
        self.start()
        if page:
            self.page(page)
        self.settle()

    def settle(self) -> None:
        """Until the site is idle, as it is by the time that a person has read a page."""

        def is_idle() -> bool:
            before = self._web_time()
            time.sleep(_STILL_SECONDS)
            return self._web_time() == before

        wait_for(lambda: all(map(self._has_started, Queue.values)), "the workers")
        wait_for_jobs(LONGEST_JOB)
        wait_for(is_idle, "the site to be idle")

    def idle_memory(self) -> Memory:
        """Once the workers that have worked have made way for new ones."""
        self.settle()
        time.sleep(IDLE_SECONDS + _SECONDS_TO_START_AGAIN)
        self.settle()
        return memory_of(self.family())

    def _has_started(self, queue: str) -> bool:
        """Its sign of life may be that of the one before it."""
        sign = self.folder / "home/workers" / queue
        return sign.exists() and sign.stat().st_mtime > self.worker(queue).create_time() + 1

    def visits(
        self,
        step: str,
        through: str,
        work: Callable[[Any], object],
        turns: Iterable[object],
    ) -> Timing:
        """Do something once for each turn."""
        _ = self.visitor, self.token  # Signing in is not timed.
        first, *warm = (self.seconds(work, turn) for turn in turns)
        return Timing(step, through, first, warm)

    def command(self, step: str, line: str, **variables: str) -> Timing:
        clock = _time_of_ended_children if self.cpu else time.perf_counter
        start = clock()
        self._run([*MANAGE, *line.split()], variables)
        return Timing(step, "command", clock() - start)

    def library(self, step: str, calls: Callable[[], object]) -> Timing:
        program = [sys.executable, "-m", calls.__module__, calls.__name__]
        start, clock = (0, "process_time") if self.cpu else (time.time(), "time")
        readings = map(float, self._run([*program, clock], {"PYTHONPATH": str(ROOT)}).split())
        first, *warm = (end - begin for begin, end in pairwise([start, *readings]))
        return Timing(step, "library", first, warm)

    def page(self, path: str, fields: Mapping[str, object] | None = None, **headers: str) -> str:
        """Get a page or post a form, and follow it to where it leads."""
        reply = (
            self.visitor.get(path, **headers)
            if fields is None
            else self.visitor.post(path, fields, **headers)
        )
        return self.page(reply.location, None, **headers) if reply.location else _sound(path, reply).text

    def download(self, path: str) -> None:
        expect(self.visitor.get(path).status == 200, "a file")

    def api(self, path: str, body: object = None) -> str:
        path, key = f"/api/v1/{path}", {"Authorization": f"Bearer {self.token}"}
        if body is None:
            return _sound(path, self.visitor.get(path, **key)).text
        return _sound(
            path, self.visitor.send(path, json.dumps(body).encode(), "application/json", **key)
        ).text

    def upload(self, path: str, field: str, name: str, **fields: object) -> Reply:
        file = io.BytesIO((self.folder / name).read_bytes())
        file.name = name
        body = encode_multipart(BOUNDARY, {field: file, **fields})
        return _sound(
            path, self.visitor.send(path, body, MULTIPART_CONTENT, Authorization=f"Bearer {self.token}")
        )

    def texts(self, name: str) -> list[str]:
        return [response.text for response in read_responses(self.folder / name)]

    def add(self, name: str) -> Import:
        return import_file(
            project=self.project, data=(self.folder / name).read_bytes(), name=name, actor=self.user
        )

    @cached_property
    def user(self) -> User:
        return User.objects.create_user("admin")

    @cached_property
    def project(self) -> Project:
        project = Project.objects.create(name="Timings")
        Membership.objects.create(project=project, user=self.user, role=Role.ADMIN)
        return project

    @cached_property
    def visitor(self) -> Visitor:
        return Visitor(self.url, self.user)

    @cached_property
    def token(self) -> str:
        return create_token(project=self.project, name="Timings", role=Role.ADMIN, actor=self.user)

    @cached_property
    def questions(self) -> list[items.Item]:
        return read_items(self.folder / "questions.csv")

    @cached_property
    def papers(self) -> list[list[str]]:
        """Each student's answers to the quiz."""
        [table] = read_tables((self.folder / "quiz.csv").read_bytes(), "quiz.csv")
        return [list(row[4:-3:2]) for row in table.rows]

    @cached_property
    def quiz(self) -> Assignment:
        """With no scores, from its export and the teacher's model answers."""
        _ = self.project
        preview = self.upload(reverse("upload_new"), "upload", "quiz.csv").location
        names = re.findall(r'name="name" value="(.*?)"', self.page(preview))
        rubrics = {f"rubric-{at}": item.rubric for at, item in enumerate(self.questions)}
        self.page(preview, {"name": list(map(html.unescape, names)), "confirm": "", **rubrics})
        quiz = Assignment.objects.latest("pk")
        expect(quiz.attempts.count() == len(self.papers), "an attempt for each student")
        expect(quiz.questions.exclude(item__rubric="").count() == len(rubrics), "the model answers")
        return quiz

    @cached_property
    def scored(self) -> Import:
        self.add("items.csv")
        return self.add("scored.csv")

    @cached_property
    def item(self) -> Item:
        return self.scored.responses.earliest("pk").item

    @cached_property
    def run(self) -> Run:
        """A published one, whose model is also a file of the folder."""
        if not self.item.runs.exists():
            start_training(items=[self.item], actor=self.user)
            wait_for_jobs(LONGEST_JOB)
        run = self.item.runs.latest("pk")
        publish(run=run, actor=self.user, reason="To time it.")
        (self.folder / "model").write_bytes(read_blob(model_blob_id(run)))
        return run

    def _run(self, command: list[str], variables: dict[str, str]) -> str:
        self._forget_vectors()
        environment = os.environ | self.variables | variables
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise RuntimeError(f"{command} failed: {done.stderr}")
        return done.stdout

    def _forget_vectors(self) -> None:
        shutil.rmtree(self.cache / "vectors", ignore_errors=True)


def _sound(path: str, reply: Reply) -> Reply:
    if reply.status >= 400:
        raise RuntimeError(f"{path} answered {reply.status}: {reply.text[-2000:]}")
    return reply


def _time_of_ended_children() -> float:
    return sum(os.times()[2:4])


def expect(found: bool, what: str) -> None:
    if not found:
        raise RuntimeError(f"Expected {what}.")
