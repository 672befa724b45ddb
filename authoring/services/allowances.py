"""Whether a student may answer a quiz now: its times, her extension, and the attempts that she has used."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.db.models import Count, Max
from django.utils import timezone

from authoring.models import Attempt
from authoring.models.quizzes import Extension, Opening

# What was sent as the quiz closed may take this long to arrive.
GRACE = timedelta(minutes=1)

ANSWERED_HERE = (Attempt.Source.LINK, Attempt.Source.LTI)


@dataclass(frozen=True, slots=True)
class Allowance:
    opening: Opening
    now: datetime
    closes_at: datetime | None
    attempts: int
    used: int
    handed_in_at: datetime | None
    is_released: bool
    is_extended: bool

    @property
    def state(self) -> Literal["early", "open", "used", "closed"]:
        if self.used >= self.attempts:
            return "used"
        if self.closes_at and self.now >= self.closes_at:
            return "closed"
        return "early" if self.opening.opens_at and self.now < self.opening.opens_at else "open"

    @property
    def takes_answers(self) -> bool:
        """True while open, and for `GRACE` after, unless the results have given the answers away."""
        if self.state == "closed" and self.closes_at and not self.is_released:
            return self.now < self.closes_at + GRACE
        return self.state == "open"

    @property
    def is_over(self) -> bool:
        return self.state != "early" and not self.takes_answers

    @property
    def seconds_left(self) -> int | None:
        return max(round((self.closes_at - self.now).total_seconds()), 0) if self.closes_at else None


def allowances(assignments: Collection[int], students: Collection[int]) -> dict[tuple[int, int], Allowance]:
    """Each student's allowance, by assignment and student, in three queries."""
    now = timezone.now()
    openings = Opening.objects.filter(assignment__in=assignments).annotate(
        releases=Count("assignment__release")
    )
    extended = Extension.objects.filter(opening__assignment__in=assignments, student__in=students)
    extensions = {(each.opening_id, each.student_id): each for each in extended}
    attempts = Attempt.objects.filter(
        assignment__in=assignments, student__in=students, source__in=ANSWERED_HERE
    )
    counts = attempts.values_list("assignment", "student").annotate(Count("pk"), Max("submitted_at"))
    sat = {(assignment, student): (used, last) for assignment, student, used, last in counts}
    found = {}
    for opening in openings:
        for student in students:
            extension = extensions.get((opening.pk, student)) or Extension()
            used, last = sat.get((opening.assignment_id, student), (0, None))
            closes_at = opening.closes_at and max(opening.closes_at, extension.closes_at or opening.closes_at)
            found[opening.assignment_id, student] = Allowance(
                opening=opening,
                now=now,
                closes_at=closes_at,
                attempts=opening.attempts + extension.extra_attempts,
                used=used,
                handed_in_at=last,
                is_released=bool(opening.releases),
                is_extended=bool(extension.pk),
            )
    return found


def allowance_of(assignment_id: int, student_id: int) -> Allowance | None:
    return allowances([assignment_id], [student_id]).get((assignment_id, student_id))
