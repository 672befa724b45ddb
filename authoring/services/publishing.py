"""Choosing which run's model scores an item. No score that was already given changes."""

from django.db import transaction
from django.db.models import QuerySet

from authoring.models import Item, Run, User
from authoring.models.publications import Publication
from authoring.services.audit import audit
from authoring.services.held_out import is_usable, require_current_scale
from authoring.services.loaded import model_of
from authoring.services.samples import standing_report
from authoring.services.versions import Difference, require_seen
from scoring import InputError

MAX_REASON_CHARACTERS = 2000


def publications(item: Item) -> QuerySet[Publication]:
    """Newest first."""
    return Publication.objects.filter(run__item=item).order_by("-pk")


def needs_reason(run: Run) -> bool:
    return standing_report(run).verdict != "ready"


def rollback_target(item: Item) -> Publication | None:
    """The last publication before the present one whose model can still be used."""
    history = {each.pk: each for each in publications(item).select_related("run").defer("run__scheme")}
    step = next(iter(history.values()), None)
    while step and (step := history.get(step.before_id or 0)):
        if step.run_id != item.published_run_id and is_usable(step.run, item):
            return step
    return None


@transaction.atomic
def publish(*, run: Run, actor: User, reason: str = "", seen: str = "") -> None:
    item, reason = _locked(run.item), reason.strip()
    if run.finished_at is None:
        raise InputError("This run has not finished, so it has no model to publish.")
    if item.published_run_id == run.pk:
        return
    theirs = f"Run {item.published_run_id}" if item.published_run_id else "None"
    difference = Difference("published_run", "The published model", theirs, f"Run {run.pk}")
    require_seen(seen, item.published_run_id, difference)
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
    if item.published_run_id != run.pk:
        raise InputError(f"Run {run.pk} is no longer the published one.")
    if (earlier := rollback_target(item)) is None:
        raise InputError("No model was published before this one, or none that can still be used.")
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
