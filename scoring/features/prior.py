"""The score that the rubric alone predicts: each idea's probability, put through the marking table."""

import math

import numpy as np

from scoring.arrays import Floats, sigmoid
from scoring.features.constraints import idea_signs
from scoring.features.detector import Detector
from scoring.patterns import marking
from scoring.patterns.scheme import Scheme

_MATCH_WEIGHT = 0.15  # of the idea's own pattern in its probability, so that a teacher's edit always tells
_LEXICAL_WEIGHT = 0.3  # of the logit from words alone, where there is an encoder too
# Where the top score needs several ideas, students put each more briefly and raters credit it more readily.
_LENIENCE, _MAX_IDEAS_NEEDED = 1.4, 4
_MAX_CELLS = 2_000_000  # bounds the memory used


def idea_probabilities(detector: Detector, scheme: Scheme, measures: Floats) -> Floats:
    """Responses by ideas: the probability that the response states the idea, from `idea_measures`."""

    def logits(weights: tuple[float, ...]) -> Floats:
        weighted: Floats = measures[:, :, : len(weights) - 1] @ np.array(weights[:-1])
        return weighted + weights[-1]

    evidence = logits(detector.by_words)
    if measures.shape[2] >= len(detector.by_words):
        evidence = _LEXICAL_WEIGHT * evidence + (1 - _LEXICAL_WEIGHT) * logits(detector.with_encoder)
    lenience = (idea_signs(scheme.ideas) > 0) * _LENIENCE * np.log(_ideas_needed(scheme))
    chances: Floats = _MATCH_WEIGHT * measures[:, :, 0] + (1 - _MATCH_WEIGHT) * sigmoid(evidence + lenience)
    return chances


def _ideas_needed(scheme: Scheme) -> float:
    """About how many ideas the top score needs."""
    worth = max((idea.points for idea in scheme.ideas if not idea.misconception), default=0)
    top = max((band.points for band in scheme.marking), default=0)
    return min(max(top / worth, 1), _MAX_IDEAS_NEEDED) if worth > 0 else 1


def expected_rubric_scores(scheme: Scheme, probabilities: Floats) -> Floats:
    """The marking table's expected score. The last axis of `probabilities` runs over the ideas.

    The expectation is over one threshold, uniform from 0 to 1, that all the ideas share: a rater's
    strictness. Taking ideas as independent would add up the small chances of many wordings of one answer.
    """
    *shape, ideas = probabilities.shape
    rows = probabilities.reshape(math.prod(shape), ideas)
    chunks = np.array_split(rows, 1 + rows.size * ideas // _MAX_CELLS)
    return np.concatenate([_expected(scheme, chunk) for chunk in chunks]).reshape(shape)


def _expected(scheme: Scheme, probabilities: Floats) -> Floats:
    wrong = idea_signs(scheme.ideas) < 0
    limits = np.where(wrong, 1 - probabilities, probabilities)
    edges = np.sort(np.column_stack([np.zeros(len(limits)), limits, np.ones(len(limits))]))
    strictness = (edges[:, 1:] + edges[:, :-1]) / 2
    found = ((limits[:, None, :] > strictness[:, :, None]) != wrong).reshape(strictness.size, len(wrong))
    points = marking.total_points(scheme.ideas, scheme.groups, marking.counted(scheme.ideas, found))
    scores = marking.table_scores(scheme, points).reshape(strictness.shape)
    expected: Floats = (scores * np.diff(edges)).sum(axis=1)
    return expected
