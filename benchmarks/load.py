"""Fifty people edit, review and practise at once while a model trains, on both set-ups.

python -m benchmarks.load [--seconds 120] [--setup embedded|district]

Each pauses for 2 to 6 seconds between actions, and an action is every request that its page makes.
Times are as the client sees them. The clients run on the same machine as everything else.
"""

import argparse
import random
import string
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

import msgspec
from django.urls import reverse

import benchmarks.harness  # noqa: F401

# isort: split
from authoring.models import Edit, Item, Job, Project, Role, User
from authoring.models.practice import PracticeAttempt
from authoring.models.review import Verdict
from authoring.services.practice import open_practice
from authoring.services.training import start_training
from benchmarks.harness.classes import add_item, publish_latest
from benchmarks.harness.setups import running
from benchmarks.harness.site import wait_for, wait_for_jobs
from benchmarks.harness.visitor import Reply, Visitor
from scoring.patterns.scheme import Scheme

ITEMS, RESPONSES = 3, 1000
EDITORS, REVIEWERS, STUDENTS = 10, 15, 25
PAUSE_SECONDS = (2, 6)


class Person:
    """One of the fifty, at work on one item."""

    def __init__(self, number: int, visitor: Visitor, item: Item, practice: str) -> None:
        self.chance = random.Random(number)
        self.visitor, self.item, self.practice = visitor, item, practice
        self.texts = list(item.responses.values_list("text", flat=True))
        scheme = msgspec.convert(item.runs.latest("pk").scheme, Scheme)
        self.heads = [word.head for idea in scheme.ideas for word in idea.graph.words if not word.function]
        self.case = ""
        self.timings: list[tuple[float, int]] = []

    def edit(self) -> None:
        """Look at the scheme, preview a new alternative, and save it."""
        word = "".join(self.chance.choices(string.ascii_lowercase, k=9))
        fields = {"word": self.chance.choice(self.heads), "text": word, "decision": "accept"}
        self._ask(reverse("scheme", args=[self.item.pk]))
        for step in ("scheme_preview", "scheme_edit"):
            path = reverse(step, args=[self.item.pk], query={"do": "alternative", "word": fields["word"]})
            self._ask(path, fields, HX_Request="true")

    def review(self) -> None:
        """Give a verdict on the response in hand, and open the next with its evidence."""
        if self.case:
            verdict = self.chance.choice([{"kind": "model_wrong"}] * 4 + [{"skip": "1"}])
            following = self._ask(self.case, verdict).location
        else:
            following = self._ask(reverse("review_start", args=[self.item.project_id]), {}).location
        self._ask(following or reverse("project_review", args=[self.item.project_id]))
        self.case = following if following.startswith("/predictions/") else ""
        if self.case:
            for part in ("evidence/", "similar/"):
                self._ask(self.case.partition("?")[0] + part, HX_Request="true")

    def practise(self) -> None:
        self._ask(self.practice, {"text": self.chance.choice(self.texts)}, HX_Request="true")

    def _ask(self, path: str, fields: Mapping[str, str] | None = None, **headers: str) -> Reply:
        began = time.perf_counter()
        try:
            visit = self.visitor
            reply = visit.get(path, **headers) if fields is None else visit.post(path, fields, **headers)
        except OSError:
            reply = Reply(0, "", "", "")
        self.timings.append((time.perf_counter() - began, reply.status))
        return reply


Task = tuple[Person, Callable[[Person], None]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--setup", choices=["embedded", "district"])
    args = parser.parse_args()
    print("| Set-up | Doing | Requests | Errors | Median | 95th percentile | Slowest |\n|" + "---|" * 7)
    notes = []
    for setup in [args.setup] if args.setup else ["embedded", "district"]:
        with tempfile.TemporaryDirectory() as folder, running(setup, Path(folder)) as site, site.connected():
            tasks, spare = prepare(site.url)
            trainings = work(tasks, spare, args.seconds)
            report(setup, tasks)
            stored = f"{Edit.objects.count()} edits, {Verdict.objects.count()} verdicts"
            notes.append(
                f"{setup}: {stored} and {PracticeAttempt.objects.count()} attempts stored; {trainings}."
            )
    print("", *notes, sep="\n")


def prepare(url: str) -> tuple[list[Task], Item]:
    """Published items for people to work on, and another to keep the worker training."""
    project, admin = Project.objects.create(name="Load"), User.objects.create_user("admin")
    *items, spare = (add_item(project, number, scored=RESPONSES) for number in range(ITEMS + 1))
    start_training(items=items, actor=admin)
    wait_for_jobs(900)
    for item in items:
        publish_latest(item, admin)
    links = [open_practice(item=item, actor=admin).get_absolute_url() for item in items]

    tasks: list[Task] = []
    parts: dict[Role | None, Callable[[Person], None]] = {
        Role.TEACHER: Person.edit,
        Role.REVIEWER: Person.review,
        None: Person.practise,
    }
    for number, role in enumerate([Role.TEACHER] * EDITORS + [Role.REVIEWER] * REVIEWERS + [None] * STUDENTS):
        user = None
        if role:
            user = User.objects.create_user(f"{role}{number}")
            project.memberships.create(user=user, role=role)
        person = Person(number, Visitor(url, user), items[number % ITEMS], links[number % ITEMS])
        tasks.append((person, parts[role]))
    for person, action in tasks:
        _warm(person, action)
    return tasks, spare


def _warm(person: Person, action: Callable[[Person], None]) -> None:
    def is_warm() -> bool:
        action(person)
        statuses = {status for _, status in person.timings}
        person.timings.clear()
        return statuses <= {200, 302}

    wait_for(is_warm, f"someone to be able to {action.__name__}")


def work(tasks: list[Task], spare: Item, seconds: int) -> str:
    over = threading.Event()

    def keep_at(task: Task) -> None:
        person, action = task
        pause = person.chance.uniform(0, PAUSE_SECONDS[1])
        while not over.wait(pause):
            action(person)
            pause = person.chance.uniform(*PAUSE_SECONDS)

    with ThreadPoolExecutor(len(tasks)) as pool:
        people, deadline = pool.map(keep_at, tasks), time.monotonic() + seconds
        try:
            while time.monotonic() < deadline:
                if not spare.jobs.filter(state__in=Job.ACTIVE).exists():
                    start_training(items=[spare], actor=None)
                time.sleep(0.2)
        finally:
            over.set()
        list(people)
    done, failed = (spare.jobs.filter(state=state).count() for state in (Job.State.DONE, Job.State.FAILED))
    return f"{done} trainings finished meanwhile, and {failed} failed"


def report(setup: str, tasks: list[Task]) -> None:
    groups: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for person, action in tasks:
        groups[action.__name__] += person.timings
    groups["**all**"] = [timing for person, _ in tasks for timing in person.timings]
    for name, timings in groups.items():
        times = [seconds for seconds, _ in timings]
        errors = sum(status not in {200, 302} for _, status in timings)
        figures = (
            f"{1000 * each:.0f} ms" for each in (median(times), quantiles(times, n=20)[-1], max(times))
        )
        print(f"| {setup} | {name} | {len(times)} | {errors} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
