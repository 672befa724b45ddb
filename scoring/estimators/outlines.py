"""What each recipe is called, is for, needs and takes. Saying so loads no numerics."""

from msgspec import Struct

from scoring.estimators.deep import plan


class RecipeOutline(Struct, frozen=True, kw_only=True):
    name: str
    description: str
    is_deep: bool = False
    """Such a recipe is slow, and needs the deep extra."""

    def unavailable(self) -> str:
        """What it needs that this machine lacks, as a sentence without its subject."""
        return plan.NEEDS_EXTRA if self.is_deep and not plan.has_extra() else ""

    def seconds(self, scored: int, characters: int) -> float:
        """How long fitting takes, given the count and total length of the scored responses. 0 if quick."""
        return plan.seconds_for(scored, characters) if self.is_deep and scored >= plan.MIN_SCORES else 0

    def forecast(self, scored: int, characters: int) -> str:
        """What to tell someone who is about to train such an item."""
        if not self.is_deep:
            return ""
        if seconds := self.seconds(scored, characters):
            return f"It will take {rough_duration(seconds)} for this item."
        return f"That recipe {plan.too_few(scored)}, so it would be trained with the full recipe."


RECIPE_OUTLINES = {
    outline.name: outline
    for outline in (
        RecipeOutline(
            name="full",
            description="Accurate and quick. It works with any number of scored responses, or none.",
        ),
        RecipeOutline(
            name="deep",
            description="For high stakes and minutes to spare: full, with two larger pretrained models.",
            is_deep=True,
        ),
        RecipeOutline(
            name="patterns", description="At most 80 readable patterns whose points add up to the score."
        ),
        RecipeOutline(
            name="paper",
            description="The method of the pattern paper, for comparison. It needs scored responses.",
        ),
    )
}
DEFAULT_RECIPE = "full"


def rough_duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    return "about a minute" if minutes < 2 else f"about {minutes:,} minutes"
