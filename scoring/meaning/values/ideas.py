"""What a key idea's own fields, and the other ideas of its scheme, say about its values."""

import re
from collections import Counter
from functools import lru_cache

from msgspec.structs import replace

from scoring.meaning.values.asked import Asked
from scoring.meaning.values.mentions import Value
from scoring.meaning.values.numbers import NumberKey
from scoring.meaning.values.plain import plain
from scoring.meaning.values.reading import read_alternatives
from scoring.meaning.values.units import read_unit
from scoring.meaning.values.worded import Part, read_parts
from scoring.patterns.scheme import Idea, Scheme, ValueKind

_NUMERIC = frozenset({"number", "list", "expression"})


def answers_allowed(question: str, idea: Idea, kind: ValueKind, scheme: Scheme) -> int:
    """How many values of a kind a response may give without guessing: one for each idea that can count."""
    counts: Counter[str] = Counter()
    for other in scheme.ideas:
        values, parts = _values_of(question, other)
        kinds = {value.kind for value in values} | {part.value.kind for part in parts}
        alike = (
            kind in kinds
            or (kind in _NUMERIC and kinds & _NUMERIC)
            or (kinds and other.group == idea.group != "")
        )
        if alike and (other.id == idea.id or not other.misconception):
            counts[other.group] += 1
    for group in scheme.groups:
        if counts[group.id]:
            least = min(other.points for other in scheme.ideas if other.group == group.id) or 1
            counts[group.id] = min(counts[group.id], max(int(group.cap // least), 1))
    return max(counts.total(), 1)


def labels_of(question: str, scheme: Scheme) -> frozenset[str]:
    """What the scheme's numbers are called, as "area" is in "area = 24"."""
    values = (value for idea in scheme.ideas for value in _values_of(question, idea)[0])
    return frozenset(value.label for value in values if isinstance(value, NumberKey)) - {""}


def with_modifiers(idea: Idea) -> Idea:
    """An accepted "± 0.2" is the key's tolerance, and "45 g" beside the key "45" gives its optional unit."""
    tolerances = tuple(
        text
        for text in idea.accepted
        if re.match(r"(?:±|\+/?-) ?[\d.]", text) and re.search(r"\d", idea.text)
    )
    accepted = tuple(text for text in idea.accepted if text not in tolerances)
    units = (text for text in accepted if text.startswith(f"{idea.text} ") and idea.text[-1:].isdigit())
    if full := next((text for text in units if read_unit(plain(text[len(idea.text) :]).text)), ""):
        return replace(idea, text=full, accepted=accepted, notes=(*idea.notes, *tolerances, "Unit optional"))
    return replace(idea, accepted=accepted, notes=idea.notes + tolerances)


def asked_of(question: str, idea: Idea) -> Asked:
    return Asked(question, "\n".join(idea.notes), idea.value)


def for_accepted(asked: Asked) -> Asked:
    """An accepted answer may be of another kind than the one that a teacher set for the idea."""
    return Asked(asked.question, f"{asked.notes}\nAccept", replace(asked.setting, kind=""))


@lru_cache(maxsize=1_000)
def _values_of(question: str, idea: Idea) -> tuple[list[Value], list[Part]]:
    asked, text = asked_of(question, idea), plain(idea.text).text
    values = read_alternatives(text, asked)
    return values, [] if values else read_parts(text, asked)
