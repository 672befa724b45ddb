"""Writing the class, assignment, questions, attempts and marks of a planned import."""

from collections.abc import Mapping

from django.db.models import Max
from django.utils import timezone

from authoring.models import Assignment, Attempt, Import, Item, LmsMark, Question
from authoring.services.assignments import create_assignment
from authoring.services.bulk import insert_rows
from authoring.services.classes import create_class
from authoring.services.imports.comparison import ImportComparison
from authoring.services.imports.places import Place
from authoring.services.imports.plan import Plan
from authoring.services.imports.routes import Route
from authoring.services.imports.values import Choices, Guess, Outcome


def write_place(batch: Import, place: Place) -> Assignment:
    """Sets the import's class and assignment."""
    actor = batch.created_by
    batch.school_class = place.school_class or create_class(
        project=batch.project,
        name=place.class_name,
        actor=actor,
        teachers=() if place.shared else None,
        shared=place.shared,
        batch=batch,
    )
    batch.assignment = place.assignment or create_assignment(
        school_class=batch.school_class, title=place.title, actor=actor, batch=batch
    )
    return batch.assignment


def write_questions(
    batch: Import,
    assignment: Assignment,
    plan: Plan,
    choices: Choices,
    items: Mapping[str, int],
    outcome: Outcome,
) -> None:
    """Gives each route that is not left out its question, and notes its points in `outcome` for an undo."""
    position = assignment.questions.aggregate(last=Max("position", default=0))["last"]
    for route in sorted(plan.routes, key=lambda route: route.found.entries[0].question):
        if route.target == "skip":
            continue
        position += route.question is None
        question = route.question or Question(
            assignment=assignment, position=position, label=route.label, points_are_guessed=True, batch=batch
        )
        if route.is_graded:
            question.item_id = items[route.item.id]
        known = _known_points(route, plan, choices)
        if question.points_are_guessed:
            if known and question.pk:
                outcome.guesses[question.pk] = Guess(
                    question.points, route.checked_scale if route.rescales else None
                )
            _set_points(question, route, plan, known)
        question.wording = question.wording or route.found.item.prompt
        question.drawn |= plan.columns.layout not in ("long", "wide") and len(route.found.entries) < len(
            plan.attempts
        )
        question.save()
        if known:
            outcome.stated[question.pk] = known
        route.question = question
        if route.rescales:
            item, scale = Item.objects.filter(pk=question.item_id or 0), route.item.scale
            item.update(min_score=scale.minimum, max_score=scale.maximum, step=scale.step)


def _known_points(route: Route, plan: Plan, choices: Choices) -> float | None:
    """What she typed in the preview, or else what the file states."""
    first, found = route.found.entries[0], route.found.item
    typed = choices.maxima.get(found.id) if route.target in ("new", "mark") else None
    stated = plan.columns.questions[first.question].maximum or route.stated_points
    return (typed if typed != found.scale.maximum else None) or stated


def _set_points(question: Question, route: Route, plan: Plan, known: float | None) -> None:
    if known:
        question.points, question.points_are_guessed = known, False
    elif route.is_graded and (question.pk is None or route.target == "new"):
        question.points = route.item.scale.maximum
    elif not question.item_id:
        marks = (plan.attempts[entry.row].marks[entry.question] for entry in route.found.entries)
        question.points = max(filter(None, [question.points, *marks]), default=None)


def write_attempts(
    batch: Import, assignment: Assignment, plan: Plan, comparison: ImportComparison
) -> dict[int, int]:
    """The id of each row's attempt. Its student and its questions must be stored by now."""

    def stored() -> dict[tuple[int | None, str], int]:
        return {
            (student, key): pk for pk, student, key in assignment.attempts.values_list("pk", "student", "key")
        }

    known, now = stored(), timezone.now()
    new = {
        (student.pk, key): Attempt(
            assignment=assignment,
            student_id=student.pk or 0,
            key=key,
            source=Attempt.Source.IMPORT,
            submitted_at=timezone.make_aware(time) if (time := plan.attempts[row].started) else now,
        )
        for row, (student, key) in comparison.attempts.items()
        if (student.pk, key) not in known
    }
    Attempt.objects.bulk_create(new.values(), batch_size=2000)
    known = stored()
    of_row = {row: known[student.pk, key] for row, (student, key) in comparison.attempts.items()}
    marks = (
        (of_row[entry.row], route.question.pk, plan.attempts[entry.row].marks[entry.question])
        for entry, route in plan.marked
        if route.question
    )
    insert_rows(LmsMark(batch=batch), ("attempt", "question", "points"), marks)
    return of_row
