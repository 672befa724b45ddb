"""Scores from key ideas and deductions, and what becomes of them when a price changes."""

from collections.abc import Collection, Mapping, Sequence
from math import gcd

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.grading.basis import Basis, Deducted, JudgedIdea
from scoring.items import Scale
from scoring.patterns.edits import ChangeIdea, Edit, SetMarking
from scoring.patterns.marking import (
    even_table,
    most_points,
    rubric_scores,
    table_scores,
)
from scoring.patterns.scheme import Band, Scheme
from scoring.training.results import Explanation

_DECIMALS = 2


class Price(Struct, frozen=True):
    points: float
    comment: str


def ideas_score(scheme: Scheme, stated: Collection[str]) -> float:
    """The marking table's score for a response that states these ideas."""
    return float(rubric_scores(scheme, np.array([[idea.id in stated for idea in scheme.ideas]], bool))[0])


def score_of(basis: Basis, scale: Scale) -> float:
    return scale.nearest(basis.before - sum(each.points for each in basis.deductions))


def basis_for(
    score: float,
    explanation: Explanation,
    scheme: Scheme,
    scale: Scale,
    *,
    deductions: Sequence[Deducted] = (),
    offered: float | None = None,
) -> Basis:
    """The basis of a score. `offered` is the score that the page took the deductions from."""
    criteria = {idea.id for idea in scheme.ideas if idea.criterion}
    ideas = tuple(
        JudgedIdea(
            idea=each.idea,
            label=each.label,
            verdict=each.finding.verdict,
            misconception=each.misconception,
            comment=each.feedback,
            spans=each.finding.spans,
            reason=each.finding.reason,
        )
        for each in explanation.ideas
        if each.idea not in criteria
    )
    basis = Basis(before=score if offered is None else offered, ideas=ideas, deductions=tuple(deductions))
    if score_of(basis, scale) != score:
        basis = replace(basis, before=round(score + sum(each.points for each in deductions), 6))
    if basis.before > scale.maximum:
        most = score_of(replace(basis, before=scale.maximum), scale)
        raise InputError(f"With those deductions, the highest score is {most:g}.")
    # A rule's cap or minimum must not be repriced away.
    return replace(basis, by_ideas=not explanation.machine.rules and _follows_the_ideas(basis, scheme))


def with_mark(basis: Basis, scheme: Scheme, idea: str, *, states: bool) -> Basis:
    """The same score, with a person's word on one idea."""
    ideas = tuple(
        replace(each, verdict="stated" if states else "absent", spans=(), reason="")
        if each.idea == idea and states != each.found
        else each
        for each in basis.ideas
    )
    marked = replace(basis, ideas=ideas)
    return basis if marked == basis else replace(marked, by_ideas=_follows_the_ideas(marked, scheme))


def repriced(basis: Basis, scheme: Scheme, deductions: Mapping[int, Deducted]) -> Basis:
    """A basis at new prices. If the ideas have changed since it was given, only its deductions follow."""
    comments = {idea.id: idea.feedback for idea in scheme.ideas}
    follows = basis.by_ideas and _has_every_idea(basis, scheme)
    return replace(
        basis,
        before=ideas_score(scheme, basis.stated) if follows else basis.before,
        ideas=tuple(replace(each, comment=comments.get(each.idea, each.comment)) for each in basis.ideas),
        deductions=tuple(deductions.get(each.id, each) for each in basis.deductions),
    )


def is_proportional(scheme: Scheme, scale: Scale) -> bool:
    """Whether the marking table only shares out the scale among all the ideas, as for a model answer."""
    return not scheme.groups and _full_marks(scheme, scale) == most_points(scheme.ideas, ())


def idea_prices(scheme: Scheme, scale: Scale) -> dict[str, Price]:
    """Each idea's price: in the scale's own points if the table rises evenly, and else in the table's."""
    full_marks = _full_marks(scheme, scale)
    worth = (scale.maximum - scale.minimum) / full_marks if full_marks else 1
    findable = (idea for idea in scheme.ideas if not idea.criterion)
    return {idea.id: Price(round(idea.points * worth, _DECIMALS), idea.feedback) for idea in findable}


def with_prices(scheme: Scheme, scale: Scale, prices: Mapping[str, Price]) -> Scheme:
    """The scheme at new prices. An even table is drawn again, so that full marks stay within reach."""
    now = idea_prices(scheme, scale)
    wanted = {idea: prices.get(idea, price) for idea, price in now.items()}
    moved = any(wanted[idea].points != price.points for idea, price in now.items())
    ideas = tuple(
        replace(idea, feedback=price.comment, points=price.points if moved else idea.points)
        if (price := wanted.get(idea.id))
        else idea
        for idea in scheme.ideas
    )
    if moved and not most_points(ideas, scheme.groups):
        raise InputError("At least one key idea must be worth some points.")
    priced = replace(scheme, ideas=ideas)
    if not moved or not _full_marks(scheme, scale):
        return priced
    most = most_points(ideas, scheme.groups)
    full_marks = most if is_proportional(scheme, scale) else min(most, scale.maximum - scale.minimum)
    return replace(priced, marking=_even_table_to(priced, scale, full_marks))


def price_edits(old: Scheme, new: Scheme) -> list[Edit]:
    """The edits that give one scheme the prices of the other."""
    edits: list[Edit] = [
        ChangeIdea(
            idea=idea.id,
            points=None if idea.points == was.points else idea.points,
            feedback=None if idea.feedback == was.feedback else idea.feedback,
        )
        for was, idea in zip(old.ideas, new.ideas, strict=True)
        if was != idea
    ]
    return edits if old.marking == new.marking else [*edits, SetMarking(marking=new.marking)]


def _full_marks(scheme: Scheme, scale: Scale) -> float | None:
    """The points up to which the table rises evenly, if it does: all there are, or as in "any two of"."""
    if any(idea.criterion and idea.points for idea in scheme.ideas):
        return None
    tops = [most_points(scheme.ideas, ()), max((band.points for band in scheme.marking), default=0)]
    if scheme.groups:
        # Their caps are in the table's points, so those must be the scale's own.
        tops = [scale.maximum - scale.minimum]
    return next(
        (top for top in tops if top and _scores_alike(scheme, _even_table_to(scheme, scale, top), top)), None
    )


def _even_table_to(scheme: Scheme, scale: Scale, full_marks: float) -> tuple[Band, ...]:
    amounts = (full_marks, *(idea.points for idea in scheme.ideas))
    unit = gcd(*(round(each * 10**_DECIMALS) for each in amounts)) / 10**_DECIMALS
    # A table is built a unit at a time, and at most a thousand.
    return even_table(scale, full_marks, max(unit, full_marks / 1_000))


def _scores_alike(scheme: Scheme, table: tuple[Band, ...], full_marks: float) -> bool:
    """Whether the table scores as the scheme's does: each idea alone, and the first so many together."""
    points = np.array([idea.points for idea in scheme.ideas if not idea.misconception], float)
    reached = np.concatenate([[0, full_marks], points, points.cumsum()])
    return bool(
        (table_scores(scheme, reached) == table_scores(replace(scheme, marking=table), reached)).all()
    )


def _has_every_idea(basis: Basis, scheme: Scheme) -> bool:
    return bool(basis.ideas) and {each.idea for each in basis.ideas} == {
        idea.id for idea in scheme.ideas if idea.points or not idea.criterion
    }


def _follows_the_ideas(basis: Basis, scheme: Scheme) -> bool:
    return _has_every_idea(basis, scheme) and ideas_score(scheme, basis.stated) == basis.before
