"""The models that learned from responses which were then deleted, and their replacement."""

from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce, Now

from authoring.models import Item, Job, Project, Response, Run, User
from authoring.models.deletions import DeletedWork
from authoring.services.publishing import publish
from authoring.services.training import start_training

_REASON = "It replaces a model that learned from deleted work."


@dataclass
class Replacement:
    item: Item
    runs: list[Run] = field(default_factory=list)
    """Those that learned from deleted work, oldest first."""
    attempt: Run | None = None
    """The newest training since."""

    @property
    def published(self) -> Run | None:
        return next((run for run in self.runs if run.pk == self.item.published_run_id), None)

    @property
    def successor(self) -> Run | None:
        return self.attempt if self.attempt and self.attempt.model_id else None

    @property
    def is_training(self) -> bool:
        return any(run and run.job and run.job.is_active for run in (self.attempt, self.runs[-1]))

    @property
    def needs_training(self) -> bool:
        return not (self.successor or self.is_training)


def mark_models(responses: QuerySet[Response]) -> int:
    """Before responses are deleted, mark the runs that read them. The items of a unit learn together."""
    read = responses.filter(item=OuterRef("item")).filter(
        Q(batch=None) | Q(batch__created_at__lte=Coalesce(OuterRef("read_at"), Now()))
    )
    jobs = Run.objects.filter(Exists(read), item__in=responses.values("item")).values("job")
    runs = _with_models().filter(job__in=jobs).values_list("pk", flat=True)
    return len(
        DeletedWork.objects.bulk_create((DeletedWork(run_id=pk) for pk in runs), ignore_conflicts=True)
    )


def replacements(project: Project) -> list[Replacement]:
    own = Run.objects.filter(item__project=project).select_related("item", "job").order_by("pk")
    own = own.defer("scheme", "curve")
    found: dict[int, Replacement] = {}
    for run in own.filter(pk__in=_with_models().filter(deleted_work__isnull=False)):
        found.setdefault(run.item_id, Replacement(run.item)).runs.append(run)
    for run in own.filter(item__in=found, deleted_work=None, job__isnull=False):
        if run.pk > found[run.item_id].runs[-1].pk:
            found[run.item_id].attempt = run
    return list(found.values())


@transaction.atomic
def retrain(*, project: Project, actor: User) -> None:
    """Train again, each with its own recipe, the items whose models learned from deleted work."""
    by_recipe: dict[str, list[Item]] = {}
    for each in replacements(project):
        if each.needs_training:
            by_recipe.setdefault((each.published or each.runs[-1]).recipe, []).append(each.item)
    for recipe, items in by_recipe.items():
        start_training(items=items, actor=actor, recipe=recipe)


def publish_successors(*, project: Project, seen: list[int], actor: User) -> None:
    """Replace published models by their successors, if the person has `seen` those runs' figures."""
    for each in replacements(project):
        if each.published and each.successor and each.successor.pk in seen:
            publish(run=each.successor, actor=actor, reason=_REASON)


def _with_models() -> QuerySet[Run]:
    return Run.objects.filter(Q(model__isnull=False) | Q(job__state=Job.State.RUNNING))
