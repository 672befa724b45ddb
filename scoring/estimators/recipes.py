"""The recipes, by name. Each says what the one pipeline reads and which learners it runs."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.estimators.deep.plan import require_extra
from scoring.features.detector import Detector

LearnerName = Literal["terms", "token patterns", "phrase patterns", "points", "kernel"]


class Recipe(Struct, frozen=True, kw_only=True):
    name: str
    description: str
    learners: tuple[LearnerName, ...]
    """The raw score is the mean of their members'."""
    uses_encoder: bool = False
    mines_patterns: bool = False
    fine_tunes: bool = False
    """Whether items with enough scores get fine-tuned networks as one more member."""
    fewest_scores: int = 0
    detector: Detector | None = None
    """The prior's weights, in place of those shipped."""


_FULL = Recipe(
    name="full",
    description="Accurate and quick. It works with any number of scored responses, or none.",
    learners=("kernel",),
    uses_encoder=True,
)
RECIPES = {
    recipe.name: recipe
    for recipe in (
        _FULL,
        replace(
            _FULL,
            name="deep",
            description="For high stakes and minutes to spare: full, with an encoder fine-tuned on the item.",
            fine_tunes=True,
        ),
        Recipe(
            name="patterns",
            description="At most 80 readable patterns whose points add up to the score.",
            learners=("points",),
            mines_patterns=True,
        ),
        Recipe(
            name="paper",
            description="The method of the pattern paper, for comparison. It needs scored responses.",
            learners=("token patterns", "phrase patterns"),
            mines_patterns=True,
            fewest_scores=2,
        ),
    )
}
DEFAULT_RECIPE = "full"


def recipe_named(name: str) -> Recipe:
    if name not in RECIPES:
        raise InputError(f"There is no recipe '{name}'. Choose from {', '.join(RECIPES)}.")
    if RECIPES[name].fine_tunes:
        require_extra()
    return RECIPES[name]
