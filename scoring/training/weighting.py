"""How far a language model's findings move a score, given what the item's own scores show of it."""

from collections.abc import Mapping, Sequence

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.evaluation.results import LanguageModelEffect
from scoring.items import Scale
from scoring.training.postprocessing import RawPrediction
from scoring.training.results import Weighting

WEIGHTS = (0.0, 0.5, 1.0)
# With fewer scores than this, or fewer answers to compare with them, they cannot show that it does not help.
_ENOUGH_SCORES, _ENOUGH_ANSWERS = 20, 10


def _untried_weight(scored: int) -> float:
    """With no trial, it decides only while the item has too few scores to have taught the local model."""
    return float(scored < _ENOUGH_SCORES)


def earned_weight(errors: Floats, answered: Booleans, scored: int, scale: Scale) -> float:
    """`errors` holds each response's error under no weight, half weight and full weight."""
    loss = np.square(errors[:, answered] / scale.step).sum(axis=1)
    if answered.sum() < _ENOUGH_ANSWERS:
        return _untried_weight(scored) if loss[-1] <= loss[0] + 1 else 0.0
    if loss.min() == loss[0]:
        return 0.0
    return WEIGHTS[-1] if loss[-1] == loss.min() else WEIGHTS[1]


def weight_by_tables(
    local: Sequence[RawPrediction], answered: Mapping[int, RawPrediction], human: Floats, scale: Scale
) -> float:
    """With no folds, by the marking table's two scores, which learned nothing. `human` is NaN if unscored."""
    rows = [row for row in answered if not np.isnan(human[row])]
    middle = scale.from_fraction(0.5)
    without, with_it = (
        np.array([by_rubric.score if (by_rubric := each[row].by_rubric) else middle for row in rows])
        for each in (local, answered)
    )
    errors = without + np.outer(WEIGHTS, with_it - without) - human[rows]
    return earned_weight(errors, np.ones(len(rows), bool), len(rows), scale)


def weight_of(model: str, tried: Weighting | LanguageModelEffect | None, scored: int) -> float:
    """What one language model earned says nothing of another."""
    return tried.weight if tried and tried.model == model else _untried_weight(scored)
