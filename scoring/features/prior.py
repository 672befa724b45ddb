"""The score that the rubric alone expects, before any response is scored."""

import math

import numpy as np

from scoring.arrays import Floats, sigmoid
from scoring.features.detector import Detector
from scoring.patterns import marking
from scoring.patterns.scheme import Scheme

# The scheme's own verdict keeps this share, so that a teacher's edit always tells.
_FOUND = 0.15
_BY_WORDS = 0.3
# Where the top score needs several ideas, students put each more briefly and raters credit it more readily.
_LENIENCE = 1.4
_MOST_CELLS = 2_000_000


def credit(detector: Detector, scheme: Scheme, measures: Floats) -> Floats:
    """The chance that each response expresses each idea."""

    def logits(weights: tuple[float, ...]) -> Floats:
        weighed: Floats = measures[:, :, : len(weights) - 1] @ np.array(weights[:-1])
        return weighed + weights[-1]

    evidence = logits(detector.by_words)
    if measures.shape[2] >= len(detector.by_words):
        evidence = _BY_WORDS * evidence + (1 - _BY_WORDS) * logits(detector.with_encoder)
    lenience = (
        np.array([not idea.misconception for idea in scheme.ideas]) * _LENIENCE * np.log(_needed(scheme))
    )
    credits: Floats = _FOUND * measures[:, :, 0] + (1 - _FOUND) * sigmoid(evidence + lenience)
    return credits


def _needed(scheme: Scheme) -> float:
    """About how many ideas the top score needs, from 1 to 4."""
    worth = max((idea.points for idea in scheme.ideas if not idea.misconception), default=0)
    top = max((band.points for band in scheme.marking), default=0)
    return min(max(top / worth, 1), 4) if worth > 0 else 1


def expected_marks(scheme: Scheme, credits: Floats) -> Floats:
    """The marking table's mean score over raters, from one who credits every idea to one who credits none.

    The last axis of `credits` runs over the ideas. Taking ideas as independent would add up the small chances
    of many wordings of one answer.
    """
    *shape, ideas = credits.shape
    rows = credits.reshape(math.prod(shape), ideas)
    batches = np.array_split(rows, 1 + rows.size * ideas // _MOST_CELLS)
    return np.concatenate([_expected(scheme, batch) for batch in batches]).reshape(shape)


def _expected(scheme: Scheme, credits: Floats) -> Floats:
    wrong = np.array([idea.misconception for idea in scheme.ideas], bool)
    limits = np.where(wrong, 1 - credits, credits)
    edges = np.sort(np.column_stack([np.zeros(len(credits)), limits, np.ones(len(credits))]))
    strictness = (edges[:, 1:] + edges[:, :-1]) / 2
    found = ((limits[:, None, :] > strictness[:, :, None]) != wrong).reshape(strictness.size, len(wrong))
    points = marking.total_points(scheme.ideas, scheme.groups, marking.counted(scheme.ideas, found))
    scores = marking.table_scores(scheme, points).reshape(strictness.shape)
    expected: Floats = (scores * np.diff(edges)).sum(axis=1)
    return expected
