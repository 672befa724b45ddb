"""Edits change scores only once a model that has them is published."""

from dataclasses import dataclass

from django.db.models import F, QuerySet
from django.utils import timezone

from authoring.models import Item, Job, Project, Run, User
from authoring.models.edits import RetrainRequest
from authoring.services.audit import audit
from authoring.services.edits import Log, last_entry, log_of


@dataclass(frozen=True)
class UnpublishedEdits:
    count: int
    """The edits that the published model lacks, and those in it that have been undone."""
    recipe: str
    """The one that retraining keeps: the published model's, or else the latest run's."""
    trained: Run | None
    """A run that has them all, and is not published."""
    training: Run | None
    request: RetrainRequest | None


def waiting(item: Item, log: Log | None = None) -> UnpublishedEdits:
    log = log or log_of(item)
    runs = item.runs.defer("scheme", "report").order_by("-pk")
    live, recipe = item.published().values_list("last_edit_id", "recipe").first() or (0, "")
    changed = log.differences(log_of(item, live)) if live != log.last else []
    if not changed:
        return UnpublishedEdits(0, recipe, None, None, None)
    finished = runs.filter(finished_at__isnull=False)
    return UnpublishedEdits(
        count=sum(row.part_of_id is None for row, _ in changed),
        recipe=recipe or finished.values_list("recipe", flat=True).first() or "",
        trained=finished.filter(last_edit_id__gte=log.last).first(),
        training=runs.filter(job__state__in=Job.ACTIVE).first(),
        request=RetrainRequest.objects.filter(item=item, last_edit_id__gt=live).first(),
    )


def ask_to_retrain(*, item: Item, actor: User) -> None:
    asked = {"last_edit_id": last_entry(item), "created_by": actor, "created_at": timezone.now()}
    RetrainRequest.objects.update_or_create(item=item, defaults=asked)
    audit(actor=actor, project=item.project, action="Asked for retraining", detail=item.name)


def open_requests(project: Project) -> QuerySet[RetrainRequest]:
    asked = RetrainRequest.objects.filter(item__project=project).select_related("item", "created_by")
    return asked.exclude(item__published_run__last_edit_id__gte=F("last_edit_id")).order_by("created_at")
