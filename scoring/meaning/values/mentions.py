"""The values that a response mentions, and which of them it gives as its answer."""

import re
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import ClassVar, Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from scoring.meaning.values.asked import Asked, content
from scoring.patterns.scheme import ValueKind

Fit = Literal["right", "near", "wrong", "unreadable"]
"""A near value is equal to the key, but lacks its unit or the form that was asked for."""

SEVERAL = "It gives more than one answer."


class Mention(Struct, frozen=True):
    start: int
    end: int
    fit: Fit
    value: Hashable
    """The same for equal values."""
    reason: str = ""
    sure: bool = True
    aside: bool = False
    """Whether it is the answer only if nothing else is, as with a number copied from the question."""


class Value(Protocol):
    """A key's value. Each kind also has a function that reads one from a key, or gives None."""

    @property
    def kind(self) -> ValueKind: ...

    missing: ClassVar[str]
    """What a student is told who mentions no such value. If it is empty, words may do as well."""

    def mentions(self, text: str) -> list[Mention]:
        """The values of this kind in a plain text, each compared with the key."""


_DENIED = re.compile(
    r"(?:(?<!if )\bnot|n't|\b(?:is|was|are|does|do|did|ca|wo)nt|\bnever|\bcannot|\bneither|\bnor"
    r"|\binstead of|\brather than|\bexcept|\banything but|≠)"
    r"(?: (?:be|an?|the|equals?|to|think|it's|its|it|is|in|at|answer|option))*(?: \w+(?= [A-Z]$))?[ (]*$",
    re.IGNORECASE,
)
_DISOWNED = re.compile(
    r"\)? (?:is|was|would be) ?(?:wrong|incorrect|(?:not|n't) (?:the|right|correct|it))", re.I
)
_COMPARED = re.compile(r"\b(?:than|unlike|compared (?:to|with))(?: \w+){0,2} $", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(?:or|maybe|perhaps|possibly|probably|might|(?:could|may|can) (?:also )?be|actually|wait|i mean|"
    r"if not|otherwise|alternatively)\b|^\W*[?/]\W*$",
    re.IGNORECASE,
)
_SECOND_THOUGHT = re.compile(r"\b(?:maybe|perhaps|possibly|actually|wait)\b", re.IGNORECASE)
_REASONS = re.compile(
    r"\b(?:because|since|cause|cuz|as(?! well| an? )|which|check(?:ing)?|whereas|while)\b", re.I
)
_CONCLUDES = re.compile(r"\b(?:so|therefore|thus|hence|answer|ans)\b|∴", re.IGNORECASE)
_LOOKS_BACK = 40


def answer(text: str, mentions: Sequence[Mention], asked: Asked, allowed: int = 1) -> list[Mention]:
    """The mentions that decide, the first of them giving the verdict. `allowed` values may stand together."""
    denied = [m for m in mentions if is_denied(text, m)]
    held = [m for m in mentions if m not in denied] if denied else list(mentions)
    if not any(m.fit == "right" for m in held) and (right := [m for m in denied if m.fit == "right"]):
        return held or [
            replace(right[0], fit="wrong", value=None, reason="It says only what the answer is not.")
        ]
    held = [m for m in held if not _COMPARED.search(text, max(m.start - _LOOKS_BACK, 0), m.start)] or held
    if len(held) > 1 and (allowed == 1 or held[0].fit == "right") and _opens_reasons(text, held, asked):
        return held[:1]
    for one, other in pairwise(held):
        gap = text[one.end : other.start]
        listed = allowed == 1 and re.fullmatch(r"[ ,;&]*(?:and )?", gap)
        if _rivals(one, other) and (listed or (_HEDGE.search(gap) and len(asked.new_words(gap)) <= 4)):
            return _guesses(held)
    if allowed == 1:
        held = _concluded(text, held)
    held = [m for m in held if not m.aside] or held
    right = [m for m in held if m.fit == "right"]
    wrong = [m for m in held if m.fit in ("wrong", "unreadable")]
    if not right:
        return held[::-1]
    if len({m.value for m in wrong}) < allowed:
        return right
    # Another value is no guess where words of its own say what it is.
    edges = [0, *(edge for m in held for edge in (m.start, m.end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if not all(
        asked.new_words(gaps[at] + " " + gaps[at + 1]) for at, m in enumerate(held) if m.fit == "wrong"
    ):
        return _guesses(held)
    if held[-1].fit == "right" or (held[0].fit == "right" and not content(text[: held[0].start])):
        return [replace(m, sure=False) for m in right]
    return [replace(m, fit="unreadable", reason="It is not clear which value is the answer.") for m in held]


def is_denied(text: str, mention: Mention) -> bool:
    before = _DENIED.search(text, max(mention.start - _LOOKS_BACK, 0), mention.start)
    return bool(before or _DISOWNED.match(text, mention.end))


def compared(start: int, end: int, value: Hashable, fault: str, *, aside: bool = False) -> Mention:
    """A mention that is right unless it has a fault."""
    return Mention(start, end, "wrong" if fault else "right", value, fault, aside=aside)


def _rivals(one: Mention, other: Mention) -> bool:
    return {one.fit, other.fit} in ({"right", "wrong"}, {"right", "unreadable"})


def _guesses(mentions: list[Mention]) -> list[Mention]:
    return [replace(mention, fit="wrong", reason=SEVERAL) for mention in mentions]


def _opens_reasons(text: str, mentions: list[Mention], asked: Asked) -> bool:
    """Whether the first is the answer, and the rest are in its explanation."""
    first, gap = mentions[0], text[mentions[0].end : mentions[1].start]
    explains = _REASONS.match(gap.lstrip(" ,.(")) or (
        asked.wants_reasons and gap[:1] in ",.;" and content(gap)
    )
    return bool(explains) and not asked.new_words(text[: first.start]) and not _SECOND_THOUGHT.search(text)


def _concluded(text: str, mentions: list[Mention]) -> list[Mention]:
    """The mentions after the last "so", and of them those before the "because"."""
    firm = [m for m in mentions if not m.aside] or mentions
    ends = [cue.end() for cue in _CONCLUDES.finditer(text) if firm and cue.end() <= firm[-1].start]
    if ends:
        mentions = [m for m in mentions if m.start >= ends[-1]]
    reasons = _REASONS.search(text, mentions[0].end) if mentions else None
    return [m for m in mentions if m.start < reasons.start()] if reasons else mentions
