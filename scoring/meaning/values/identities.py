"""Which responses give equal values."""

from collections.abc import Hashable, Sequence

from msgspec import Struct

from scoring.meaning.values.gate import value_key
from scoring.meaning.values.units import PERCENT
from scoring.patterns.scheme import Graph, Idea, Scheme

_LONGEST_VALUE = 60


class Identities(Struct, frozen=True):
    each: list[Hashable]
    """For each response, something that is equal where the values are. None if it gives no value."""
    whole: bool
    """Whether the values are the whole answer."""


def identities(question: str, scheme: Scheme, texts: Sequence[str]) -> Identities:
    """With no rubric, a response that is a value is its own key."""
    ideas = [idea for idea in scheme.ideas if idea.source != "responses" and not idea.criterion]
    keys = [key for idea in ideas if (key := value_key(question, idea, scheme))]
    if not ideas:
        own = {text: _own_value(question, text) for text in set(texts)}
        return Identities([own[text] for text in texts], whole=True)
    found = {text: tuple(key.identity(text) for key in keys) for text in set(texts)}
    whole = len(keys) == len(ideas) and all(key.is_value for key in keys)
    return Identities([found[text] if any(found[text]) else None for text in texts], whole)


def _own_value(question: str, typed: str) -> Hashable:
    key = (
        value_key(question, Idea(id="", text=typed, graph=Graph())) if len(typed) <= _LONGEST_VALUE else None
    )
    if not key or not key.only_values:
        return None
    if len(key.values) == len(key.numbers) == 1:
        number = key.numbers[0]
        is_share = number.unit == PERCENT
        return (
            number.low / (100 if is_share else 1),
            number.high - number.low,
            () if is_share else number.unit,
        )
    return key.values[0].kind, key.identity(typed) or typed
