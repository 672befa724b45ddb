"""The recipes that someone may choose for an item, with what they should know before they launch one."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Sum
from django.db.models.functions import Length

from authoring.models import Item
from scoring.estimators import RECIPE_OUTLINES, rough_duration


@dataclass(frozen=True, slots=True)
class RecipeChoice:
    name: str
    description: str
    note: str = ""
    is_available: bool = True


def recipe_choices(item: Item) -> list[RecipeChoice]:
    size = _size(item)
    return [
        RecipeChoice(name, recipe.description, f"It {lack}", is_available=False)
        if (lack := recipe.unavailable())
        else RecipeChoice(name, recipe.description, recipe.forecast(**size))
        for name, recipe in RECIPE_OUTLINES.items()
    ]


def training_note(item: Item, recipe: str) -> str:
    """What to say beside a button that retrains with this recipe. Empty for the quick ones."""
    if not _is_slow(recipe):
        return ""
    return f"Retraining uses the {recipe} recipe. {RECIPE_OUTLINES[recipe].forecast(**_size(item))}"


def time_to_retrain(retrained: Iterable[tuple[Item, str]]) -> str:
    """How long one worker takes over those items whose recipes are slow. Empty if there are none."""
    seconds = sum(RECIPE_OUTLINES[name].seconds(**_size(item)) for item, name in retrained if _is_slow(name))
    return rough_duration(seconds) if seconds else ""


def _is_slow(recipe: str) -> bool:
    return recipe in RECIPE_OUTLINES and RECIPE_OUTLINES[recipe].is_deep


def _size(item: Item) -> dict[str, int]:
    scored = item.responses.filter(human_score__isnull=False)
    return scored.aggregate(scored=Count("pk"), characters=Sum(Length("text"), default=0))
