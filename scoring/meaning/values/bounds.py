"""A number with a word that is part of the answer: "more than 7", "5 N to the left"."""

import re
from typing import ClassVar

from msgspec.structs import replace

from scoring.meaning.values.asked import Asked
from scoring.meaning.values.mentions import Mention
from scoring.meaning.values.number_keys import read_number
from scoring.meaning.values.numbers import NumberKey
from scoring.patterns.scheme import ValueKind

_BOUNDS = {
    "≥": r"≥|at least|(?:no|not) (?:less|fewer) than",
    "≤": r"≤|at most|(?:no|not) more than|up to",
    ">": r">|(?:greater|more|higher|bigger|larger) than|above|over",
    "<": r"<|(?:less|fewer|lower|smaller) than|below|under",
}
_BOUND = re.compile(rf"(?i)(?:{'|'.join(f'({words})' for words in _BOUNDS.values())}) ?(?=[-$£€]?\w)")
_DIRECTION = re.compile(
    r"(?i)\b(?:(?:to the|towards?(?: the)?|due) )?((?:north|south)[- ]?"
    r"(?:east|west)|north|south|east|west|left|right|"
    r"up|down|forward|backward|clockwise|(?:anti|counter)-?clockwise)(?:wards?|s)?\b"
)


class Bound:
    kind: ValueKind = "number"
    missing: ClassVar[str] = "It gives no limit."

    def __init__(self, number: NumberKey, sign: int) -> None:
        self._number, self._sign = number, sign

    def mentions(self, text: str) -> list[Mention]:
        bounds = {match.end(): match for match in _BOUND.finditer(text)}
        found = []
        for mention in self._number.mentions(_BOUND.sub(lambda match: " " * len(match[0]), text)):
            bound = bounds.get(mention.start)
            if not bound:
                # A number on the right side of the limit may be what the teacher had in mind.
                found.append(replace(mention, fit="wrong", reason=self.missing, sure=mention.fit == "right"))
                continue
            mention = replace(mention, start=bound.start(), value=(bound.lastindex, mention.value))
            wrong = replace(mention, fit="wrong", reason="This is not the right limit.", sure=True)
            found.append(mention if bound.lastindex == self._sign else wrong)
        return found


class DirectedNumberKey:
    kind: ValueKind = "number"
    missing: ClassVar[str] = NumberKey.missing

    def __init__(self, number: NumberKey, direction: str) -> None:
        self.number, self._direction = number, direction

    def mentions(self, text: str) -> list[Mention]:
        said = frozenset(map(_direction, _DIRECTION.finditer(text)))
        found = [replace(mention, value=(mention.value, said)) for mention in self.number.mentions(text)]
        if said == {self._direction}:
            return found
        reason = "The direction is not right." if said else "The direction is missing."
        return [
            replace(m, fit="wrong" if said else "near", reason=reason) if m.fit == "right" else m
            for m in found
        ]


def read_qualified(key: str, asked: Asked) -> Bound | DirectedNumberKey | None:
    bound = None if asked.wants_reasons else _BOUND.search(key)
    # "x > 4" is an inequality, but "pH > 7" names what the question asks about.
    named = (
        bound
        and len(key[: bound.start()].strip()) != 1
        and not asked.new_words(key[: bound.start()].replace("pH", ""))
    )
    if bound and named and not re.search(r"[\d=]", key[: bound.start()]):
        number = read_number(key[bound.end() :], asked)
        return Bound(number, bound.lastindex or 0) if number and not number.key.start else None
    direction = _DIRECTION.search(key)
    if direction and (number := read_number(_DIRECTION.sub("", key, 1).strip(" ,()"), asked)) and number.unit:
        return DirectedNumberKey(number, _direction(direction))
    return None


def _direction(match: re.Match[str]) -> str:
    return re.sub(r"[- ]", "", match[1].lower()).replace("counter", "anti")
