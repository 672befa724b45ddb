"""The recipes, by name. Each says what the one pipeline reads and which estimators it fits."""

from typing import TYPE_CHECKING, Union

from msgspec import Struct

from scoring.errors import InputError
from scoring.estimators.deep.estimator import FineTuning
from scoring.estimators.interface import Estimator, Predictor
from scoring.estimators.kernel_regression import KernelRegression
from scoring.estimators.points import PatternRidge
from scoring.estimators.tree_ensemble import TreeEnsemble
from scoring.meaning.weights import JudgeWeights

if TYPE_CHECKING:
    StoredPredictor = Predictor
else:
    # msgspec decodes a union by its members' tags. Importing an estimator above adds its predictor.
    StoredPredictor = Union[*Predictor.__subclasses__()]


class Recipe(Struct, frozen=True, kw_only=True):
    name: str
    description: str
    estimators: tuple[Estimator, ...]
    """The raw score is the weighted mean of their predictors'."""
    uses_encoder: bool = False
    mines_patterns: bool = False
    fewest_scores: int = 0
    judge_weights: JudgeWeights | None = None
    """In place of those shipped."""
    fallback: str = ""
    """The recipe that it amounts to where one of its estimators has nothing to add."""

    @property
    def is_slow(self) -> bool:
        return any(each.is_slow for each in self.estimators)

    def unavailable(self) -> str:
        return " ".join(filter(None, (each.unavailable() for each in self.estimators)))

    def seconds(self, scored: int, characters: int) -> float:
        return sum(each.seconds(scored, characters) for each in self.estimators)

    def forecast(self, scored: int, characters: int) -> str:
        return " ".join(filter(None, (each.forecast(scored, characters) for each in self.estimators)))


RECIPES = {
    recipe.name: recipe
    for recipe in (
        Recipe(
            name="full",
            description="Accurate and quick. It works with any number of scored responses, or none.",
            estimators=(KernelRegression(),),
            uses_encoder=True,
        ),
        Recipe(
            name="deep",
            description="For high stakes and minutes to spare: full, with an encoder fine-tuned on the item.",
            estimators=(KernelRegression(), FineTuning()),
            uses_encoder=True,
            fallback="full",
        ),
        Recipe(
            name="patterns",
            description="At most 80 readable patterns whose points add up to the score.",
            estimators=(PatternRidge(),),
            mines_patterns=True,
        ),
        Recipe(
            name="paper",
            description="The method of the pattern paper, for comparison. It needs scored responses.",
            estimators=(TreeEnsemble("token"), TreeEnsemble("phrase")),
            mines_patterns=True,
            fewest_scores=2,
        ),
    )
}
DEFAULT_RECIPE = "full"


def recipe_named(name: str) -> Recipe:
    """Raises InputError if there is none, or if it can't be used on this machine."""
    if name not in RECIPES:
        raise InputError(f"There is no recipe '{name}'. Choose from {', '.join(RECIPES)}.")
    if lack := RECIPES[name].unavailable():
        raise InputError(f"The {name} recipe {lack}")
    return RECIPES[name]
