"""Why a person gave a score, as its student and an export are told."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

import msgspec

from authoring.models import HumanScore
from authoring.services.feedback import earns_feedback, lost_marks
from scoring.grading import Basis, Deducted, JudgedIdea

if TYPE_CHECKING:
    from scoring.training import IdeaEvidence

_Idea = TypeVar("_Idea", bound="JudgedIdea | IdeaEvidence")

# A reviewer's note is for her colleagues.
_FOR_THE_STUDENT = (HumanScore.Source.GRADING, HumanScore.Source.API)


@dataclass(frozen=True, slots=True)
class Reasons:
    ideas: tuple[JudgedIdea, ...] = ()
    """As they stood when the response was graded. Empty if it was only ever scored on another page."""
    agreeing: tuple[JudgedIdea, ...] = ()
    """Those of them that do not speak against the score."""
    advice: tuple[str, ...] = ()
    """The comments of the ideas that cost marks."""
    lost: tuple[str, ...] = ()
    """The same with a reason for every one of them, unless she gave her own score and her own reason."""
    deductions: tuple[Deducted, ...] = ()
    comment: str = ""
    is_owed: bool = False
    """Whether it was graded below the top score, with nothing to tell its student why."""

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
    scale = ("response__item__min_score", "response__item__max_score")
    fields = ("score", "source", "comment", "basis", "response__human_score", *scale)
    found: dict[int, Reasons] = {}
    for pk, score, source, comment, stored, standing, lowest, top in rows.order_by("pk").values_list(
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
            if earns_feedback(each.misconception, found=each.found, is_top=is_top)
        )
        reasons = Reasons(ideas=basis.ideas, advice=tuple(filter(None, due)))
        if stands:
            agreeing = (
                basis.ideas if basis.by_ideas else agreeing_with(basis.before, basis.ideas, lowest, top)
            )
            needs_ideas = basis.by_ideas or not (comment or basis.deductions or all(map(_earns, agreeing)))
            lost = tuple(lost_marks(agreeing, is_top=is_top)) if needs_ideas else ()
            reasons = replace(
                reasons, agreeing=agreeing, lost=lost, deductions=basis.deductions, comment=comment
            )
            reasons = replace(reasons, is_owed=bool(stored) and score < top and not reasons.feedback)
        found[pk] = reasons
    return found


def _earns(idea: "JudgedIdea | IdeaEvidence") -> bool:
    return idea.found != idea.misconception


def agreeing_with(score: float, ideas: Sequence[_Idea], lowest: float, top: float) -> tuple[_Idea, ...]:
    """The findings that a student can be shown beside a score which did not come from them."""
    middle = (lowest + top) / 2
    states_none = not any(_earns(each) for each in ideas if not each.misconception)
    if (score > middle and states_none) or (score < middle and all(map(_earns, ideas))):
        return ()
    # Full marks have missed nothing, and no marks have earned nothing.
    return tuple(each for each in ideas if score != (lowest if _earns(each) else top))
