"""Predicting people's ratings: the paper's regression, or a stronger model where that does better."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Literal

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats, Integers, one_thread
from scoring.evaluation.agreement import floats, pearson
from scoring.items import Progress, no_progress
from scoring.paraphrase.assessor import Measured
from scoring.paraphrase.kernel_ridge import fit_kernel_ridge
from scoring.training.cross_validation import for_each_fold

PAPER_INDICES = ("lsa", "med_l", "length_difference")

Name = Literal["paper", "stronger"]


class Choice(Struct, frozen=True):
    used: Name
    """The one with the smaller error."""
    r: dict[Name, float | None]
    rmse: dict[Name, float]
    """Both cross-validated."""


class RatingModel:
    """Its predictions stay within the ratings' range. Of a yes-or-no rating, it gives one of the two."""

    def __init__(self, name: Name, measured: Sequence[Measured], target: Floats) -> None:
        self._given = np.unique(target)
        self._mean = target.mean()
        self._ridge = fit_kernel_ridge(measured, target - self._mean) if name == "stronger" else None
        self._line = np.linalg.lstsq(_design(measured), target)[0]

    def predict(self, measured: Sequence[Measured]) -> Floats:
        expected = (
            self._mean + self._ridge.predict(measured) if self._ridge else _design(measured) @ self._line
        )
        return expected.clip(self._given[0], self._given[-1])

    def rate(self, measured: Sequence[Measured]) -> Floats:
        expected = self.predict(measured)
        return self._given[(expected > self._given.mean()).astype(int)] if len(self._given) == 2 else expected


def choose_model(
    measured: Sequence[Measured], target: Floats, folds: Integers, progress: Progress = no_progress
) -> tuple[Choice, dict[Name, RatingModel]]:
    """Cross-validate both. Then both again, fitted on all the pairs."""
    names: tuple[Name, ...] = ("paper", "stronger")
    checked = {name: np.zeros(len(target)) for name in names}

    def fit(fold: int | None, report: Progress) -> dict[Name, RatingModel]:
        learned, rows = folds != fold, folds == fold
        if not learned.any():
            return {}
        fitted = {
            name: RatingModel(name, list(compress(measured, learned)), target[learned]) for name in names
        }
        for name in names if fold is not None else ():
            checked[name][rows] = fitted[name].predict(list(compress(measured, rows)))
        return fitted if fold is None else {}

    with one_thread():
        final = for_each_fold(fit, folds, progress)[None]
    errors = {name: float(np.sqrt(np.mean((checked[name] - target) ** 2))) for name in names}
    choice = Choice(
        min(names, key=errors.__getitem__), {name: pearson(checked[name], target) for name in names}, errors
    )
    return choice, final


def index_columns(measured: Sequence[Measured], names: Iterable[str]) -> dict[str, Floats]:
    return {name: floats([getattr(each.assessment.indices, name) for each in measured]) for name in names}


def _design(measured: Sequence[Measured]) -> Floats:
    return np.column_stack([np.ones(len(measured)), *index_columns(measured, PAPER_INDICES).values()])
