"""How points add up: the cap on each list, and the points that each score needs."""

import re

from msgspec.structs import replace

from scoring.rubrics import marks
from scoring.rubrics.draft import RubricDraft
from scoring.rubrics.grammar import is_term
from scoring.rubrics.levels import PARTLY_RIGHT, counted_bands, partial_credit
from scoring.rubrics.outline import Section
from scoring.rubrics.parsed import MarkingPoint, ParsedRubric
from scoring.rubrics.vocabulary import asks_for_a_name, content_stems, counts_in

_ALL_NEEDED = re.compile(
    r"(?i)\b(?:both|all)\b.{0,30}\b(?:needed|required|must|following|these)\b|all or nothing"
    r"|\b(?:must|needs?|requires?)\b.{0,20}\b(?:both|all)\b|\bmust (?:include|mention|have|contain)\W*$"
)
_NO_PART_MARKS = re.compile(r"(?i)all or nothing|no partial (?:credit|marks?|points?)")


def totals(draft: RubricDraft, levels: list[Section]) -> ParsedRubric:
    """Finish a draft."""
    scale = draft.item.scale
    bands = partial_credit(draft)
    asked = draft.item.prompt if len(counts_in(draft.item.prompt)) > 1 else ""
    caps = _caps(draft, next((level.text for level in levels[::-1] if level.level == scale.maximum), asked))
    full_marks = None if caps or bands else _full_marks(draft)
    counted = counted_bands(levels, scale)
    if counted and len(caps) < 2 and (draft.listed or counted[-1][0] == len(draft.earning)):
        bands = bands or counted
    earned = [draft.points[at].points for at in draft.earning]
    most = full_marks or sum(caps.values()) + sum(
        draft.points[at].points for at in draft.earning if draft.points[at].group not in caps
    )
    if earned and not bands and any(map(_NO_PART_MARKS.search, draft.limits)):
        bands = (0, scale.minimum), (most, scale.maximum)
    draft.follow_instructions(
        one_will_do=most <= min(earned, default=0), choice=bool(caps) or most < sum(earned)
    )
    # Criteria that stand beside a whole answer describe it, and earn nothing more.
    covered = not earned or not draft.listed or most >= scale.maximum - scale.minimum
    return ParsedRubric(
        marking_points=tuple(replace(p, points=0) if p.criterion and covered else p for p in draft.points),
        caps=tuple(caps.items()),
        score_caps=tuple(draft.score_caps),
        bands=bands,
        full_marks=full_marks,
        needed=bands[-1][0] if bands else most,
        needs_every_point=(len(scale.points) == 2 and not draft.listed)
        or bool(caps or full_marks or (draft.examples and all(is_term(p.text) for p in draft.points)))
        or any(map(_ALL_NEEDED.search, (*draft.limits, *(p.group for p in draft.points)))),
        examples=tuple(draft.examples.items()),
    )


def _full_marks(draft: RubricDraft) -> float | None:
    """The points that earn the top score, where a list offers more. None means that all are needed."""
    points = [draft.points[at] for at in draft.earning]
    if not points:
        return None
    total, unit = sum(p.points for p in points), min(p.points for p in points)
    span = draft.item.scale.maximum - draft.item.scale.minimum
    limits = [*draft.limits, *(point.group for point in points), *draft.item.rubric.splitlines()[:1]]
    if any(map(_ALL_NEEDED.search, limits)):
        return None
    if stated := [cap for limit in draft.limits if (cap := _stated_cap(limit, points))]:
        return min(stated[0], total)
    if any(point.criterion and point.points for point in draft.points) and total < span:
        return None
    terms = all(is_term(point.text) for point in points)
    count = draft.count_asked if all(point.points == unit for point in points) else None
    # A question that asks for one thing may still give a mark each for naming and explaining it.
    if count and (draft.listed or terms) and (count >= span / unit or (terms and count > 1)):
        return min(count * unit, total)
    if max(point.points for point in points) > max(span, 1):
        return None
    # "evaporation; vaporisation" offers two names for the one thing that is asked for.
    if (
        terms
        and span == 1
        and asks_for_a_name(draft.item.prompt)
        and not re.search(r",| and ", draft.item.rubric)
    ):
        return unit
    in_lines = terms and span > 1 and len(points) > span and ";" in draft.item.rubric
    return min(total, max(span, unit)) if draft.listed or in_lines else None


def _caps(draft: RubricDraft, top_score: str) -> dict[str, float]:
    lists: dict[str, list[MarkingPoint]] = {}
    for point in draft.points:
        if not (point.misconception or point.criterion):
            lists.setdefault(point.group, []).append(point)
    caps = {}
    for heading, points in lists.items():
        if heading == PARTLY_RIGHT:
            caps[heading] = max(point.points for point in points)
        elif heading and (cap := _stated_cap(heading, points)) is not None:
            caps[heading] = cap
        elif heading and len(lists) > 1:
            caps[heading] = _cap_from_top_score(heading, points, top_score)
    return caps


def _stated_cap(text: str, points: list[MarkingPoint]) -> float | None:
    worth = max(point.points for point in points)
    if most := marks.MAXIMUM.search(text):
        return marks.value_of(most) * (1 if most[2] or most[4] else worth)
    if count := marks.CHOICE.search(text):
        return marks.value_of(count) * worth
    total = re.search(rf"(?i)[(\[]({marks.SCORE}) {marks.POINTS}[)\]]", text)
    return marks.value_of(total) if total else None


def _cap_from_top_score(heading: str, points: list[MarkingPoint], top_score: str) -> float:
    """For one of several lists: as many as the top score's description or the question asks, or else all."""
    named = set(content_stems(heading))
    clauses = re.split(r"(?i)\s+and\s+|[,;.]\s", top_score)
    clause = max(clauses, key=lambda clause: len(named.intersection(content_stems(clause))))
    if named.isdisjoint(content_stems(clause)):
        return sum(point.points for point in points)
    return max(point.points for point in points) * next(iter(counts_in(clause)), 1)
