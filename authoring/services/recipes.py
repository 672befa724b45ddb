"""The recipes that someone may choose for an item, with what they should know before they launch one."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Sum
from django.db.models.functions import Length

from authoring.models import Item


@dataclass(frozen=True, slots=True)
class RecipeChoice:
    name: str
    description: str
    note: str = ""
    is_available: bool = True


def recipe_choices(item: Item) -> list[RecipeChoice]:
    from scoring.estimators import (
        HOW_TO_INSTALL,
        RECIPES,
        Recipe,
        has_extra,
    )

    def choice(recipe: Recipe) -> RecipeChoice:
        if not recipe.fine_tunes:
            return RecipeChoice(recipe.name, recipe.description)
        if not has_extra():
            return RecipeChoice(recipe.name, recipe.description, f"It {HOW_TO_INSTALL}", is_available=False)
        return RecipeChoice(recipe.name, recipe.description, _forecast(item))

    return [choice(recipe) for recipe in RECIPES.values()]


def training_note(item: Item, recipe: str) -> str:
    """What to say beside a button that retrains with this recipe. Empty for the quick ones."""
    return f"Retraining uses the {recipe} recipe. {_forecast(item)}" if _fine_tunes(recipe) else ""


def time_to_retrain(retrained: Iterable[tuple[Item, str]]) -> str:
    """How long one worker takes over those items that their recipes fine-tune. Empty if there are none."""
    from scoring.estimators import about, is_worth_tuning, seconds_for

    sizes = (_size(item) for item, recipe in retrained if _fine_tunes(recipe))
    seconds = sum(seconds_for(**size) for size in sizes if is_worth_tuning(size["scored"]))
    return about(seconds) if seconds else ""


def _fine_tunes(recipe: str) -> bool:
    from scoring.estimators import RECIPES

    return recipe in RECIPES and RECIPES[recipe].fine_tunes


def _forecast(item: Item) -> str:
    from scoring.estimators import forecast

    return forecast(**_size(item))


def _size(item: Item) -> dict[str, int]:
    scored = item.responses.filter(human_score__isnull=False)
    return scored.aggregate(scored=Count("pk"), characters=Sum(Length("text"), default=0))
