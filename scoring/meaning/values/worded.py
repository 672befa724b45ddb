"""Values within an idea that is put in words. A wrong one spoils it, and a right one leaves it to the words.

Prose is full of numbers that are no answer, so another is wrong only where it stands in the key's place.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from scoring.meaning.values.amounts import Amount, amounts
from scoring.meaning.values.asked import Asked, content
from scoring.meaning.values.chemistry import named_substances, written_formulas
from scoring.meaning.values.mathematics import ORDER, read_mathematics
from scoring.meaning.values.mentions import Mention, Value, compared, is_denied
from scoring.meaning.values.numbers import NumberKey
from scoring.meaning.values.numerals import roman_numerals
from scoring.patterns.scheme import ValueKind
from scoring.text.stopwords import AUXILIARIES

# An idea of this many content words or fewer is a name, such as "Henry VIII" or "type 2 diabetes".
_NAME_WORDS = 3
# With more words of its own, a sentence is about something else. Tuned on ASAP's training set.
_NEW_WORDS = 2
_MOST_NUMBERS = 30
_EXAMPLE = re.compile(
    r"(?i)\b(?:e\.g|for example|such as|at least|at most|than|up to|or|between|about|around)\b"
)
_RELATION = re.compile(
    r"(?<![\w(])(?:[A-Za-z]|\d\w*) ?[=<>≤≥] ?-?(?:\d+(?:\.\d+)?|\w{1,3}\b)(?: ?[-+×*/^] ?\w{1,3}\b)*"
)
_SENTENCE = re.compile(r"(?:[^.!?;\n]|\.(?=\d))+")


class Part(Struct, frozen=True):
    """A value of a worded idea, as the key writes it."""

    written: str
    value: "_Placed | _Named | _Written"

    @property
    def number(self) -> NumberKey | None:
        return self.value.number if isinstance(self.value, _Placed) else None


class _Placed:
    """A number, known by its unit or by the words beside it."""

    kind: ValueKind = "number"

    def __init__(self, key: str, amount: Amount, others: list[Amount], asked: Asked) -> None:
        self.number = NumberKey(amount, Asked("Which?", asked.notes, asked.setting))
        self._words = set(content(key[: amount.start] + " " + key[amount.end :]))
        self._is_name = _is_name(key) and not others
        self._before, self._after = _neighbours(key, amount)
        self._others = {word for other in others for word in _neighbours(key, other)[1]}
        """What the idea's other numbers count."""
        self._known = {(a.value, a.unit) for a in [*others, *amounts(asked.question)]}
        self._ordinal = amount.numeral.form in ("ordinal", "roman") or (
            self._is_name and bool(self._before) and not amount.unit
        )
        self._loose = bool(_EXAMPLE.search(key[max(amount.start - 16, 0) : amount.end + 4]))
        self._asked = asked

    def mentions(self, text: str) -> list[Mention]:
        found = []
        for amount in _amounts(text, self._ordinal)[:_MOST_NUMBERS]:
            mention = self.number.compare(amount, "")
            if (amount.numeral.form == "ordinal" and not self._ordinal) or (
                mention.fit != "right" and text[amount.start : amount.end] == "half"
            ):
                continue
            counts = _neighbours(text, amount)[1]
            if counts & (self._others - self._after) and not counts & self._after:
                continue
            if mention.fit != "right" and self._others and counts & (self._after - self._others):
                found.append(mention)
            elif mention.fit == "right":
                if amount.unit or not self.number.unit or self._in_place(text, amount):
                    found.append(mention)
            elif not (self._loose or amount.operand or self._is_known(amount)) and self._in_place(
                text, amount
            ):
                found.append(mention)
        return found

    def _is_known(self, amount: Amount) -> bool:
        return (amount.value, amount.unit) in self._known and not self._is_name

    def _in_place(self, text: str, amount: Amount) -> bool:
        sentence = next((s[0] for s in _SENTENCE.finditer(text) if s.end() > amount.start), text)
        written = text[amount.start : amount.end]
        words = set(content(sentence.replace(written, " ")))
        new = words - self._words - self._asked.roots
        alike = self.number.measures(amount) or amount.value == self.number.key.value
        if re.compile(r"(?:^|(?<=[.\n] )|(?<=\n))\d[.):] \w").match(text, amount.start):
            return False  # It numbers a step.
        if not words:
            return alike and written.lower() != "one" and len(text.split()) <= _NAME_WORDS
        before, after = _neighbours(text, amount)
        beside = after & self._after or (before & self._before and not (after and self._after))
        if (
            (self.number.unit and amount.unit)
            or amount.numeral.form == "ordinal"
            or not (after or self._after)
        ):
            beside = beside or not new
        shared = len(words & self._words)
        return (
            bool(alike and beside) and 3 * shared >= len(self._words) and len(new) <= min(shared, _NEW_WORDS)
        )


class _Named:
    """A substance, by name or by formula. Only another formula is wrong."""

    kind: ValueKind = "formula"

    def __init__(self, formula: str, key: str, asked: Asked) -> None:
        self._formula = formula
        both = f"{key} {asked.question}"
        self._known = {found for _, found in (*written_formulas(both), *named_substances(both))}
        self._words = set(content(key))
        self._by_name = formula in (found for _, found in named_substances(key))
        self._only_by_name = self._by_name and not any(written_formulas(key))

    def mentions(self, text: str) -> list[Mention]:
        found = [*written_formulas(text), *(() if self._by_name else named_substances(text))]
        if not found:
            return []
        if self._only_by_name and any(formula == self._formula for _, formula in named_substances(text)):
            return []  # It has the key's own word, so other formulas are about something else.
        close = 2 * len(self._words.intersection(content(text))) >= len(self._words)
        return [
            compared(
                match.start(),
                match.end(),
                formula,
                "" if formula == self._formula else "This is another substance.",
            )
            for match, formula in found
            if formula == self._formula or (close and formula not in self._known and not match[0].islower())
        ]


class _Written:
    """An order of growth or a short relation. Only another about the same thing is wrong."""

    kind: ValueKind = "expression"

    def __init__(self, written: str, value: Value, key: str, pattern: re.Pattern[str]) -> None:
        self._value, self._pattern, self._subject = value, pattern, written[0].lower()
        self._known = {match[0].replace(" ", "") for match in pattern.finditer(key) if match[0] != written}

    def mentions(self, text: str) -> list[Mention]:
        return [
            Mention(*match.span(), mention.fit, mention.value, mention.reason)
            for match in list(self._pattern.finditer(text))[:10]
            for mention in self._value.mentions(match[0])[-1:]
            if mention.fit == "right"
            or (
                mention.fit == "wrong"
                and match[0][0].lower() == self._subject
                and match[0].replace(" ", "") not in self._known
            )
        ]


def read_parts(key: str, asked: Asked) -> list[Part]:
    parts, taken = [], list[range]()
    for pattern in (ORDER, _RELATION):
        for match in pattern.finditer(key):
            algebraic = pattern is ORDER or re.search(r"[<>≤≥]|[a-z].*=.*[a-z]", match[0])
            if algebraic and (value := read_mathematics(match[0], Asked(""))):
                parts.append(Part(match[0], _Written(match[0], value, key, pattern)))
                taken.append(range(*match.span()))
    for match, formula in [*written_formulas(key), *named_substances(key)]:
        if not formula.isalpha() or not match[0].islower():
            parts.append(Part(match[0], _Named(formula, key, asked)))
    found = [a for a in _amounts(key, romans=True) if not any(a.start in span for span in taken)]
    for amount in _answers(key, found, asked):
        others = [other for other in found if other is not amount]
        parts.append(Part(key[amount.start : amount.end], _Placed(key, amount, others, asked)))
    return parts


def check_part(part: Part, text: str) -> list[Mention]:
    """The mentions that meet it, or else those that spoil it."""
    found = [mention for mention in part.value.mentions(text) if not is_denied(text, mention)]
    right = [mention for mention in found if mention.fit == "right"]
    wrong = [mention for mention in found if mention.fit != "right"]
    guessed = any(
        re.fullmatch(r",? or ", text[min(a.end, b.end) : max(a.start, b.start)])
        for a in right[:5]
        for b in wrong
    )
    return wrong if guessed or not right else right


def _answers(key: str, found: list[Amount], asked: Asked) -> Iterator[Amount]:
    """A key's numbers, without the pronoun "one", steps of working, labels and the question's own."""
    given = {(amount.value, amount.unit) for amount in amounts(asked.question)}
    is_name = _is_name(key) and len(found) == 1
    for amount in found:
        written = key[amount.start : amount.end].lower()
        if amount.value is None or amount.operand or written == "one":
            continue
        if not is_name and ((amount.value, amount.unit) in given or amount.numeral.form == "ordinal"):
            continue
        last = re.search(r"([A-Za-z]+)(?: \d+,?)*(?: and)? $", key[: amount.start])
        labels = last and content(last[1]) and not amount.unit and not _neighbours(key, amount)[1]
        numbers_a_step = re.match(r"\d+[.:)] ", key) and not amount.start
        if not numbers_a_step and (is_name or not labels):
            yield amount


def _is_name(key: str) -> bool:
    return len(key.split()) <= _NAME_WORDS + 1 and AUXILIARIES.isdisjoint(key.lower().split())


@lru_cache(maxsize=16)  # Each part of each idea asks about the same response.
def _amounts(text: str, romans: bool) -> list[Amount]:
    """A Roman numeral counts only after a name: "Henry V", "World War I", "iron(III)"."""
    found = amounts(text)
    for numeral in roman_numerals(text) if romans else ():
        written, before = text[numeral.start : numeral.end], text[max(numeral.start - 20, 0) : numeral.start]
        named = re.search(r"[A-Za-z]{3}(?: the)?(?: | ?\()$", before) and re.fullmatch("(?i)[IVX]+", written)
        sure = len(written) > 1 or (
            (
                re.search(r"\b(?:[A-Z]\w+|type|war|phase) $", before)
                or (numeral.end == len(text) and written != "x")
            )
            and written != "X"
        )
        if (
            named
            and sure
            and not (written in "Ii" and re.match(r" [a-z]|'", text[numeral.end :]) and len(text.split()) > 4)
        ):
            found.append(Amount(numeral.start, numeral.end, numeral))
    return found


def _neighbours(text: str, amount: Amount) -> tuple[set[str], set[str]]:
    """The content word before it, and those of the noun phrase that it begins."""
    before = re.split(r"[.,;:]", text[max(amount.start - 40, 0) : amount.start])[-1]
    after = re.compile(r"(?:[- ][A-Za-z]+){0,3}").match(text, amount.end)
    words = re.split(r"[- ]", after[0])[1:] if after else []
    phrase = words[: next((at for at, word in enumerate(words) if not content(word)), len(words))]
    return set(content(before)[-1:]), set(content(" ".join(phrase)))
