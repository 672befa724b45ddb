"""The recipes that someone may choose for an item, with what they should know before they launch one."""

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
    from scoring.models.deep import plan
    from scoring.models.recipes import RECIPES, Recipe

    def choice(recipe: Recipe) -> RecipeChoice:
        if not recipe.fine_tunes:
            return RecipeChoice(recipe.name, recipe.description)
        if not plan.has_extra():
            return RecipeChoice(
                recipe.name, recipe.description, f"It {plan.HOW_TO_INSTALL}", is_available=False
            )
        return RecipeChoice(recipe.name, recipe.description, _forecast(item))

    return [choice(recipe) for recipe in RECIPES.values()]


def training_note(item: Item, recipe: str) -> str:
    """What to say beside a button that retrains with this recipe. Empty for the quick ones."""
    from scoring.models.recipes import RECIPES

    if recipe not in RECIPES or not RECIPES[recipe].fine_tunes:
        return ""
    return f"Retraining uses the {recipe} recipe. {_forecast(item)}"


def _forecast(item: Item) -> str:
    from scoring.models.deep import plan

    scored = item.responses.filter(human_score__isnull=False)
    return plan.forecast(**scored.aggregate(scored=Count("pk"), characters=Sum(Length("text"), default=0)))
