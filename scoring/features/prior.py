"""The score that the rubric alone predicts: each idea's probability, put through the marking table."""

import math

import numpy as np

from scoring.arrays import Floats
from scoring.features.constraints import idea_signs
from scoring.patterns import marking
from scoring.patterns.scheme import Scheme

_MAX_CELLS = 2_000_000  # bounds the memory used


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
    scores = marking.rubric_scores(scheme, found).reshape(strictness.shape)
    expected: Floats = (scores * np.diff(edges)).sum(axis=1)
    return expected
