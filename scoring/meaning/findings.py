"""What the judge says of one response and one key idea. It imports no numerics, so pages may use it."""

from typing import Literal

from msgspec import Struct

from scoring.text.tokens import Span

IdeaVerdict = Literal["stated", "contradicted", "absent"]
Rung = Literal["person", "rubric", "value", "pattern", "similarity", "entailment", "language model"]
Place = tuple[int, int]
"""A response's row and an idea's column."""

_UNSURE_WITHIN = 0.15  # of an even chance


class Finding(Struct, frozen=True, kw_only=True):
    idea: str
    """The key idea's id."""
    verdict: IdeaVerdict
    probability: float
    """The chance that the response states the idea."""
    decided_by: Rung
    spans: tuple[Span, ...] = ()
    """The words that show the verdict, in the text as typed."""
    reason: str = ""
    """Why it is not stated, in words that a student can check, where the spans do not say it all."""
    needs_person: bool = False
    """Whether no rung could tell, as with a value that cannot be parsed."""

    @property
    def is_unsure(self) -> bool:
        return self.needs_person or abs(self.probability - 0.5) < _UNSURE_WITHIN
