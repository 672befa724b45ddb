"""The prior on the weights of `RubricFeatures`: a hierarchical linear model of the items trained together.

An item's weights are those that its rubric implies, plus a Gaussian shift common to all the items, plus one
of its own. Figures are in fractions of the scale, and were chosen by cross-validation.
"""

from collections.abc import Sequence

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.gaussian_process import WeightPrior
from scoring.features.batches import TrainingSet
from scoring.features.rubric_features import (
    CENTROID,
    INTERCEPT,
    LENGTH,
    RUBRIC_SCORE,
    SHARED,
    RubricFeatures,
    declared_columns,
)

_NOISE = 0.07  # the variance of scores about the linear model

# Standard deviations, in the order of the columns.
_GRADED = SHARED - RUBRIC_SCORE - 1
_OWN_SD = np.array([0.15, 0.08, 0.2, 0.1, *[0.08] * _GRADED])
_IDEA_SD = 0.05
# The last common shift is how far items' mean scores follow their rubrics', or stay near the middle.
_COMMON_SD = np.array([0.15, 0.05, 0.15, 0.15, *[0.1] * _GRADED, 0.3])

# Means. Raters never follow a rubric to the letter, so as scores arrive weight moves from it to the others.
_HALF_HEDGED_AT = 5  # scores
_HEDGED_LENGTH, _HEDGED_CENTROID, _HEDGED_GRADED, _RUBRIC_DISCOUNT = 0.15, 0.3, 0.05, 0.7
_INFERRED_RUBRIC_DISCOUNT = 0.45  # where the inference model judged the ideas
_DERIVED_RUBRIC_SCORE = 0.1  # where every idea was drawn from responses
_DECLARED = 0.1
_MIDDLE = 0.5


def weight_priors(
    training_sets: Sequence[TrainingSet], features: Sequence[tuple[RubricFeatures, Floats]]
) -> list[WeightPrior]:
    """For each item, given its transformer and design matrix, a prior from the other items' scores."""
    scored = sum(len(data.scored) for data in training_sets)
    items = [_ItemLevel(data, *each, scored) for data, each in zip(training_sets, features, strict=True)]
    gram, moments = sum(item.gram for item in items), sum(item.moments for item in items)
    priors = []
    for item in items:
        common = np.linalg.inv(gram - item.gram + np.diag(_COMMON_SD**-2.0))
        mean = item.mean + item.loadings @ common @ (moments - item.moments)
        covariance = np.diag(item.sd**2) + item.loadings @ common @ item.loadings.T
        priors.append(WeightPrior(mean, np.linalg.inv(covariance), np.arange(len(mean)) >= RUBRIC_SCORE))
    return priors


def linear_predictions(data: TrainingSet, design: Floats, prior: WeightPrior) -> Floats:
    """What the linear model alone predicts for each of the training set's responses, on the item's scale."""
    scored = design[data.scored]
    weights = prior.posterior_mode(scored.T @ scored / _NOISE, scored.T @ data.fractions[:, None] / _NOISE)
    return data.batch.scale.from_fraction((design @ weights[:, 0]).clip(0, 1))


class _ItemLevel:
    """One item's weights by its rubric alone, and its scores' sufficient statistics for the common shift."""

    def __init__(self, data: TrainingSet, features: RubricFeatures, design: Floats, all_scored: int) -> None:
        scheme, rubric_means = data.batch.scheme, features.means[RUBRIC_SCORE:SHARED]
        # Ideas drawn from top responses fit those responses too well, and say nothing about other items.
        authored = any(i.source != "responses" and not (i.misconception or i.criterion) for i in scheme.ideas)
        hedge = all_scored / (all_scored + _HALF_HEDGED_AT) if authored else 1
        self.mean = np.r_[np.zeros(SHARED), _DECLARED * declared_columns(scheme)]
        self.mean[[LENGTH, CENTROID]] = _HEDGED_LENGTH * hedge, _HEDGED_CENTROID * hedge
        self.mean[INTERCEPT] = rubric_means[0] if authored else _MIDDLE
        discount = _INFERRED_RUBRIC_DISCOUNT if data.batch.findings.inferred.any() else _RUBRIC_DISCOUNT
        self.mean[RUBRIC_SCORE] = 1 - discount * hedge if authored else _DERIVED_RUBRIC_SCORE
        self.mean[RUBRIC_SCORE + 1 : SHARED] = _HEDGED_GRADED * hedge * authored
        self.sd = np.r_[_OWN_SD, np.full(len(self.mean) - SHARED, _IDEA_SD)]

        self.loadings = np.zeros((len(self.mean), SHARED + 1))
        """How each component of the common shift moves each of this item's weights."""
        pooled = np.arange(SHARED if authored else RUBRIC_SCORE)
        self.loadings[pooled, pooled] = 1
        if authored:
            self.loadings[INTERCEPT, RUBRIC_SCORE:] = [*(rubric_means - _MIDDLE), _MIDDLE - rubric_means[0]]

        scored = design[data.scored]
        gram, moments = scored.T @ scored / _NOISE, scored.T @ (data.fractions - scored @ self.mean) / _NOISE
        # The item's own shift is integrated out.
        marginal = np.linalg.solve(np.eye(len(gram)) + gram * self.sd**2, np.c_[gram, moments])
        self.gram: Floats = self.loadings.T @ marginal[:, :-1] @ self.loadings
        self.moments: Floats = self.loadings.T @ marginal[:, -1]
