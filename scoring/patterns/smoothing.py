"""Smoothed scores, for choosing a few patterns without choosing noise.

The best of thousands of patterns against noisy scores is often luck. A ridge regression on all of them is
steadier, and it scores the unscored responses too. A few patterns are then chosen to match its predictions:
"preconditioning" (Paul, Bair, Hastie and Tibshirani, 2008).
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import lsqr

Floats = NDArray[np.floating]

_LENGTHS = np.arange(0, 5, 0.7)  # in logarithms of the number of words
_OWN_SCORE = 0.2  # the weight that a response's own score keeps
# A pattern's prior scale grows with its chi-squared against the scores, which is shrunk for a rare one.
_CONTRAST_POWER, _CONTRAST_PSEUDOCOUNT = 0.25, 3
# One more match means less in a long response.
_DAMPING_POWER, _DAMPING_FLOOR = -0.35, 0.15
_INTERCEPT_SCALE = 3.0
_RIDGE_DAMP, _ITERATIONS = 0.7, 30


def smooth(hits: sparse.csc_array, prior_scales: Floats, lengths: Floats, scores: Floats) -> Floats:
    """Each response's expected score, in standard deviations from the mean. NaN stands for no score.

    `hits` is responses by patterns, and `prior_scales` has the prior standard deviation of each one's weight.
    """
    scored = ~np.isnan(scores)
    given = (scores[scored] - scores[scored].mean()) / scores[scored].std()
    known = hits.tocsr()[scored]
    counts = known.sum(axis=0)
    contrast = (known.T @ given) ** 2 / (counts * (1 - counts / len(given)) + _CONTRAST_PSEUDOCOUNT)
    weights = prior_scales * (1 + contrast) ** _CONTRAST_POWER
    mass = hits @ weights**2
    damping = (mass / mass.mean() + _DAMPING_FLOOR) ** _DAMPING_POWER / np.sqrt(mass.mean())
    weighted = sparse.diags_array(damping) @ hits @ sparse.diags_array(weights)
    by_length = np.exp(-((np.log1p(lengths)[:, None] - _LENGTHS) ** 2))
    features = sparse.hstack([weighted, by_length, np.full((len(scores), 1), _INTERCEPT_SCALE)], format="csr")
    expected: Floats = features @ lsqr(features[scored], given, damp=_RIDGE_DAMP, iter_lim=_ITERATIONS)[0]
    expected[scored] += _OWN_SCORE * (given - expected[scored])
    return expected
