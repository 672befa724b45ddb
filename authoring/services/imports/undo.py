"""Taking an import back."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef

from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.models import HumanScore, Import, Item, Response, Student, User
from authoring.models.imports import ImportChange, ImportRow
from authoring.models.jobs import Queue
from authoring.permissions import Action
from authoring.services.audit import audit
from authoring.services.imports.bulk import chunks, delete_rows
from authoring.services.imports.comparison import RATERS
from authoring.services.imports.items import changes_meaning
from authoring.services.imports.responses import set_fields
from authoring.services.imports.running import AT_ONCE, lock_imports
from authoring.services.imports.values import outcome_of
from authoring.services.scores import refresh_scores
from authoring.storage.traces import wipe_traces_after_commit
from scoring import InputError
from scoring.formats import quoted


def later_import(batch: Import) -> Import | None:
    """The newest import that changed what this one brought, and so must be undone first."""
    shared = {batch.pk, *outcome_of(batch).builds_on}
    later = Import.objects.filter(project=batch.project, pk__gt=batch.pk, state=Import.State.DONE)
    for other in later.filter(outcome__updated__gt=0).order_by("-pk"):
        if shared.intersection(outcome_of(other).builds_on):
            return other
    return None


def scores_given_since(batch: Import) -> int:
    """How many of the import's responses people have scored here. Undoing it deletes those scores."""
    scores = HumanScore.objects.filter(response__batch=batch, batch__isnull=True)
    return scores.values("response").distinct().count()


def action_to_undo(batch: Import, user: User) -> Action:
    """A teacher may take back her own responses, but not the ones that others train on."""
    own = batch.kind == Import.Kind.RESPONSES and batch.created_by_id == user.pk
    return Action.IMPORT if own else Action.EDIT_ITEMS


def undo_import(batch: Import, actor: User) -> None:
    """Now if it is small, else in the background."""
    outcome = outcome_of(batch)
    with transaction.atomic():
        if outcome.added + outcome.updated <= AT_ONCE:
            _undo(batch, actor)
            return
        batch.job = undo_job.enqueue(
            project=batch.project, actor=actor, arguments={"import": batch.pk}, key=str(batch.pk)
        )
        batch.save(update_fields=["job"])


@job_kind("undo_import", title="Undoing an import", queue=Queue.SHORT, action=Action.IMPORT)
def undo_job(claim: Claim) -> None:
    claim.progress(0.2, "Removing the responses")
    with claim.finishing():
        _undo(Import.objects.get(pk=claim.arguments["import"]), claim.job.created_by)


def _undo(batch: Import, actor: User | None) -> None:
    lock_imports(batch.project_id)
    if not Import.objects.filter(pk=batch.pk, state=Import.State.DONE).update(state=Import.State.UNDONE):
        return
    if later := later_import(batch):
        raise InputError(
            f"A later import, {quoted(later.file_name)}, changed these responses. Undo it first."
        )
    delete_rows(batch.rows.all())
    delete_rows(batch.scores.all())
    _revert(batch)
    delete_rows(batch.responses.all())
    # An item that somebody has worked on since is hers now.
    unused = dict.fromkeys(("responses", "edits", "runs", "practice_attempts", "practice_link"))
    made = Item.objects.filter(pk__in=outcome_of(batch).new_items, **unused)
    made.filter(updated_at__lt=F("created_at") + timedelta(seconds=1)).delete()
    students = Student.objects.filter(project=batch.project)
    named = (Exists(table.objects.filter(student=OuterRef("pk"))) for table in (Response, ImportRow))
    delete_rows(students.filter(*(~somewhere for somewhere in named)))
    audit(actor=actor, action="Undid an import", project=batch.project, detail=f"Import {batch.pk}")
    wipe_traces_after_commit()


def _revert(batch: Import) -> None:
    changes = ImportChange.objects.filter(batch=batch)
    values = changes.filter(response__isnull=False).exclude(field__in=RATERS)
    set_fields(list(values.values_list("response", "field", "before")))
    for some in chunks(list(changes.filter(field__in=RATERS).values_list("response", flat=True))):
        refresh_scores(Response.objects.filter(pk__in=some))
    for item in Item.objects.filter(pk__in=changes.filter(response=None).values("item")):
        standing = [each for each in changes.filter(item=item) if getattr(item, each.field) == each.after]
        if changes_meaning(item, {change.field for change in standing}):
            raise InputError(f"{quoted(item.name)} has been scored on the scale that this import gave it.")
        for change in standing:
            setattr(item, change.field, change.before)
        item.save()
    changes.delete()
