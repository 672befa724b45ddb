"""Gaussian-process regression with a linear mean function (Rasmussen and Williams 2006, section 2.7).

The linear weights have a Gaussian prior that is cut off at zero, which scikit-learn's regressor can't do.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.optimize import nnls

from scoring.arrays import Booleans, Floats

# An unconstrained weight gets this bound, so that non-negative least squares solves for all of them.
_FAR_BELOW = -50.0
_NYSTROM_JITTER = 0.01


@dataclass(frozen=True)
class WeightPrior:
    """A Gaussian prior on a linear model's weights, truncated at zero for those that are `nonnegative`."""

    mean: Floats
    precision: Floats
    nonnegative: Booleans

    def mode(self) -> Floats:
        return self.posterior_mode(np.zeros_like(self.precision), np.zeros((len(self.mean), 1)))[:, 0]

    def posterior_mode(self, gram: Floats, moments: Floats) -> Floats:
        """The MAP weights, from X'PX and X'PY, where P is the noise's precision. A column for each of Y's."""
        floor = np.where(self.nonnegative, 0, _FAR_BELOW)[:, None]
        precision = gram + self.precision
        root = cholesky(precision, check_finite=False)
        shifted = moments + (self.precision @ self.mean)[:, None] - precision @ floor
        targets = solve_triangular(root, shifted, trans="T", check_finite=False)
        weights: Floats = np.column_stack([nnls(root, y, maxiter=50 * len(y))[0] for y in targets.T]) + floor
        return weights


class GaussianProcess:
    """One factorisation of the covariance `signal * kernel + noise * I`, for any number of targets.

    `kernel` has a row for each scored response and a column for each landmark, and the landmarks are the
    first responses. With more responses than landmarks this is the subset of regressors (section 8.3.1),
    whose cost grows linearly.
    """

    def __init__(
        self, kernel: Floats, design: Floats, prior: WeightPrior, *, signal: float, noise: float
    ) -> None:
        self._design, self._prior, self._signal, self.noise = design, prior, signal, noise
        count, landmarks = kernel.shape
        self._basis: Floats | None = None
        if count > landmarks:
            among_landmarks = _plus_diagonal(kernel[:landmarks], _NYSTROM_JITTER)
            self._root = cholesky(among_landmarks, lower=True, overwrite_a=True, check_finite=False)
            self._basis = solve_triangular(
                self._root, kernel.T, lower=True, overwrite_b=True, check_finite=False
            )
            kernel = self._basis @ self._basis.T
        self._factor = cho_factor(
            _plus_diagonal(kernel, noise / signal), overwrite_a=True, check_finite=False
        )
        self._solved_design = self._solve(design)
        gram = design.T @ self._solved_design
        self._gram = (gram + gram.T) / 2

    def fit(self, targets: Floats) -> tuple[Floats, Floats]:
        """The linear weights, and the dual coefficients: each response's residual over the noise."""
        weights = self._prior.posterior_mode(self._gram, self._solved_design.T @ targets)
        return weights, self._solve(targets - self._design @ weights)

    def landmark_coefficients(self, dual: Floats) -> Floats:
        """What a new response's kernel with the landmarks is multiplied by, to predict its residual."""
        if self._basis is not None:
            dual = solve_triangular(self._root, self._basis @ dual.astype(np.float32), lower=True, trans="T")
        return self._signal * dual

    def _solve(self, values: Floats) -> Floats:
        """The inverse of the covariance times the values, by Woodbury's identity where it has low rank."""
        values = values.astype(np.float32)
        if self._basis is None:
            solved: Floats = cho_solve(self._factor, values, check_finite=False) / self._signal
        else:
            explained = self._basis.T @ cho_solve(self._factor, self._basis @ values, check_finite=False)
            solved = (values - explained) / self.noise
        return solved.astype(np.float64)


def _plus_diagonal(matrix: Floats, amount: float) -> Floats:
    """A copy in Fortran's order, which LAPACK can factorise in place."""
    total = matrix.copy(order="F")
    total[np.diag_indices_from(total)] += amount
    return total
