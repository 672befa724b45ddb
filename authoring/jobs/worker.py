"""A worker process. It runs one job at a time, while threads report, recover jobs and wait to stop.

Celery's message only starts a job sooner: an idle worker also finds it in the table.
"""

import logging
import math
import os
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from django.conf import settings
from django.db import Error, close_old_connections
from django.db.models.functions import Now

from authoring.jobs import broker, recovery
from authoring.jobs.claim import Claim
from authoring.jobs.running import run_job
from authoring.models import Job
from authoring.models.jobs import Queue, is_due
from authoring.server.heap import give_back_memory, keep_heap_compact, trim_heap
from authoring.server.imports import keep_nltk_small

logger = logging.getLogger(__name__)

_SECONDS_TO_HAND_BACK = 2
_SECONDS_BETWEEN_TRIMS = 1
IDLE_SECONDS = 60
"""So long after its last job a supervised worker makes way for a new one, which holds no language tools."""


class Worker:
    def __init__(self, name: str, queues: Sequence[str]) -> None:
        self.name = name
        self.queues = queues
        self._claim: Claim | None = None
        # Held while a job changes hands, so that upkeep never takes a fresh claim for an abandoned one.
        self._hands = threading.Lock()
        self._one_job = threading.Lock()
        self._stopping = threading.Event()
        self._pulse = min(2, settings.JOB_TIMEOUT / 4)
        self._last_heard = self._heard_since = time.monotonic()
        self._last_worked = math.inf

    def run(self, *, supervised: bool) -> None:
        keep_heap_compact()
        keep_nltk_small()
        if list(self.queues) == [Queue.LONG] and hasattr(os, "nice"):
            os.nice(5)  # On one machine, pages come before training.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: self._stopping.set())
        broker.prepare()
        app = broker.celery_app()
        app.set_default()
        app.task(self._work, name=broker.TASK, typing=False)
        duties = [self._report, self._keep_up, self._look_for_jobs, self._trim, self._stop]
        for duty in duties + [self._watch_supervisor, self._leave_when_idle] * supervised:
            threading.Thread(target=duty, daemon=True).start()
        while True:
            app.WorkController(
                hostname=f"rubricate@{self.name}",
                queues=self.queues,
                pool_cls="solo",
                concurrency=1,
                use_eventloop=False,
                without_gossip=True,
                without_heartbeat=True,
                without_mingle=True,
            ).start()
            logger.warning("Celery stopped listening to the broker, and is started again.")
            time.sleep(self._pulse)

    def _work(self, job_id: int) -> None:
        with self._one_job:
            try:
                close_old_connections()
                with self._hands:
                    self._claim = None if self._stopping.is_set() else Claim.take(job_id, self.name)
                if self._claim:
                    run_job(self._claim)
            except Exception:
                logger.exception("Job %s lost the database, and will be queued again.", job_id)
            finally:
                if self._claim:
                    self._last_worked = time.monotonic()
                self._claim = None
                give_back_memory()

    def _look_for_jobs(self) -> None:
        """Run those that were postponed, or whose message has not come."""
        while not self._stopping.wait(self._pulse):
            due = Job.objects.filter(is_due(), queue__in=self.queues).order_by("pk")
            with suppress(Error):  # `_keep_up` says that the database is out of reach.
                close_old_connections()
                for job_id in () if self._claim else due.values_list("pk", flat=True):
                    self._work(job_id)

    def _report(self) -> None:
        while True:
            broker.report_alive(self.queues)
            time.sleep(2)

    def _trim(self) -> None:
        """Each fold of a training leaves holes in the heap."""
        while not self._stopping.wait(_SECONDS_BETWEEN_TRIMS):
            if self._claim:
                trim_heap()

    def _keep_up(self) -> None:
        while not self._stopping.is_set():
            try:
                close_old_connections()
                self._beat()
                self._recover()
                broker.drop_delivered()
            except Exception as error:
                logger.warning("The database or the broker is out of reach (%s).", type(error).__name__)
            time.sleep(self._pulse)

    def _beat(self) -> None:
        with self._hands:
            claim = self._claim
            mine = recovery.running().filter(worker=self.name)
            recovery.put_back(mine.exclude(pk=claim.job.pk) if claim else mine, died=True)
        # This writes even while idle, to learn whether a busy worker's heartbeat could have got through.
        (claim.held if claim else Job.objects.filter(pk=0)).update(heartbeat_at=Now())
        now = time.monotonic()
        if now - self._last_heard > settings.JOB_TIMEOUT / 2:
            self._heard_since = now
        self._last_heard = now

    def _recover(self) -> None:
        # Silence proves nothing just after the database was down or locked.
        if self._last_heard - self._heard_since >= settings.JOB_TIMEOUT / 2:
            recovery.put_back(recovery.silent(), died=True)

    def _watch_supervisor(self) -> None:
        # On Windows a read that blocks on standard input itself would also block the loading of libraries.
        lifeline = os.dup(sys.stdin.fileno())
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
        os.read(lifeline, 1)
        self._stopping.set()

    def _leave_when_idle(self) -> None:
        """Python cannot give back what its libraries have loaded, some 500 MB."""
        while not self._stopping.wait(self._pulse):
            with self._one_job:
                if time.monotonic() - self._last_worked > IDLE_SECONDS:
                    self._stopping.set()

    def _stop(self) -> None:
        """Hand the job back and leave at once. What it had not committed, the database rolls back."""
        self._stopping.wait()
        threading.Timer(_SECONDS_TO_HAND_BACK, os._exit, [0]).start()
        try:
            with self._hands:
                recovery.put_back(recovery.running().filter(worker=self.name), died=False)
        finally:
            os._exit(0)
