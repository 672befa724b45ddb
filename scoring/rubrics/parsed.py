"""What a rubric says, as plain texts and numbers."""

import re
from typing import Literal

from msgspec import Struct

ChosenPart = Literal["idea", "accepted", "rejected", "ignored", "criterion", "note"]
"""What a person may say that a line is."""
Part = ChosenPart | Literal["misconception", "cap", "example", "heading", "level", "unread"]

_OTHERS_COUNT = re.compile(
    r"(?i)(?<!\bno )(?<!\bnot accept )(?<!\breject )"
    r"\bother (?:acceptable|valid|reasonable|correct|suitable|sensible) "
    r"\w+\.?\s*(?:$|\(|(?:are|is) (?:also )?(?:accept|allow|possible))|(?-i:\bAVP\b)"
)
Corrections = tuple[tuple[str, ChosenPart], ...]
"""Lines, each with the part that a person gave it."""

PART_NAMES: dict[ChosenPart, str] = {
    "idea": "a key idea",
    "accepted": "an accepted answer",
    "rejected": "a rejected answer",
    "ignored": "an ignored answer",
    "criterion": "a criterion of quality",
    "note": "a note",
}


class MarkingPoint(Struct, frozen=True, kw_only=True):
    """One thing that earns points, loses them or is asked for. It becomes a key idea."""

    text: str
    """One claim or one short key, without lead-in, marks, notes or optional words."""
    written: str = ""
    """The same with its optional words and any sentences that explain it."""
    label: str = ""
    """The whole of its bullet."""
    points: float = 1.0
    accepted: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    misconception: bool = False
    criterion: bool = False
    group: str = ""
    """The heading of its list."""
    requires: str = ""
    """The text of the marking point without which it does not count."""


class ScoreCap(Struct, frozen=True, kw_only=True):
    """The most that a response can score if it has one of some terms, or else if it lacks a marking point."""

    written: str
    score: float
    terms: tuple[str, ...] = ()
    missing: str = ""
    """The text of the marking point."""


class Piece(Struct, frozen=True):
    """Some of a line, and the part that it plays."""

    part: Part
    text: str = ""
    number: float | None = None
    """The points of an idea, or the score of an example, a level or a cap."""


class ParsedLine(Struct, frozen=True):
    text: str
    pieces: tuple[Piece, ...]


class ParsedRubric(Struct, frozen=True, kw_only=True):
    marking_points: tuple[MarkingPoint, ...] = ()
    caps: tuple[tuple[str, float], ...] = ()
    """The most points that a list can earn, by its heading."""
    score_caps: tuple[ScoreCap, ...] = ()
    bands: tuple[tuple[float, float], ...] = ()
    """The least points for each score, where the rubric states them."""
    full_marks: float | None = None
    """Otherwise the points that earn the top score. None means all that can be earned."""
    needed: float = 0.0
    """The points that the top score needs."""
    needs_every_point: bool = False
    """Whether the top score needs every one of those points, with no rounding up."""
    examples: tuple[tuple[str, float], ...] = ()
    """Whole answers, with their scores."""
    lines: tuple[ParsedLine, ...] = ()

    @property
    def open_ended(self) -> bool:
        """Whether the rubric says that other valid answers count too."""
        return any(_OTHERS_COUNT.search(line.text) for line in self.lines)

    @property
    def unread(self) -> tuple[str, ...]:
        return tuple(line.text for line in self.lines if any(p.part == "unread" for p in line.pieces))
