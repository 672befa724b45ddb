"""A quick estimate of how well a scheme agrees with people, for telling whether an edit helps.

It is a ridge regression on what the scheme finds, in which an idea can only raise a score and a
misconception only lower it. Each response is predicted with its own score left out.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats
from scoring.evaluation.agreement import qwk, varies
from scoring.features.constraints import idea_signs, pattern_signs
from scoring.items import Scale
from scoring.patterns.reading import Readings
from scoring.patterns.scheme import Pattern

MIN_SCORED = 10
_PENALTY = 3.0
_SIGN_ROUNDS = 3
# The marking table's score is stretched, so that the penalty spares it more than any one idea.
_RUBRIC_SCORE_RANGE = 3


class Estimate(Struct, frozen=True):
    agreement: float | None
    """QWK, before scores are rounded, so that a small edit makes a small difference. None with few scores."""
    residuals: Floats
    """How far each human score lies above the estimate. Zero where there is none."""
    variance: float = 1.0
    """Of the scored responses' residuals."""
    credit: dict[str, float] = {}
    """About how far finding each idea moves the estimate."""


def estimate(readings: Readings, patterns: Sequence[Pattern], scores: Floats, scale: Scale) -> Estimate:
    """`patterns` are weighed beside the ideas. `scores` has NaN for an unscored response."""
    scored = ~np.isnan(scores)
    human, residuals = scores[scored], np.zeros(len(scores))
    if len(human) < MIN_SCORED or not varies(human):
        return Estimate(None, residuals)
    raw = np.full(len(scores), human.mean())
    predicted, weights = _leave_one_out_ridge(
        _features(readings, patterns, scale)[scored], human - human.mean()
    )
    raw[scored] += predicted
    residuals[scored] = human - raw[scored]
    # A regression's predictions crowd around the mean, and a model's cut points spread them out again.
    spread = human.std() / max(raw[scored].std(), human.std() / 4)
    machine = np.clip(human.mean() + (raw - human.mean()) * spread, scale.minimum, scale.maximum)
    variance = max(float(residuals[scored].var()), human.var() / 100)
    ideas = readings.scheme.ideas
    per_point = (
        _RUBRIC_SCORE_RANGE * weights[-1] / max([1, *(band.points for band in readings.scheme.marking)])
    )
    credit = {idea.id: float(weights[at] + per_point * idea.points) for at, idea in enumerate(ideas)}
    return Estimate(qwk(human, after_rules(readings, machine)[scored]), residuals, variance, credit)


def after_rules(readings: Readings, scores: Floats) -> Floats:
    if not readings.scheme.rules:
        return scores
    return np.array([readings.bind(row, score)[0] for row, score in enumerate(scores.tolist())], float)


def _features(readings: Readings, patterns: Sequence[Pattern], scale: Scale) -> Floats:
    """Columns that are signed so that each should raise the score."""
    signs = idea_signs(readings.scheme.ideas)
    return np.column_stack(
        [
            readings.counted * signs,
            readings.coverage * signs,
            readings.columns(patterns) * pattern_signs(readings.scheme, patterns),
            _RUBRIC_SCORE_RANGE * readings.rubric_scores / (scale.maximum - scale.minimum),
        ]
    )


def _leave_one_out_ridge(features: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Leave-one-out predictions in closed form, and the weights. A negative weight's column is dropped."""
    features = features - features.mean(axis=0)
    gram = features.T @ features + _PENALTY * np.eye(features.shape[1])
    moments = features.T @ target
    kept = np.arange(features.shape[1])
    for _ in range(_SIGN_ROUNDS):
        kept = kept[np.linalg.solve(gram[np.ix_(kept, kept)], moments[kept]) > 0]
    features, inverse = features[:, kept], np.linalg.inv(gram[np.ix_(kept, kept)])
    leverage = np.einsum("ij,ij->i", features @ inverse, features)
    weights = np.zeros(len(moments))
    weights[kept] = inverse @ moments[kept]
    return (features @ weights[kept] - leverage * target) / (1 - leverage), weights
