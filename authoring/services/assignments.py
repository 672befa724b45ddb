"""Assignments and their questions."""

from collections.abc import Iterable, Mapping

from django.db import transaction
from django.db.models import Max
from msgspec.structs import replace

from authoring.models import Assignment, Import, Item, Question, SchoolClass, User
from authoring.services.audit import audit
from authoring.services.imports.items import changes_meaning
from authoring.services.items import update_item
from authoring.services.locks import lock
from authoring.services.new_items import create_item, free_name
from authoring.services.releases import announce_grades
from authoring.services.scores import lock_scales
from authoring.services.versions import take_changes
from scoring import InputError, items
from scoring.formats import MAX_ITEMS, MAX_NAME_CHARACTERS, one_line, quoted

_MAX_TOP_SCORE = 100
_HALF = 0.5


@transaction.atomic
def create_assignment(
    *,
    school_class: SchoolClass,
    title: str,
    actor: User | None,
    questions: Iterable[Item | items.Item] = (),
    batch: Import | None = None,
) -> Assignment:
    """Make an assignment. Each question is an item of the class's project, or describes a new one."""
    assignment = Assignment.objects.create(
        school_class=school_class, title=one_line(title, MAX_NAME_CHARACTERS), batch=batch, created_by=actor
    )
    for item in questions:
        add_question(assignment=assignment, item=item, actor=actor)
    audit(actor=actor, project=school_class.project, action="Made an assignment", detail=assignment.title)
    return assignment


@transaction.atomic
def add_question(
    *, assignment: Assignment, item: Item | items.Item, actor: User | None, points: float | None = None
) -> Question:
    """Add a last question, worth the item's highest score unless `points` says otherwise."""
    project = assignment.school_class.project
    lock(Assignment.objects.filter(pk=assignment.pk))
    if isinstance(item, items.Item):
        name = free_name(item.id, project.items.values_list("name", flat=True))
        item = create_item(project=project, value=replace(item, id=name), actor=actor)
    elif item.project_id != project.pk:
        raise InputError("A question must be an item of the class's own project.")
    elif assignment.questions.filter(item=item).exists():
        raise InputError(f"{quoted(item.name)} is in this assignment already.")
    if assignment.questions.count() >= MAX_ITEMS:
        raise InputError(f"An assignment may have at most {MAX_ITEMS} questions.")
    announce_grades(assignment)
    return assignment.questions.create(
        item=item,
        position=assignment.questions.aggregate(last=Max("position", default=0))["last"] + 1,
        label=item.name,
        points=item.max_score if points is None else points,
    )


@transaction.atomic
def copy_assignment(*, assignment: Assignment, school_class: SchoolClass, actor: User) -> Assignment:
    """Ask another class the same items, with their rubrics, edits, comments and models."""
    if school_class.project_id != assignment.school_class.project_id:
        raise InputError("An assignment can be copied only to a class of the same project.")
    copy = create_assignment(school_class=school_class, title=assignment.title, actor=actor)
    kept = assignment.questions.values("item_id", "position", "label", "wording", "points", "drawn")
    Question.objects.bulk_create(Question(assignment=copy, **fields) for fields in kept)
    return copy


@transaction.atomic
def rename_assignment(*, assignment: Assignment, title: str, actor: User, seen: str = "") -> None:
    assignment.save(update_fields=take_changes(assignment, {"title": title}, seen))
    audit(actor=actor, project=assignment.school_class.project, action="Renamed an assignment", detail=title)


@transaction.atomic
def change_question(
    *,
    question: Question,
    points: float,
    wording: Mapping[str, str],
    actor: User,
    seen: str = "",
    halves: bool = False,
) -> None:
    """`wording` has its item's new `prompt` and `rubric`, or nothing if she may not change the item.

    An item that nothing has been scored on, and that is asked only here, takes the points as its top score.
    """
    item, assignment = question.item, question.assignment
    lock_scales([question.item_id or 0])
    if repriced := take_changes(question, {"points": points}, seen):
        question.points_are_guessed = False
        question.save(update_fields=["points", "points_are_guessed"])
        detail = f"{assignment}: {question}, {points:g}"
        audit(
            actor=actor,
            project=assignment.school_class.project,
            action="Changed a question's points",
            detail=detail,
        )
        announce_grades(assignment)
    if item and wording:
        item.prompt, item.rubric = wording["prompt"], wording["rubric"]
        is_unused = not changes_meaning(item, {"max_score"}) and item.questions.count() == 1
        if repriced and is_unused and item.min_score < points <= _MAX_TOP_SCORE and not points % _HALF:
            item.max_score, item.step = points, _HALF if points % 1 or item.step < 1 else 1
        if halves:
            item.step = min(item.step, _HALF)
        update_item(item=item, actor=actor, seen=seen)


@transaction.atomic
def move_question(*, question: Question, to: int) -> None:
    """Move it to a position that counts from 1, so that asking twice moves it once."""
    lock(Assignment.objects.filter(pk=question.assignment_id))
    questions = list(question.assignment.questions.exclude(pk=question.pk))
    questions.insert(max(to - 1, 0), question)
    for position, each in enumerate(questions, 1):
        each.position = position
    Question.objects.bulk_update(questions, ["position"])
