"""Taking an import back, whatever has been imported since."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Exists, F, Max, OuterRef, QuerySet

from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.models import (
    Assignment,
    Attempt,
    HumanScore,
    Identifier,
    Import,
    Item,
    LmsMark,
    Question,
    Response,
    SchoolClass,
    Student,
    User,
)
from authoring.models.imports import ImportChange, ImportRow, Restatement
from authoring.models.jobs import Queue
from authoring.models.quizzes import StudentLink
from authoring.permissions import Action
from authoring.services.audit import audit
from authoring.services.bulk import chunks, delete_rows
from authoring.services.imports.items import changes_meaning
from authoring.services.imports.responses import set_fields
from authoring.services.imports.running import AT_ONCE
from authoring.services.imports.takeover import hand_over
from authoring.services.imports.values import choices_of, outcome_of
from authoring.services.releases import announce_grades
from authoring.services.rosters import lock_rosters
from authoring.services.scores import lock_scales, refresh_scores, require_scores_on_scale
from authoring.storage.traces import wipe_traces_after_commit
from scoring import InputError
from scoring.formats import quoted


def scores_given_since(imports: Iterable[Import]) -> dict[int, int]:
    """By import: how many responses that only it brought have been scored here. Undoing it deletes those."""
    again = Restatement.objects.filter(response=OuterRef("response")).exclude(
        batch=OuterRef("response__batch")
    )
    scores = HumanScore.objects.filter(~Exists(again), response__batch__in=imports, batch__isnull=True)
    return dict(scores.values_list("response__batch").annotate(Count("response", distinct=True)))


def action_to_undo(batch: Import, user: User) -> Action:
    """A teacher may take back her own responses, but not the ones that others train on."""
    own = batch.kind == Import.Kind.RESPONSES and batch.created_by_id == user.pk
    return Action.IMPORT if own else Action.EDIT_ITEMS


def undo_import(batch: Import, actor: User) -> None:
    """Undo an import: now if it is small or a class's, else in the background."""
    outcome = outcome_of(batch)
    with transaction.atomic():
        if outcome.added + outcome.updated + outcome.unchanged <= AT_ONCE or choices_of(batch).for_class:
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
    lock_rosters(batch.project_id)
    if not Import.objects.filter(pk=batch.pk, state=Import.State.DONE).update(state=Import.State.UNDONE):
        return
    batch.refresh_from_db()
    lock_scales(outcome_of(batch).items)
    hand_over(batch)
    _revert(batch)
    _remove_responses(batch)
    if batch.assignment:
        _remove_attempts(batch, batch.assignment)
        _guess_points_again(batch, batch.assignment)
        announce_grades(batch.assignment)
    delete_rows(Identifier.objects.filter(batch=batch))
    remove_students_with_no_work(batch.project.students.filter(school_class=batch.school_class_id))
    _remove_what_it_set_up(batch)
    for item in Item.objects.filter(pk__in=outcome_of(batch).items):
        require_scores_on_scale(item)
    audit(actor=actor, action="Undid an import", project=batch.project, detail=f"Import {batch.pk}")
    wipe_traces_after_commit()


def _remove_responses(batch: Import) -> None:
    restated = Response.every.filter(pk__in=batch.restatements.values("response"))
    own = Response.every.filter(batch=batch)
    reworded = {
        pk
        for rows in (restated, own)
        for pk in rows.exclude(first_version=None).values_list("first_version", flat=True)
    }
    rescored = list(batch.scores.exclude(response__batch=batch).values_list("response", flat=True))
    for rows in (batch.rows, batch.scores, batch.restatements):
        delete_rows(rows.all())
    delete_rows(own)
    for some in chunks(rescored):
        refresh_scores(Response.every.filter(pk__in=some))
    # Of a response's texts, the one that an import stated last stands, or else the first.
    for firsts in chunks(list(reworded)):
        versions = Response.every.filter(first_version__in=firsts)
        ranked = versions.annotate(last=Max("restatements", default=0)).order_by("last", "-pk")
        standing = list(dict(ranked.values_list("first_version", "pk")).values())
        versions.update(replaced=True)
        Response.every.filter(pk__in=standing).update(replaced=False)


def _remove_attempts(batch: Import, assignment: Assignment) -> None:
    delete_rows(batch.marks.all())
    used = (Exists(rows.filter(attempt=OuterRef("pk"))) for rows in (Response.every, LmsMark.objects))
    delete_rows(assignment.attempts.filter(*(~each for each in used), source=Attempt.Source.IMPORT))


def _guess_points_again(batch: Import, assignment: Assignment) -> None:
    """The points and scales that it stated go, unless another import states them or they are in use."""
    outcome = outcome_of(batch)
    others = list(assignment.imports.filter(state=Import.State.DONE).order_by("pk"))
    for question in assignment.questions.filter(pk__in=outcome.guesses).select_related("item"):
        guess, item = outcome.guesses[question.pk], question.item
        if question.points != outcome.stated[question.pk]:
            continue
        if heir := next((each for each in others if question.pk in outcome_of(each).stated), None):
            question.points = outcome_of(heir).stated[question.pk]
            heir.outcome["guesses"][str(question.pk)] = batch.outcome["guesses"][str(question.pk)]
            heir.save(update_fields=["outcome"])
        else:
            if item and (scale := guess.scale):
                if changes_meaning(item, {"max_score"}) or item.questions.exclude(pk=question.pk).exists():
                    continue
                Item.objects.filter(pk=item.pk).update(
                    min_score=scale.minimum, max_score=scale.maximum, step=scale.step
                )
            question.points, question.points_are_guessed = guess.points, True
        question.save(update_fields=["points", "points_are_guessed"])


def remove_students_with_no_work(students: QuerySet[Student]) -> None:
    """Delete them, except those whom a roster named and those who have a link."""
    tables = (Response.every, ImportRow.objects, Attempt.objects, StudentLink.objects)
    unnamed = (~Exists(rows.filter(student=OuterRef("pk"))) for rows in tables)
    # In one go: they have no row in those tables, so deleting what hangs from them picks no others.
    delete_rows(students.filter(*unnamed, listed=False))


def _remove_what_it_set_up(batch: Import) -> None:
    """Delete its questions, items, assignment and class, unless somebody has used them since."""
    answered = Response.every.filter(item=OuterRef("item"), attempt__assignment=OuterRef("assignment"))
    imported = Question.objects.filter(
        ~Exists(answered), assignment=batch.assignment_id or 0, batch__isnull=False, assignment__opening=None
    )
    imported.filter(marks=None).delete()
    imported.update(item=None)
    unused = dict.fromkeys(("responses", "questions", "edits", "runs", "practice_attempts", "practice_links"))
    made = Item.objects.filter(pk__in=outcome_of(batch).new_items, **unused)
    made.filter(updated_at__lt=F("created_at") + timedelta(seconds=1)).delete()
    # The record of an import stays, though its assignment or its class goes.
    assignments = Assignment.objects.filter(batch=batch, questions=None, attempts=None)
    Import.objects.filter(assignment__in=assignments).update(assignment=None)
    assignments.delete()
    classes = SchoolClass.objects.filter(
        batch=batch, students=None, assignments=None, practice_attempts=None, practice_links=None
    )
    Import.objects.filter(school_class__in=classes).update(school_class=None)
    classes.delete()


def _revert(batch: Import) -> None:
    """Put back each value that nobody has changed again."""
    changes = ImportChange.objects.filter(batch=batch)
    for field in ("groups", "student"):
        values = changes.filter(field=field).values_list("response", "before", "after", f"response__{field}")
        set_fields([(pk, field, before) for pk, before, after, now in values if now == after])
    for item in Item.objects.filter(pk__in=changes.filter(response=None).values("item")):
        standing = [each for each in changes.filter(item=item) if getattr(item, each.field) == each.after]
        if changes_meaning(item, {change.field for change in standing}):
            raise InputError(f"{quoted(item.name)} has been scored on the scale that this import gave it.")
        for change in standing:
            setattr(item, change.field, change.before)
        item.save()
    delete_rows(changes)
