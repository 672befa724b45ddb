"""The `patterns` recipe's estimator: sign-constrained ridge regression on a few patterns, read as points."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.estimators.gaussian_process import WeightPrior
from scoring.estimators.hierarchical_prior import linear_predictions, weight_priors
from scoring.estimators.interface import Estimator, Predictor, Units
from scoring.features.batches import Batch, TrainingSet
from scoring.features.constraints import pattern_signs
from scoring.features.rubric_features import RubricFeatures
from scoring.items import Progress, Scale
from scoring.patterns.reading import Reader

MAX_PATTERNS = 80
# Ridge penalties: how many responses it takes to move a pattern's points, or the base, half way.
_PENALTY = 25.0
_BASE_PENALTY = 1.0
_RUBRIC_PENALTY = 3.0
# With this many scores, the points that the rubric suggests count half.
_RUBRIC_FADES = 100
_MIN_POINTS = 0.005  # as a fraction of the scale
_CENSORING_ROUNDS = 3


class PatternPoints(Predictor, frozen=True, tag="points"):
    base: float
    points: dict[str, float]
    """By pattern id."""

    def predict(self, batch: Batch) -> Floats:
        patterns = [pattern for pattern in batch.readings.reader.patterns if pattern.id in self.points]
        raw: Floats = self.base + batch.readings.columns(patterns) @ [self.points[p.id] for p in patterns]
        return raw


class PatternRidge(Estimator, frozen=True):
    def fit(self, units: Units, progress: Progress) -> Iterator[Predictor]:
        training_sets = list(chain(*units))
        features = [RubricFeatures.fit_transform(data.batch) for data in training_sets]
        priors = weight_priors(training_sets, features)
        for data, (_, design), prior in zip(training_sets, features, priors, strict=True):
            yield fit_points(data, linear_predictions(data, design, prior))


def fit_points(data: TrainingSet, pseudo_labels: Floats) -> PatternPoints:
    """Start from the rubric's points, and move toward the pseudo-labels, then toward the real scores."""
    batch, reader = data.batch, data.batch.readings.reader
    scale = batch.item.scale
    span = scale.maximum - scale.minimum
    # Points are fitted as positive fractions of the scale, on signed columns. The base is last.
    signs = np.append(pattern_signs(batch.scheme, reader.patterns), 1)
    hits = np.column_stack([batch.readings.hits, np.ones(len(batch))]) * signs
    unmined = np.array([pattern.kind != "mined" for pattern in reader.patterns] + [True])
    rubrics = np.append(_rubric_points(reader, scale) / span, 0)
    start = _ridge(hits, scale.to_fraction(pseudo_labels), rubrics, _RUBRIC_PENALTY, unmined)
    start[:-1] /= 1 + len(data.scored) / _RUBRIC_FADES
    pinned = np.array([pattern.pinned for pattern in reader.patterns], bool)
    *points, base = (
        _backward_elimination(hits[data.scored], data.fractions, start, pinned) * signs * span
    ).tolist()
    rounded = {pattern.id: round(worth, 2) for pattern, worth in zip(reader.patterns, points, strict=True)}
    return PatternPoints(
        round(scale.minimum + base, 2), {key: worth for key, worth in rounded.items() if worth}
    )


def _rubric_points(reader: Reader, scale: Scale) -> Floats:
    """What each pattern is worth if the marking table were a straight line."""
    top = max(reader.scheme.marking, key=lambda band: (band.score, -band.points), default=None)
    rate = (top.score - scale.minimum) / top.points if top and top.points > 0 else scale.step
    points = np.array([scale.step / 2 * (pattern.kind == "typed") for pattern in reader.patterns])
    for idea in reader.scheme.ideas:
        points[reader.finders[idea.id]] = idea.points * rate
    return points


def _backward_elimination(hits: Floats, target: Floats, start: Floats, pinned: Booleans) -> Floats:
    """Drop the patterns that matter least, pinned ones last, until few enough are left."""
    gram = hits.T @ hits + _PENALTY * np.eye(len(start))
    kept = np.ones(len(start), bool)
    while True:
        points = _ridge(hits, target, start, _PENALTY, kept)
        kept[:-1] &= points[:-1] >= _MIN_POINTS
        if (excess := kept[:-1].sum() - MAX_PATTERNS) <= 0:
            return _ridge(hits, target, start, _PENALTY, kept)
        loss = np.zeros(len(start))  # of leaving one pattern out and fitting the others again
        loss[kept] = points[kept] ** 2 / np.diag(np.linalg.inv(gram[kept][:, kept]))
        kept[np.lexsort((loss[:-1], pinned, ~kept[:-1]))[: (excess + 3) // 4]] = False


def _ridge(hits: Floats, target: Floats, start: Floats, penalty: float, free: Booleans) -> Floats:
    """Ridge regression toward `start` on the free columns, with no points below zero but the base's."""
    hits = hits[:, free]
    is_pattern = np.arange(free.sum()) < free.sum() - 1
    prior = WeightPrior(start[free], np.diag(np.where(is_pattern, penalty, _BASE_PENALTY)), is_pattern)
    gram, censored = hits.T @ hits, target
    points = np.zeros(len(start))
    for _ in range(_CENSORING_ROUNDS):
        points[free] = prior.posterior_mode(gram, hits.T @ censored[:, None])[:, 0]
        # More than enough points for the top score is no error, nor fewer than none for the bottom one.
        raw = hits @ points[free]
        censored = np.where((target >= 1) & (raw > 1) | (target <= 0) & (raw < 0), raw, target)
    return points
