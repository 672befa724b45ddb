"""What the findings alone say of a score: the marking table's, its chance, and the limits that are sure."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from msgspec import Struct

from scoring.arrays import Booleans, Floats
from scoring.features.constraints import idea_signs
from scoring.items import Scale
from scoring.meaning.listed import key_fragments, listed_score, overrules_listed
from scoring.meaning.listed_words import forms_of
from scoring.meaning.table import FindingsTable
from scoring.patterns.marking import most_points, rubric_scores, total_points
from scoring.patterns.scheme import Scheme

_DRAWS = 128  # of all the ideas, in the Monte Carlo estimate of a score's chance
# Beyond these chances a later rung's finding is firm, if it is a contradiction or a pattern's match.
_FIRM_BELOW, _FIRM_ABOVE = 0.35, 0.9
# The most confidence where part of the rubric was not judged, or a rung is missing.
_PARTLY_JUDGED = 0.55
# Held out, raters agree with a score that rests on meaning this much less often than its findings predict.
# They agree far less where one mark needs several ideas and only some are stated: they often round up.
_RATER_AGREEMENT, _AGREEMENT_ON_PART = 0.93, 0.76
_FRAGMENT_CHARACTERS = 60


class RubricScore(Struct, frozen=True, kw_only=True, gc=False):
    score: float
    chance: float
    """That a person who marks each idea reaches the same score."""
    floor: float
    ceiling: float
    """The least and the most that the firm findings allow."""
    is_exact: bool = False
    """Whether people, the rubric's lists and values leave no other score."""
    is_listed: bool = False
    """Whether the rubric lists this very response under that score."""
    needs_person: bool = False
    notice: str = ""
    """Which rung was missing, if it could have changed the score."""


def score_by_rubric(findings: FindingsTable, scale: Scale, typed: Sequence[str]) -> list[RubricScore | None]:
    """None where the scheme has no idea that earns points."""
    scheme = findings.readings.scheme
    by_rubric: list[RubricScore | None] = [None] * len(typed)
    if most_points([idea for idea in scheme.ideas if not idea.criterion], scheme.groups) > 0:
        by_rubric[:] = _by_table(findings, scale, typed)
    examples = [example.text for example in scheme.examples]
    mistaken = {
        row for (row, _), each in findings.decided.items() if overrules_listed(each, typed[row], examples)
    }
    for row, text in enumerate(typed if examples else ()):
        if row not in mistaken and (listed := listed_score(scheme.examples, text)) is not None:
            score = scale.nearest(listed)
            by_rubric[row] = RubricScore(
                score=score, chance=1, floor=score, ceiling=score, is_exact=True, is_listed=True
            )
    return by_rubric


def _by_table(findings: FindingsTable, scale: Scale, typed: Sequence[str]) -> list[RubricScore]:
    """`exact` findings are beyond doubt. `firm` ones include them, and are enough to limit a score."""
    scheme, chances, stated = findings.readings.scheme, findings.probabilities, findings.stated
    exact, for_a_person = _is_exact(findings), np.zeros(len(stated), bool)
    for (row, _), finding in findings.decided.items():
        for_a_person[row] |= finding.needs_person
    firm = exact | (findings.contradicted & (chances < _FIRM_BELOW))
    firm |= findings.inferred & findings.readings.found & (chances > _FIRM_ABOVE)
    scores = rubric_scores(scheme, stated)
    (least, most), (floors, ceilings) = (_limits(scheme, stated, known) for known in (exact, firm))
    is_exact, chance = least == most, _chance_of(scheme, chances, scores)
    # A missing rung cannot change an exact score. An unjudged part of the rubric can, unless it is the top.
    is_open = ~is_exact & bool(findings.notice)
    if scheme.unread or any(idea.criterion and idea.points for idea in scheme.ideas):
        is_open |= ~is_exact | (scores != scale.maximum)
    if fragments := key_fragments(scheme.ideas):
        is_fragment = [len(text) < _FRAGMENT_CHARACTERS and forms_of(text) in fragments for text in typed]
        is_open |= np.array(is_fragment, bool) & (scores == scale.minimum)
    chance = chance * np.select(
        [is_exact, _is_part(scheme, stated)], [1, _AGREEMENT_ON_PART], _RATER_AGREEMENT
    )
    chance = np.where(is_open, np.minimum(chance, _PARTLY_JUDGED), chance)
    nearest = cache(scale.nearest)
    columns = (each.tolist() for each in (scores, chance, floors, ceilings, is_exact, for_a_person))
    return [
        RubricScore(
            score=nearest(score),
            chance=sure,
            floor=nearest(floor),
            ceiling=nearest(ceiling),
            is_exact=only,
            needs_person=person and not only,
            notice="" if only else findings.notice,
        )
        for score, sure, floor, ceiling, only, person in zip(*columns, strict=True)
    ]


def exact_limits(findings: FindingsTable, *, open_ended: bool = False) -> tuple[Floats, Floats]:
    """The least and the most that the first two rungs allow. If `open_ended`, no value rules an idea out."""
    exact = _is_exact(findings)
    for place, finding in findings.decided.items() if open_ended else ():
        exact[place] &= finding.decided_by != "value" or finding.verdict == "stated"
    return _limits(findings.readings.scheme, findings.stated, exact)


def _is_exact(findings: FindingsTable) -> Booleans:
    exact = np.zeros_like(findings.stated)
    for place, finding in findings.decided.items():
        exact[place] = not finding.needs_person and finding.decided_by != "language model"
    return exact


def _is_part(scheme: Scheme, stated: Booleans) -> Booleans:
    """Whether a response has some of the points of an all-or-nothing table, but too few."""
    points = total_points(scheme.ideas, scheme.groups, stated)
    needed = max(band.points for band in scheme.marking) if len(scheme.marking) == 2 else 0
    return (points > 0) & (points < needed)


def _limits(scheme: Scheme, stated: Booleans, known: Booleans) -> tuple[Floats, Floats]:
    """The table's scores when all that is not known goes against the response, and for it."""
    wrong = idea_signs(scheme.ideas) < 0
    counts = np.array([not idea.criterion or idea.points > 0 for idea in scheme.ideas])
    worst, best = (np.where(known, stated, otherwise & counts) for otherwise in (wrong, ~wrong))
    return rubric_scores(scheme, worst), rubric_scores(scheme, best)


def _chance_of(scheme: Scheme, chances: Floats, scores: Floats) -> Floats:
    """The lesser of two estimates: with the ideas drawn apart, and drawn together by one rater's strictness.

    The draws are fixed, so a response's chance never varies.
    """
    apart, ideas = _thresholds(chances.shape[1]), chances.shape[1]
    together = np.where(idea_signs(scheme.ideas) < 0, 1 - apart[:, :1], apart[:, :1])
    # Ideas come first in memory, since arithmetic along a short last axis is slow.
    drawn = np.greater(chances.T[:, :, None], np.concatenate([apart, together]).T.copy()[:, None], order="C")
    same = rubric_scores(scheme, drawn.reshape(ideas, -1).T).reshape(-1, 2, _DRAWS) == scores[:, None, None]
    share: Floats = same.mean(axis=2).min(axis=1)
    return share


@cache
def _thresholds(ideas: int) -> Floats:
    """A Latin hypercube of draws by ideas."""
    evenly = np.tile((np.arange(_DRAWS)[:, None] + 0.5) / _DRAWS, ideas)
    return np.random.default_rng(0).permuted(evenly, axis=0)
