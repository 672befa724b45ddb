"""Opening a quiz to its students, closing it, and giving one of them longer."""

from datetime import UTC, datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from authoring.models import Assignment, Student, User
from authoring.models.quizzes import Extension, Opening
from authoring.services.answering import hand_in_overdue
from authoring.services.audit import audit
from authoring.services.locks import lock
from authoring.services.student_links import make_links
from authoring.services.versions import take_changes
from scoring import InputError
from scoring.formats import quoted


@transaction.atomic
def open_quiz(
    *,
    assignment: Assignment,
    actor: User,
    opens_at: datetime | None = None,
    closes_at: datetime | None = None,
    time_zone: str = "UTC",
    attempts: int = 1,
    seen: str = "",
) -> Opening:
    """Open a quiz, or change when and how often it may be answered."""
    lock(Assignment.objects.filter(pk=assignment.pk))
    _require_questions(assignment)
    # What fell due under the old times is handed in under them.
    hand_in_overdue(assignment)
    typed = {
        "opens_at": opens_at and opens_at.astimezone(UTC),
        "closes_at": closes_at and closes_at.astimezone(UTC),
        "time_zone": time_zone,
        "attempts": attempts,
    }
    opening, is_new = Opening.objects.get_or_create(
        assignment=assignment, defaults=typed | {"created_by": actor}
    )
    if not is_new:
        opening.save(update_fields=take_changes(opening, typed, seen))
    if opening.opens_at and opening.closes_at and opening.closes_at <= opening.opens_at:
        raise InputError("The quiz must close after it opens.")
    make_links(school_class=assignment.school_class, actor=actor)
    _audit(assignment, actor, "Opened a quiz" if is_new else "Changed a quiz's times")
    return opening


@transaction.atomic
def close_quiz(*, assignment: Assignment, actor: User) -> None:
    """Close it now. A student's own later closing time still holds."""
    now = timezone.now().replace(microsecond=0)
    opening = Opening.objects.filter(assignment=assignment)
    if opening.filter(Q(closes_at=None) | Q(closes_at__gt=now)).update(closes_at=now):
        opening.filter(opens_at__gte=now).update(opens_at=None)
        _audit(assignment, actor, "Closed a quiz")


@transaction.atomic
def extend(
    *, opening: Opening, student: Student, closes_at: datetime | None, extra_attempts: int, actor: User
) -> None:
    """Give one student a later closing time or more attempts. With neither, her extension is removed."""
    if closes_at or extra_attempts:
        terms = {"closes_at": closes_at, "extra_attempts": extra_attempts}
        Extension.objects.update_or_create(opening=opening, student=student, defaults=terms)
    else:
        opening.extensions.filter(student=student).delete()
    _audit(opening.assignment, actor, "Changed a student's extension")


def _require_questions(assignment: Assignment) -> None:
    questions = assignment.questions.exclude(item=None).select_related("item")
    if not questions:
        raise InputError("This assignment has no question that students could answer here. Add one first.")
    for question in questions:
        if question.item and not (question.item.prompt or question.wording or question.item.stimulus).strip():
            raise InputError(f"{quoted(question.label)} has no words for students to read. Add them first.")


def _audit(assignment: Assignment, actor: User, action: str) -> None:
    audit(actor=actor, project=assignment.school_class.project, action=action, detail=assignment.title)
