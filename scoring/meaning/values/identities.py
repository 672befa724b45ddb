"""Which responses give equal values."""

from collections.abc import Hashable, Sequence

from msgspec import Struct

from scoring.meaning.values.asked import Asked
from scoring.meaning.values.key import value_key
from scoring.meaning.values.numbers import Number
from scoring.meaning.values.plain import plain
from scoring.meaning.values.reading import read_value
from scoring.meaning.values.units import PERCENT
from scoring.patterns.scheme import Scheme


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
        asked = Asked(question)
        own = {text: _own_value(text, asked) for text in set(texts)}
        return Identities([own[text] for text in texts], whole=True)
    found = {text: tuple(key.identity(text) for key in keys) for text in set(texts)}
    whole = len(keys) == len(ideas) and all(key.is_value for key in keys)
    return Identities([found[text] if any(found[text]) else None for text in texts], whole)


def _own_value(typed: str, asked: Asked) -> Hashable:
    text = plain(typed).text.strip()
    value = read_value(text, asked)
    if not value or not (mentions := value.mentions(text)):
        return None
    unit = value.unit if isinstance(value, Number) else ()
    if isinstance(value, Number) and value.unit == PERCENT:
        return value.kind, (), ("right", value.low / 100)
    return value.kind, unit, (mentions[-1].fit, mentions[-1].value)
