"""What a new learner gets by implementing the interface, and the one rule on signs."""

import subprocess
import sys
from itertools import chain

import numpy as np
import pytest
from msgspec.structs import replace

from scoring.estimators.interface import Estimator, Predictor
from scoring.estimators.recipes import Recipe
from scoring.features.constraints import pattern_signs
from scoring.patterns.scheme import Graph, Idea, Pattern, Scheme
from scoring.training.pipeline import train
from tests.scoring.training.fixtures import GOOD, ITEM, LEARNED

RESPONSES = [replace(response, score2=None) for response in LEARNED[:20]]


class Constant(Predictor, frozen=True, tag="constant"):
    value: float

    def predict(self, batch):
        return np.full(len(batch), self.value)


class MeanScore(Estimator, frozen=True):
    plus: float = 0

    def fit(self, units, progress):
        return (Constant(np.nanmean(data.target) + self.plus) for data in chain(*units))


def test_new_estimators_are_cross_validated_and_averaged():
    recipe = Recipe(name="mean", description="", estimators=(MeanScore(), MeanScore(plus=1)))
    trained = train([ITEM], RESPONSES, recipe=recipe).items[ITEM.id]
    scores = np.array([response.score for response in RESPONSES])
    folds = np.array([held.fold for held in trained.held_out])
    assert trained.model.score(ITEM.id, [GOOD])[0].raw_score == pytest.approx(scores.mean() + 0.5)
    for held in (held for held in trained.held_out if not held.machine.flags):
        assert held.machine.raw_score == pytest.approx(scores[folds != held.fold].mean() + 0.5, abs=1e-4)


@pytest.mark.parametrize(
    ("idea", "lowers", "sign"), [("", False, 1), ("", True, -1), ("right", False, 1), ("wrong", False, -1)]
)
def test_a_pattern_lowers_a_score_if_it_says_so_or_belongs_to_a_misconception(idea, lowers, sign):
    ideas = tuple(Idea(id=i, text=i, graph=Graph(), misconception=i == "wrong") for i in ("right", "wrong"))
    pattern = Pattern(id="typed", kind="typed", regex="x", idea=idea, lowers=lowers)
    assert pattern_signs(Scheme(ideas=ideas), [pattern]).tolist() == [sign]


def test_naming_and_describing_the_recipes_loads_no_numerics():
    program = (
        "import sys; from scoring.estimators import DEFAULT_RECIPE, RECIPE_OUTLINES as known;"
        "[(each.unavailable(), each.forecast(400, 9000)) for each in known.values()];"
        "print(sorted({'numpy', 'scipy'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
