"""Values in the workbench: what they decide, how they read to a teacher, and what she may set for them."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from scoring.arrays import Booleans
from scoring.errors import InputError
from scoring.meaning.findings import Finding
from scoring.meaning.values.amounts import amounts
from scoring.meaning.values.chemistry import Substance
from scoring.meaning.values.gate import value_key
from scoring.meaning.values.numbers import NumberKey
from scoring.meaning.values.plain import plain
from scoring.meaning.values.precision import tolerance
from scoring.meaning.values.units import read_unit, unit_symbol
from scoring.patterns.corpus import Corpus
from scoring.patterns.matching import Matcher
from scoring.patterns.reading import Reader, Readings
from scoring.patterns.scheme import Idea, Scheme
from scoring.text.tokens import Span

if TYPE_CHECKING:
    from scoring.meaning.values.key import ValueKey

_KEPT_KEYS = 64

VALUE_KINDS: dict[str, str] = {
    "number": "a number, quantity or date",
    "expression": "an expression or equation",
    "formula": "a chemical formula or equation",
    "symbol": "a letter or symbol",
    "yes or no": "yes or no",
    "list": "a list",
    "code": "code",
}


class ValueJudge:
    """For some texts and one question. An edit judges again only the values that it changes."""

    def __init__(self, question: str, texts: Sequence[str]) -> None:
        self.question = question
        self._by_row = lru_cache(_KEPT_KEYS)(partial(_judged, texts))

    def findings(self, scheme: Scheme) -> dict[tuple[int, str], Finding]:
        """By a text's row and an idea's id."""
        keys = filter(None, (value_key(self.question, idea, scheme) for idea in scheme.ideas))
        return {(row, each.idea): each for key in keys for row, each in self._by_row(key).items()}


def _judged(texts: Sequence[str], key: "ValueKey") -> dict[int, Finding]:
    return {row: finding for row, text in enumerate(texts) if (finding := key.judge(text))}


class ValueReadings(Readings):
    """Readings in which a value's verdict stands over the patterns', as it does when responses are scored."""

    def __init__(self, values: ValueJudge, reader: Reader, corpus: Corpus) -> None:
        super().__init__(reader, Matcher(corpus, reader.literals))
        self._values = values

    @cached_property
    def found(self) -> Booleans:
        found, columns = super().found.copy(), list(self.reader.finders)
        for (row, idea), finding in self._findings.items():
            found[row, columns.index(idea)] = finding.verdict == "stated"
        return found

    def idea_spans(self, row: int, idea: Idea) -> tuple[Span, ...]:
        if finding := self._findings.get((row, idea.id)):
            return finding.spans if finding.verdict == "stated" else ()
        return super().idea_spans(row, idea)

    @cached_property
    def _findings(self) -> dict[tuple[int, str], Finding]:
        return self._values.findings(self.scheme)


def describe_values(question: str, idea: Idea) -> list[str]:
    """How each of its values is compared. Empty if it has none."""
    key = value_key(question, idea)
    if not key:
        return []
    lines = [
        f"a number: {_limits(value)}" if isinstance(value, NumberKey) else VALUE_KINDS[value.kind]
        for value in key.values
        if not isinstance(value, Substance)
    ]
    if key.lead:
        lines.append(f"words that open with {VALUE_KINDS[key.lead.kind]}")
    # A substance's name is still compared as words. Its formula merely does as well.
    for part in (part for part in key.parts if part.value.kind != "formula" or not part.written.islower()):
        limits = f" ({_limits(part.number)})" if part.number else ""
        lines.append(f"words that hold the value “{part.written}”{limits}")
    return list(dict.fromkeys(lines))


def is_only_a_value(question: str, idea: Idea) -> bool:
    """Whether its words play no part in finding it."""
    key = value_key(question, idea)
    return bool(key and key.only_values)


def check_value_setting(question: str, idea: Idea) -> None:
    """Raises InputError if the idea's setting could have no effect."""
    setting, key = idea.value, value_key(question, idea)
    if setting.kind and setting.kind != "words" and not (key and (key.is_value or key.lead)):
        raise InputError(
            f"“{idea.text}” cannot be read as {VALUE_KINDS[setting.kind]}. "
            "Change the idea's wording to the value alone, or choose another kind."
        )
    if not (setting.tolerance or setting.unit or setting.unit_required is not None):
        return
    numbers = key.numbers if key else []
    if not numbers:
        raise InputError("Only a number has a tolerance and a unit, and this idea is not compared as one.")
    if setting.unit and not read_unit(plain(setting.unit).text):
        raise InputError(
            f"“{setting.unit}” is not a unit that is known here. Try a symbol such as cm or m/s."
        )
    if setting.unit_required and not any(number.unit for number in numbers):
        raise InputError("Say which unit is required.")
    given = plain(setting.tolerance).text
    if given and (len(amounts(given)) != 1 or tolerance(given, numbers[0].key) is None):
        raise InputError(
            "Give the tolerance as one number, such as 0.2 or 5%, in a unit that fits the answer."
        )


def _limits(number: NumberKey) -> str:
    low, high = _decimal(number.low), _decimal(number.high)
    limits = low if low == high else f"from {low} to {high}"
    if not number.unit:
        return limits
    needed = "required" if number.unit_required else "optional, but a wrong one fails"
    return f"{limits} {unit_symbol(number.unit)}; the unit is {needed}"


def _decimal(value: Fraction) -> str:
    return f"{float(value):.10g}"
