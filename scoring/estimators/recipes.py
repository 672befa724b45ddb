"""The recipes, by name. Each says what the one pipeline reads and which estimators it fits."""

from typing import TYPE_CHECKING, Union

from msgspec.structs import asdict

from scoring.errors import InputError
from scoring.estimators.deep import tuned  # noqa: F401  Stored models hold its predictor.
from scoring.estimators.deep.estimator import DeepNetworks
from scoring.estimators.interface import Estimator, Predictor
from scoring.estimators.kernel_regression import KernelRegression
from scoring.estimators.outlines import RECIPE_OUTLINES, RecipeOutline
from scoring.estimators.points import PatternRidge
from scoring.estimators.tree_ensemble import TreeEnsemble
from scoring.meaning.weights import JudgeWeights

if TYPE_CHECKING:
    StoredPredictor = Predictor
else:
    # msgspec decodes a union by its members' tags. Importing an estimator above adds its predictor.
    StoredPredictor = Union[*Predictor.__subclasses__()]


class Recipe(RecipeOutline, frozen=True, kw_only=True):
    estimators: tuple[Estimator, ...]
    """The raw score is the weighted mean of their predictors'."""
    uses_encoder: bool = False
    mines_patterns: bool = False
    fewest_scores: int = 0
    judge_weights: dict[str, JudgeWeights] = {}
    """By item, in place of those shipped."""
    fallback: str = ""
    """The recipe that it amounts to where one of its estimators has nothing to add."""


RECIPES = {
    recipe.name: recipe
    for recipe in (
        Recipe(
            **asdict(RECIPE_OUTLINES["full"]),
            estimators=(KernelRegression(),),
            uses_encoder=True,
        ),
        Recipe(
            **asdict(RECIPE_OUTLINES["deep"]),
            estimators=(KernelRegression(), DeepNetworks()),
            uses_encoder=True,
            fallback="full",
        ),
        Recipe(
            **asdict(RECIPE_OUTLINES["patterns"]),
            estimators=(PatternRidge(),),
            mines_patterns=True,
        ),
        Recipe(
            **asdict(RECIPE_OUTLINES["paper"]),
            estimators=(TreeEnsemble("token"), TreeEnsemble("phrase")),
            mines_patterns=True,
            fewest_scores=2,
        ),
    )
}


def recipe_named(name: str) -> Recipe:
    """Raises InputError if there is none, or if it can't be used on this machine."""
    if name not in RECIPES:
        raise InputError(f"There is no recipe '{name}'. Choose from {', '.join(RECIPES)}.")
    if lack := RECIPES[name].unavailable():
        raise InputError(f"The {name} recipe {lack}")
    return RECIPES[name]
