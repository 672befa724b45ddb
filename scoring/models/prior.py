"""The score that the rubric alone expects, before any response is scored."""

import math

import numpy as np

from scoring.models.arrays import Floats, sigmoid
from scoring.models.detector import Detector
from scoring.patterns import marking
from scoring.patterns.scheme import Scheme

# The scheme's own verdict keeps this share, so that a teacher's edit always tells.
_FOUND = 0.3
_MOST_CELLS = 2_000_000


def credit(detector: Detector, measures: Floats) -> Floats:
    """The chance that each response expresses each idea."""
    usable = [w for w in (detector.by_words, detector.with_encoder) if len(w) - 1 <= measures.shape[2]]
    chances = [sigmoid(measures[:, :, : len(w) - 1] @ np.array(w[:-1]) + w[-1]) for w in usable]
    credits: Floats = _FOUND * measures[:, :, 0] + (1 - _FOUND) * np.mean(chances, axis=0)
    return credits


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
