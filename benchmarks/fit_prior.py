"""Refit the prior's item-independent weights on Mohler's and Beetle's training files, and write them."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize

from benchmarks.datasets import data_parser, read_split, unscored
from scoring.arrays import Floats, one_thread, sigmoid
from scoring.estimators.recipes import Recipe
from scoring.features.batches import Batch
from scoring.features.detector import BY_ENCODER, BY_WORDS, WEIGHTS_FILE, Detector
from scoring.features.measures import idea_measures
from scoring.features.prior import expected_rubric_scores
from scoring.patterns.reading import Reader
from scoring.patterns.suggest import Suggester
from scoring.pretrained.encoder import load_encoder

# The share of the scale that each data set's raters give to a wrong answer. ASAP may not be fitted on.
FLOORS = {"mohler": 0.5, "beetle": 0.0}
# Raters differ in strictness far more than a fit shows, and a hedged chance would score everything midway.
_SHARPNESS = 4.5
# Weights are drawn toward this one, so that a measure that a data set has no use for is not lost.
_USUAL_WEIGHT, _PENALTY = 0.7, 4.0

Example = tuple[Batch, Floats, Floats]
"""An item's responses, their measures, and the share of the credit that each earned."""


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    text = msgspec.json.format(msgspec.json.encode(fit_detector(data, tuple(FLOORS)))).decode()
    Path(str(files("scoring.features") / WEIGHTS_FILE)).write_text(text + "\n", encoding="utf-8")
    print(text)


@cache
def fit_detector(data: Path, names: tuple[str, ...]) -> Detector:
    with one_thread():
        examples = [example for name in names for example in _examples(data, name)]
        return Detector(_fit(examples, len(BY_WORDS)), _fit(examples, len(BY_WORDS + BY_ENCODER)), names)


def without_data_set(data: Path, name: str, recipe: Recipe) -> Recipe:
    """The recipe, with the prior's weights refitted without a data set."""
    detector = fit_detector(data, tuple(other for other in FLOORS if other != name))
    estimators = (replace(e, detector=detector) if hasattr(e, "detector") else e for e in recipe.estimators)
    return replace(recipe, estimators=tuple(estimators))


def _examples(data: Path, name: str) -> list[Example]:
    split, encoder, examples = read_split(data, name, "train"), load_encoder(), []
    for item in split.items:
        responses = split.by_item[item.id]
        suggester = Suggester(item, unscored(responses))
        readings = Reader(suggester.suggested).read(suggester.corpus(suggester.suggested))
        batch = Batch(
            item,
            readings,
            encoder,
            encoder.encode([text.as_read() for text in readings.corpus.texts], remember=True),
        )
        fractions = batch.scale.to_fraction(np.array([response.score for response in responses], float))
        if batch.scheme.ideas:
            examples.append(
                (batch, idea_measures(batch), ((fractions - FLOORS[name]) / (1 - FLOORS[name])).clip(0))
            )
    return examples


def _fit(examples: Sequence[Example], count: int) -> tuple[float, ...]:
    """Logistic weights of at least zero, fitted through each item's marking table."""
    pairs = np.concatenate([measures[:, :, :count].reshape(-1, count) for _, measures, _ in examples])
    table = np.c_[pairs, np.ones(len(pairs))]
    earned = np.concatenate([fractions for _, _, fractions in examples])
    ideas = np.concatenate([[measures.shape[1]] * len(measures) for _, measures, _ in examples])
    response = np.repeat(np.arange(len(earned)), ideas)

    def loss(weights: Floats, worth: Floats) -> tuple[float, Floats]:
        chance, penalised = sigmoid(table @ weights), np.r_[weights[:-1] - _USUAL_WEIGHT, 0]
        expected = np.bincount(response, worth * chance).clip(1e-3, 1 - 1e-3)
        fit = -np.sum(earned * np.log(expected) + (1 - earned) * np.log(1 - expected))
        slope = ((expected - earned) / expected / (1 - expected))[response] * worth * chance * (1 - chance)
        return float(fit + _PENALTY * penalised @ penalised), table.T @ slope + 2 * _PENALTY * penalised

    weights = np.r_[np.ones(count), -count / 2]
    for _ in range(3):
        worth = np.concatenate(
            [_worth(batch, measures[:, :, :count], weights) for batch, measures, _ in examples]
        )
        weights = minimize(loss, weights, (worth,), jac=True, bounds=[(0, None)] * count + [(None, None)]).x
    slopes = _SHARPNESS * weights[:-1]
    # Ideas are credited as often as the patterns find them, so no data set's strictness is shipped.
    intercept = -np.quantile(pairs @ slopes, 1 - pairs[:, 0].mean())
    return tuple(np.r_[slopes, intercept].round(3).tolist())


def _worth(batch: Batch, measures: Floats, weights: Floats) -> Floats:
    """How the expected score moves with each idea's chance."""
    ideas = measures.shape[1]
    chance = 0.99 * sigmoid(measures @ weights[:-1] + weights[-1]) + 1e-5 * np.arange(ideas)
    nudged = np.column_stack(
        [expected_rubric_scores(batch.scheme, chance + 1e-8 * step) for step in np.eye(ideas)]
    )
    change = (
        batch.scale.to_fraction(nudged)
        - batch.scale.to_fraction(expected_rubric_scores(batch.scheme, chance))[:, None]
    )
    return change.ravel() / 1e-8


if __name__ == "__main__":
    main()
