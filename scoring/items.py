"""Items, their score scales, and responses: the values that everything else starts from."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeVar

from msgspec import Struct

from scoring.errors import InputError

if TYPE_CHECKING:
    from scoring.arrays import Floats

MAX_RESPONSE_CHARACTERS = 10_000
MAX_SCORE_POINTS = 201

Kind = Literal["short_answer", "paraphrase"]
_Numbers = TypeVar("_Numbers", float, "Floats")

# Told the share done (0-1) and what is happening. It may raise, to cancel the work.
Progress = Callable[[float, str], None]


def no_progress(share: float, activity: str) -> None:
    """The `Progress` of work that nobody watches."""


class Scale(Struct, frozen=True):
    """The scores that an item can give."""

    minimum: float
    maximum: float
    step: float = 1.0

    def __post_init__(self) -> None:
        if not (math.isfinite(self.maximum - self.minimum) and self.maximum > self.minimum):
            raise InputError("The highest score must be a number above the lowest score.")
        steps = (self.maximum - self.minimum) / self.step if self.step > 0 else 0
        if steps >= MAX_SCORE_POINTS:
            raise InputError(f"A scale may have at most {MAX_SCORE_POINTS} scores. Use a larger step.")
        if round(steps) < 1 or abs(steps - round(steps)) > 1e-6:
            raise InputError(f"Steps of {self.step:g} do not lead from {self.minimum:g} to {self.maximum:g}.")

    @property
    def points(self) -> tuple[float, ...]:
        return tuple(self._point(index) for index in range(self.index(self.maximum) + 1))

    def index(self, score: float) -> int:
        """The position in `points` of the nearest one. Halfway rounds up."""
        clipped = min(max(score, self.minimum), self.maximum)
        return math.floor((clipped - self.minimum) / self.step + 0.5 + 1e-9)

    def nearest(self, score: float) -> float:
        return self._point(self.index(score))

    def to_fraction(self, scores: _Numbers) -> _Numbers:
        """Min-max scaling, to 0 at the lowest score and 1 at the highest, in which items can be compared."""
        return (scores - self.minimum) / (self.maximum - self.minimum)

    def from_fraction(self, fractions: _Numbers) -> _Numbers:
        return self.minimum + fractions * (self.maximum - self.minimum)

    def is_point(self, score: float) -> bool:
        return score in self and math.isclose(self.nearest(score), score, abs_tol=1e-6)

    def check(self, score: float) -> None:
        if not self.is_point(score):
            raise InputError(
                f"{score:g} is not a score of this item, which runs {self} in steps of {self.step:g}."
            )

    def _point(self, index: int) -> float:
        return round(float(self.minimum + index * self.step), 6)

    def __contains__(self, score: float) -> bool:
        """Whether a score is in range. The mean of two raters may lie between two points."""
        return self.minimum <= score <= self.maximum

    def __str__(self) -> str:
        return f"{self.minimum:g}-{self.maximum:g}"


class Item(Struct, frozen=True, kw_only=True):
    """A question. For a paraphrase item, `stimulus` is the text to restate."""

    id: str
    scale: Scale
    prompt: str = ""
    stimulus: str = ""
    rubric: str = ""
    unit: str = ""
    kind: Kind = "short_answer"


class Response(Struct, frozen=True, kw_only=True):
    """What a student wrote, with the first and second raters' scores where there are any."""

    id: str
    item: str
    text: str
    score: float | None = None
    score2: float | None = None
