"""What a page says about a job, and cancelling one."""

from dataclasses import dataclass

from django.db.models.functions import Now

from authoring.jobs.broker import worker_is_alive
from authoring.models import Job


@dataclass(frozen=True, slots=True)
class Status:
    """The state of a job's whole group."""

    state: Job.State
    percent: int
    activity: str
    error: str
    no_worker: bool

    @property
    def is_active(self) -> bool:
        return self.state in Job.ACTIVE


def status_of(job: Job) -> Status:
    parts = list(Job.objects.filter(group=job.group).order_by("pk").defer("arguments", "result"))
    states = {part.state for part in parts}
    by_precedence = (Job.State.RUNNING, Job.State.QUEUED, Job.State.FAILED, Job.State.CANCELLED)
    state = next((state for state in by_precedence if state in states), Job.State.DONE)
    return Status(
        state=state,
        percent=int(100 * sum(part.progress if part.is_active else 1 for part in parts) / max(len(parts), 1)),
        activity=next((part.activity for part in parts if part.state == Job.State.RUNNING), ""),
        error=next((part.error for part in parts if part.error), ""),
        no_worker=state in Job.ACTIVE and not worker_is_alive(job.queue),
    )


def cancel(job: Job) -> None:
    """Cancel a job's group. A running handler stops at its next report, and can no longer finish."""
    Job.objects.filter(group=job.group, state__in=Job.ACTIVE).update(
        state=Job.State.CANCELLED, finished_at=Now()
    )
