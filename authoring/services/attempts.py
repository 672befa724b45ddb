"""Taking a student's attempt, from a page or a program. Files go through `services.imports`."""

from collections.abc import Mapping
from datetime import datetime
from secrets import token_hex

from django.db import transaction
from django.utils import timezone

from authoring.models import Assignment, Attempt, Response, Student
from authoring.services.concerns import screen_responses
from authoring.services.releases import announce_grades, announce_scores
from scoring import InputError


@transaction.atomic
def add_attempt(
    *,
    assignment: Assignment,
    student: Student,
    answers: Mapping[int, str],
    source: Attempt.Source,
    key: str = "",
    submitted_at: datetime | None = None,
) -> Attempt:
    """`answers` are texts by the id of their question, with "" for one that she skipped.

    An attempt that comes again with the same `key` is stored once, as it first came.
    """
    items = dict(assignment.questions.exclude(item=None).values_list("pk", "item"))
    if student.school_class_id != assignment.school_class_id:
        raise InputError("That student is not in this assignment's class.")
    if not answers or not answers.keys() <= items.keys():
        raise InputError("An attempt must answer questions of its own assignment.")
    attempt, is_new = assignment.attempts.get_or_create(
        student=student,
        key=key or token_hex(8),
        defaults={"source": source, "submitted_at": submitted_at or timezone.now()},
    )
    if is_new:
        added = Response.objects.bulk_create(
            Response(item_id=items[pk], student=student, attempt=attempt, text=text.replace("\0", "").strip())
            for pk, text in answers.items()
        )
        screen_responses((each.pk, each.text) for each in added)
        announce_scores(attempt.responses.all())
        others = Response.objects.filter(attempt__assignment=assignment).exclude(attempt=attempt)
        if not {items[pk] for pk in answers} <= set(others.values_list("item", flat=True).distinct()):
            # From a question's first answer on, it counts against those who left it out.
            announce_grades(assignment)
    return attempt
