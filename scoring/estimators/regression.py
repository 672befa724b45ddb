"""Gaussian-process regression around a linear trend whose weights have a prior, and may not go below zero."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.optimize import nnls

from scoring.arrays import Booleans, Floats

# A free weight is measured from here, so that one solver of non-negative problems serves all.
_FAR_BELOW = -50.0


@dataclass(frozen=True)
class Belief:
    """A Gaussian over the weights of a trend's columns, in shares of the scale."""

    mean: Floats
    precision: Floats
    bounded: Booleans

    def likeliest(self) -> Floats:
        return self.updated(np.zeros_like(self.precision), np.zeros((len(self.mean), 1)))[:, 0]

    def updated(self, gram: Floats, moments: Floats) -> Floats:
        """The likeliest weights after evidence, with a column for each column of `moments`."""
        floor = np.where(self.bounded, 0, _FAR_BELOW)[:, None]
        precision = gram + self.precision
        root = cholesky(precision, check_finite=False)
        pull = moments + (self.precision @ self.mean)[:, None] - precision @ floor
        aims = solve_triangular(root, pull, trans="T", check_finite=False)
        weights: Floats = (
            np.column_stack([nnls(root, aim, maxiter=50 * len(aim))[0] for aim in aims.T]) + floor
        )
        return weights


class Regression:
    """Fits any number of targets to one kernel.

    `likeness` has a row for each scored response and a column for each landmark, and the landmarks are the
    first responses. Where there are more responses, the kernel is Nyström's, and the cost grows linearly.
    """

    def __init__(
        self, likeness: Floats, trend: Floats, belief: Belief, *, signal: float, noise: float
    ) -> None:
        self._trend, self._belief, self._signal, self.noise = trend, belief, signal, noise
        count, landmarks = likeness.shape
        identity = np.eye(landmarks, dtype=np.float32)
        self._basis: Floats | None = None
        if count > landmarks:
            self._root = cholesky(likeness[:landmarks] + 0.01 * identity, lower=True, check_finite=False)
            self._basis = solve_triangular(
                self._root, likeness.T, lower=True, overwrite_b=True, check_finite=False
            )
            likeness = self._basis @ self._basis.T
        self._factor = cho_factor(likeness + noise / signal * identity, overwrite_a=True, check_finite=False)
        self._whitened = self._solve(trend)
        gram = trend.T @ self._whitened
        self._gram = (gram + gram.T) / 2

    def fit(self, targets: Floats) -> tuple[Floats, Floats]:
        """The trend's weights, and each response's pull on the fit: its residual over the noise."""
        weights = self._belief.updated(self._gram, self._whitened.T @ targets)
        return weights, self._solve(targets - self._trend @ weights)

    def coefficients(self, pulls: Floats) -> Floats:
        """What a response's likeness to each landmark is multiplied by."""
        if self._basis is not None:
            pulls = solve_triangular(
                self._root, self._basis @ pulls.astype(np.float32), lower=True, trans="T"
            )
        return self._signal * pulls

    def _solve(self, values: Floats) -> Floats:
        """The inverse of the responses' covariance, applied to the values."""
        values = values.astype(np.float32)
        if self._basis is None:
            solved: Floats = cho_solve(self._factor, values, check_finite=False) / self._signal
        else:
            explained = self._basis.T @ cho_solve(self._factor, self._basis @ values, check_finite=False)
            solved = (values - explained) / self.noise
        return solved.astype(np.float64)
