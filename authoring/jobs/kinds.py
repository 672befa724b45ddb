"""Declaring a kind of job, and queueing one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import UUID, uuid4

from django.db import IntegrityError, transaction

from authoring.jobs import broker
from authoring.jobs.claim import Claim
from authoring.models import Item, Job, Project, User
from authoring.models.jobs import Queue
from authoring.permissions import Action

Handler = Callable[[Claim], None]


@dataclass(frozen=True, slots=True)
class JobKind:
    name: str
    title: str
    queue: Queue
    action: Action
    handler: Handler

    def job(
        self,
        *,
        project: Project | None,
        actor: User | None,
        item: Item | None = None,
        arguments: dict[str, Any] | None = None,
        key: str = "",
        group: UUID | None = None,
    ) -> Job:
        """An unsaved job, for `enqueue_all`."""
        return Job(
            project=project,
            item=item,
            kind=self.name,
            title=self.title,
            action=self.action,
            queue=self.queue,
            arguments=arguments or {},
            key=key and f"{self.name}:{key}",
            group=group or uuid4(),
            created_by=actor,
        )

    def enqueue(
        self,
        *,
        project: Project | None,
        actor: User | None,
        item: Item | None = None,
        arguments: dict[str, Any] | None = None,
        key: str = "",
        group: UUID | None = None,
    ) -> Job:
        """Queue a job, sent when the transaction commits. If one with this key is active, return that."""
        job = self.job(project=project, actor=actor, item=item, arguments=arguments, key=key, group=group)
        try:
            with transaction.atomic():
                job.save()
        except IntegrityError:
            if twin := Job.objects.filter(key=job.key).exclude(key="").order_by("pk").last():
                return twin
            raise
        transaction.on_commit(lambda: broker.send(job.pk, job.queue))
        return job

    def hurry(self, job: Job) -> None:
        """End the wait of a job that has put itself off."""
        if (
            Job.objects.filter(pk=job.pk, state=Job.State.QUEUED)
            .exclude(not_before=None)
            .update(not_before=None)
        ):
            transaction.on_commit(lambda: broker.send(job.pk, job.queue))


def enqueue_all(jobs: Sequence[Job]) -> None:
    """Queue many jobs that have no keys, in one query."""
    for job in Job.objects.bulk_create(jobs):
        transaction.on_commit(partial(broker.send, job.pk, job.queue))


KINDS: dict[str, JobKind] = {}


def job_kind(name: str, *, title: str, queue: Queue, action: Action) -> Callable[[Handler], JobKind]:
    """Declare a handler, anywhere in `authoring.services`. `action` is what it takes to cancel its jobs."""

    def register(handler: Handler) -> JobKind:
        KINDS[name] = JobKind(name, title, queue, action, handler)
        return KINDS[name]

    return register
