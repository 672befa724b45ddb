"""What Rubricate says of a paraphrase. These values import no numerics, so pages may use them."""

from typing import Literal

from msgspec import Struct

from scoring.items import Scale
from scoring.screening.kinds import Flag
from scoring.text.normal import Repair
from scoring.text.tokens import Span

SCALE = Scale(1, 6)

ParaphraseVerdict = Literal["good", "too_similar", "meaning_changed", "incomplete", "irrelevant", "garbage"]
VERDICT_NAMES: dict[ParaphraseVerdict, str] = {
    "good": "A good paraphrase",
    "too_similar": "Too close to the original",
    "meaning_changed": "The meaning has changed",
    "incomplete": "Something is missing",
    "irrelevant": "Not about the text",
    "garbage": "Not readable as a sentence",
}


HighlightKind = Literal["copied", "dropped", "changed", "added", "set_aside"]


class Highlight(Struct, frozen=True):
    kind: HighlightKind
    span: Span
    """Into the text as typed."""


class Indices(Struct, frozen=True, kw_only=True):
    """The paper's computational indices. Those with no unit named run from 0 to 1."""

    lsa: float
    """A cosine, so it may dip below 0."""
    entail_forward: float
    """How far the source entails the response."""
    entail_reverse: float
    entail_average: float
    med_l: float
    med_s: float
    med_ls: float
    strut: float
    length_difference: int
    """In words, whichever is longer."""
    writing_quality: float
    """From 1 to 6."""
    elaboration: float
    """The share of the response's content that is not in the source."""
    frozen_expression: bool


class Assessment(Struct, frozen=True, kw_only=True):
    """The four figures are on the paper's scale of 1 to 6."""

    quality: float
    semantic: float
    lexical: float
    syntactic: float
    verdict: ParaphraseVerdict
    advice: str
    indices: Indices
    source_highlights: tuple[Highlight, ...] = ()
    response_highlights: tuple[Highlight, ...] = ()
    """In order, and never overlapping."""
    flags: tuple[Flag, ...] = ()
    repairs: tuple[Repair, ...] = ()

    @property
    def verdict_name(self) -> str:
        return VERDICT_NAMES[self.verdict]

    @property
    def is_an_attempt(self) -> bool:
        """Whether the response tries to restate the source at all."""
        return self.verdict not in ("garbage", "irrelevant")
