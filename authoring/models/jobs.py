import uuid

from django.db import models
from django.utils import timezone

from authoring.models.base import Authored
from authoring.models.items import Item
from authoring.models.projects import Project


class Queue(models.TextChoices):
    LONG = "long"
    SHORT = "short"


def is_due() -> models.Q:
    """For a job that a worker may take now."""
    return models.Q(state=Job.State.QUEUED) & (
        models.Q(not_before=None) | models.Q(not_before__lte=timezone.now())
    )


class Job(Authored):
    """Any piece of background work. This row is the truth, and Celery carries only its id."""

    class State(models.TextChoices):
        QUEUED = "queued", "Waiting"
        RUNNING = "running", "Running"
        DONE = "done", "Done"
        FAILED = "failed", "Failed"
        CANCELLED = "cancelled", "Cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="jobs")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="jobs")
    kind = models.CharField(max_length=50)
    title = models.CharField(max_length=100)
    # The `permissions.Action` that a member needs to cancel it.
    action = models.CharField(max_length=30)
    queue = models.CharField(max_length=10, choices=Queue)
    arguments = models.JSONField(default=dict)
    # No two active jobs share a key, so a button that is pressed twice starts one job.
    key = models.CharField(max_length=200, blank=True)
    # The chunks of one piece of work share a group. They show one progress bar and are cancelled together.
    group = models.UUIDField(default=uuid.uuid4, db_index=True)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    progress = models.FloatField(default=0)
    activity = models.CharField(max_length=200, blank=True)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    # A job that has put itself off is not taken before this.
    not_before = models.DateTimeField(null=True)
    worker = models.CharField(max_length=200, blank=True)
    # Counts claims. A worker may write only while the count is the one that it claimed.
    attempt = models.PositiveIntegerField(default=0)
    deaths = models.PositiveSmallIntegerField(default=0)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "queue"])]
        constraints = [
            models.UniqueConstraint(
                fields=["key"],
                condition=models.Q(state__in=["queued", "running"]) & ~models.Q(key=""),
                name="one_active_job_per_key",
            )
        ]

    def __str__(self) -> str:
        return f"Job {self.pk} ({self.kind})"

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE
