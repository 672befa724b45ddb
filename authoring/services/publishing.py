"""Choosing which run's model scores an item. No score that was already given changes."""

from django.db import transaction
from django.db.models import QuerySet

from authoring.models import Item, Run, User
from authoring.models.publications import Publication
from authoring.services.audit import audit
from authoring.services.held_out import report_of
from authoring.services.loaded import model_of
from authoring.services.samples import sample_of
from scoring import InputError

MAX_REASON_CHARACTERS = 2000


def publications(item: Item) -> QuerySet[Publication]:
    """Newest first."""
    return Publication.objects.filter(run__item=item).order_by("-pk")


def needs_reason(run: Run) -> bool:
    """Whether the run falls short of "ready". A finished blind sample can overrule its report either way."""
    sample = sample_of(run)
    if sample and sample.report and (sample.report.verdict == "ready" or not sample.confirms):
        return sample.report.verdict != "ready"
    return report_of(run).verdict != "ready"


def require_current_scale(run: Run, item: Item) -> None:
    if report_of(run).scale != item.scale:
        raise InputError(f"The scale of '{item}' has changed since run {run.pk} was trained. Train it again.")


@transaction.atomic
def publish(*, run: Run, actor: User, reason: str = "") -> None:
    item, reason = _locked(run.item), reason.strip()
    if run.finished_at is None:
        raise InputError("This run did not finish, so it has no model to publish.")
    if item.published_run_id == run.pk:
        return
    if not reason and needs_reason(run):
        raise InputError(
            f"The model of '{item}' is not shown to be ready. Record your reason for publishing it."
        )
    if len(reason) > MAX_REASON_CHARACTERS:
        raise InputError(f"A reason may have at most {MAX_REASON_CHARACTERS:,} characters.")
    _move(item, Publication(run=run, reason=reason, before=publications(item).first(), created_by=actor))


@transaction.atomic
def roll_back(*, run: Run, actor: User) -> Run:
    """Put back the run that was published before this one. Naming the run makes a second click harmless."""
    item = _locked(run.item)
    current = publications(item).first()
    if item.published_run_id != run.pk:
        raise InputError(f"Run {run.pk} is no longer the published one.")
    if current is None or (earlier := current.before) is None:
        raise InputError("No model was published before this one.")
    _move(item, Publication(run=earlier.run, is_rollback=True, before=earlier.before, created_by=actor))
    return earlier.run


def _locked(item: Item) -> Item:
    return Item.objects.select_for_update(no_key=True).get(pk=item.pk)


def _move(item: Item, publication: Publication) -> None:
    require_current_scale(publication.run, item)
    # A model that does not load is refused here, while the published one still serves.
    model_of(publication.run)
    publication.save()
    # Not `save`, which would mark the item as changed since its model.
    Item.objects.filter(pk=item.pk).update(published_run=publication.run)
    action = "Rolled back a model" if publication.is_rollback else "Published a model"
    detail = f"{item}, run {publication.run_id}. {publication.reason}".strip()
    audit(actor=publication.created_by, project=item.project, action=action, detail=detail)
