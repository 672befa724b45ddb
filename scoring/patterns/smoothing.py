"""Smoothed scores, for choosing a few patterns without choosing noise.

The best of thousands of patterns against noisy scores is often luck. A ridge regression on all of them is
steadier, and it scores the unscored responses too. A few patterns are then chosen to match it.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import lsqr

Floats = NDArray[np.floating]

_LENGTHS = np.arange(0, 5, 0.7)  # in logarithms of the number of words
_OWN_SCORE = 0.2


def smooth(hits: sparse.csc_array, trust: Floats, lengths: Floats, scores: Floats) -> Floats:
    """Each response's expected score, in standard deviations from the mean. NaN stands for no score.

    `hits` is responses by patterns, and `trust` is how much each pattern is expected to say.
    """
    scored = ~np.isnan(scores)
    given = (scores[scored] - scores[scored].mean()) / scores[scored].std()
    known = hits.tocsr()[scored]
    counts = known.sum(axis=0)
    contrast = (known.T @ given) ** 2 / (counts * (1 - counts / len(given)) + 3)
    weights = trust * (1 + contrast) ** 0.25
    mass = hits @ weights**2
    # One more match means less in a long response.
    damping = (mass / mass.mean() + 0.15) ** -0.35 / np.sqrt(mass.mean())
    weighted = sparse.diags_array(damping) @ hits @ sparse.diags_array(weights)
    by_length = np.exp(-((np.log1p(lengths)[:, None] - _LENGTHS) ** 2))
    features = sparse.hstack([weighted, by_length, np.full((len(scores), 1), 3.0)], format="csr")
    expected: Floats = features @ lsqr(features[scored], given, damp=0.7, iter_lim=30)[0]
    expected[scored] += _OWN_SCORE * (given - expected[scored])
    return expected
