"""The one interface of every learner: `Estimator.fit` gives a `Predictor`, which is stored and predicts.

To add a learner, subclass both in a new file, and put the estimator in a recipe, which `outlines` names.
Folds, cut points, flags, rules and storage then apply to it.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats
from scoring.features.batches import Batch, TrainingSet
from scoring.items import Progress

Units = Sequence[Sequence[TrainingSet]]
"""The training sets of items that are trained together, grouped by the model that will serve them."""


class Predictor(Struct, frozen=True):
    """A fitted estimator. A subclass has a `tag`, and its fields, data and arrays, are its stored form."""

    @abstractmethod
    def predict(self, batch: Batch) -> Floats:
        """The expected human score of each response, on the item's scale. No row may affect another."""

    @property
    def weight(self) -> float:
        """Against the item's other predictors, in `ensemble_mean`."""
        return 1.0


class Estimator(Struct, frozen=True):
    """A learner's settings."""

    @abstractmethod
    def fit(self, units: Units, progress: Progress) -> Iterator[Predictor | None]:
        """A predictor for each training set in turn, or None where this estimator has nothing to add."""

    def notice(self, scored: int) -> str:
        """What the item's report must say at its top."""
        return ""


def ensemble_mean(predictors: Sequence[Predictor], batch: Batch) -> Floats:
    """The raw scores: the weighted mean of an item's predictors."""
    predictions = [predictor.predict(batch) for predictor in predictors]
    mean: Floats = np.average(predictions, axis=0, weights=[predictor.weight for predictor in predictors])
    return mean
