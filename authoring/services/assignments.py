"""Assignments and their questions."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Max
from msgspec.structs import replace

from authoring.models import Assignment, Import, Item, Question, SchoolClass, User
from authoring.services.audit import audit
from authoring.services.locks import lock
from authoring.services.new_items import create_item, free_name
from scoring import InputError, items
from scoring.formats import MAX_ITEMS, MAX_NAME_CHARACTERS, one_line, quoted


@transaction.atomic
def create_assignment(
    *,
    school_class: SchoolClass,
    title: str,
    actor: User | None,
    questions: Iterable[Item | items.Item] = (),
    batch: Import | None = None,
) -> Assignment:
    """Each question is an item of the class's project, or the description of a new one."""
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
    """It comes last, and is worth the item's highest score unless `points` says otherwise."""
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
    return assignment.questions.create(
        item=item,
        position=assignment.questions.aggregate(last=Max("position", default=0))["last"] + 1,
        label=item.name,
        points=item.max_score if points is None else points,
    )


@transaction.atomic
def copy_assignment(*, assignment: Assignment, school_class: SchoolClass, actor: User) -> Assignment:
    """The copy asks the same items, so it has their rubrics, edits, comments and all that they learned."""
    if school_class.project_id != assignment.school_class.project_id:
        raise InputError("An assignment can be copied only to a class of the same project.")
    copy = create_assignment(school_class=school_class, title=assignment.title, actor=actor)
    kept = assignment.questions.values("item_id", "position", "label", "wording", "points", "drawn")
    Question.objects.bulk_create(Question(assignment=copy, **fields) for fields in kept)
    return copy
