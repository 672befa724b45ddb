"""A worker's hold on a job, which is all that a handler sees."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from authoring.jobs import broker
from authoring.models import Job
from authoring.models.jobs import is_due

_SECONDS_BETWEEN_REPORTS = 0.4


class ClaimLost(BaseException):
    """The job was cancelled, deleted or handed to another worker. No `except Exception` may swallow this."""


class Claim:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.arguments: dict[str, Any] = job.arguments
        self.result: dict[str, Any] = {}
        """Stored on the job when it finishes."""
        self.finished = False
        self._reported_at = 0.0

    @classmethod
    def take(cls, job_id: int, worker: str) -> "Claim | None":
        """Claim a job by a conditional update, because it may be delivered twice."""
        with transaction.atomic():
            taken = Job.objects.filter(is_due(), pk=job_id).update(
                state=Job.State.RUNNING,
                worker=worker,
                attempt=F("attempt") + 1,
                started_at=Now(),
                heartbeat_at=Now(),
            )
            return cls(Job.objects.get(pk=job_id)) if taken else None

    @property
    def held(self) -> QuerySet[Job]:
        """The job's row, for as long as this claim holds."""
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempt=self.job.attempt)

    def progress(self, share: float, activity: str) -> None:
        """A `scoring.items.Progress`. It stops the handler, by raising, once the job is cancelled."""
        if time.monotonic() - self._reported_at < _SECONDS_BETWEEN_REPORTS:
            return
        try:
            if not self.held.update(progress=min(max(share, 0), 1), activity=activity[:200]):
                raise ClaimLost
        except (OperationalError, InterfaceError):
            if connection.in_atomic_block:
                raise
            # The database may be restarting. The work need not start again for want of a report.
            connection.close()
        self._reported_at = time.monotonic()

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """A transaction that also marks the job done, so that what it writes is written exactly once."""
        with transaction.atomic():
            if not self.held.exists():
                raise ClaimLost
            yield
            done = self.held.update(
                state=Job.State.DONE, progress=1, activity="", result=self.result, finished_at=Now()
            )
            if not done:
                raise ClaimLost
        self.finished = True

    def postpone(self, delay: timedelta) -> None:
        """Queue the job again, to run from its start. An idle worker finds it once it is due."""
        if not self.held.update(state=Job.State.QUEUED, not_before=timezone.now() + delay, activity=""):
            raise ClaimLost
        if not delay:
            transaction.on_commit(lambda: broker.send(self.job.pk, self.job.queue))
        self.finished = True

    def fail(self, reason: str) -> None:
        self.held.update(state=Job.State.FAILED, error=reason, finished_at=Now())
