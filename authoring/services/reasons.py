"""Why a person gave a score, as its student and an export are told."""

from collections.abc import Collection
from dataclasses import dataclass

import msgspec

from authoring.models import HumanScore
from authoring.services.feedback import earns_feedback, lost_marks
from scoring.grading import Basis, Deducted, JudgedIdea

# A reviewer's note is for her colleagues.
_FOR_THE_STUDENT = (HumanScore.Source.GRADING, HumanScore.Source.API)


@dataclass(frozen=True, slots=True)
class Reasons:
    ideas: tuple[JudgedIdea, ...] = ()
    """As they stood when the response was graded. Empty if it was only ever scored on another page."""
    by_ideas: bool = False
    """Whether the score is what these ideas earn, less the deductions."""
    advice: tuple[str, ...] = ()
    """The comments of the ideas that cost marks."""
    lost: tuple[str, ...] = ()
    """The same with a reason for every one of them, where the score is that of the ideas."""
    deductions: tuple[Deducted, ...] = ()
    comment: str = ""

    @property
    def feedback(self) -> str:
        taken = (
            f"{each.comment} (-{each.points:g})" if each.points else each.comment for each in self.deductions
        )
        return " ".join(filter(None, (*(self.lost or self.advice), *taken, self.comment)))


def basis_of(row: HumanScore) -> Basis | None:
    return msgspec.convert(row.basis, Basis) if row.basis else None


def reasons_of(response_ids: Collection[int]) -> dict[int, Reasons]:
    """The reasons for each response's human score, in one query. A comment stays with its own score."""
    rows = HumanScore.objects.filter(
        response__in=list(response_ids), response__human_score__isnull=False, rater=HumanScore.Rater.FIRST
    )
    fields = ("score", "source", "comment", "basis", "response__human_score", "response__item__max_score")
    found: dict[int, Reasons] = {}
    for pk, score, source, comment, stored, standing, top in rows.order_by("pk").values_list(
        "response", *fields
    ):
        earlier = found.setdefault(pk, Reasons())
        if source not in _FOR_THE_STUDENT:
            continue
        basis = msgspec.convert(stored, Basis) if stored else Basis(before=standing, ideas=earlier.ideas)
        stands = score == standing
        is_top = (basis.before if stands else standing) >= top
        due = (
            each.comment
            for each in basis.ideas
            if earns_feedback(each.misconception, found=each.verdict == "stated", is_top=is_top)
        )
        found[pk] = Reasons(
            ideas=basis.ideas,
            by_ideas=stands and basis.by_ideas,
            advice=tuple(filter(None, due)),
            lost=tuple(lost_marks(basis.ideas, is_top=is_top)) if stands and basis.by_ideas else (),
            deductions=basis.deductions if stands else (),
            comment=comment if stands else "",
        )
    return found
