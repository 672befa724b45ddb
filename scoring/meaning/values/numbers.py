"""A number or a quantity, with its tolerance or range."""

import re
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from msgspec.structs import replace

from scoring.meaning.values.amounts import Amount, amounts, in_unit, noun_after
from scoring.meaning.values.asked import Asked, content
from scoring.meaning.values.asked_units import asked_unit, meant_unit, requires_unit
from scoring.meaning.values.dates import DATE
from scoring.meaning.values.mentions import Fit, Mention
from scoring.meaning.values.numerals import Numeral, figures, roman_numerals
from scoring.meaning.values.plain import plain
from scoring.meaning.values.precision import (
    RequiredForm,
    approximates,
    noted_tolerance,
    rounds_to,
    tolerance,
)
from scoring.meaning.values.units import CELSIUS, KELVIN, PERCENT, TEMPERATURES, as_meant, read_unit
from scoring.patterns.scheme import ValueKind

WRONG_NUMBER = "This is not the right number."
WRONG_UNIT = "The unit is not right."
REPEATS = "It repeats the question."

_BOUNDED = re.compile(
    r"(?:[<>≤≥±]|\b(?:(?:more|less|greater|fewer) than|at (?:least|most)|over"
    r"|under|before|after|(?<!add )(?<!adds )up to)) ?$",
    re.I,
)
_COMPARES = r"\b(?:than|least|most|over|under|before|after|how long)\b"
_POSITION = r"\b(?:which|place|position|rank|century|day|date|grade|group|period|order|degree)\b"
_KELVIN_PART = Fraction("0.15")  # School keys take 273 for 273.15.
_LARGER = r"\b(?:larg|great|bigg|high|long|heavi)e(?:r|st)\b|\bmore\b"
LABEL = re.compile(r"(?:^|(?<=[ ,;(]))(?P<label>[^\W\d]\w*(?:\(\w+\))?) ?(?:[=≈:]|is |equals |has ) ?$")
_LAST_WORD = re.compile(r" ?[A-Za-z]+\W*$")
_OR_MORE = re.compile(r"\+\W*$| or (?:more|less|fewer|above|below|higher|lower)\b")
_NONE = re.compile(r"\b(?:none|nothing|nil|no(?= [a-z]))\b", re.IGNORECASE)
_UNSOLVED = re.compile(r"(?:\d[a-z]|\b[a-z] ?[-+×*/^] ?\d+|\d ?[-+×*/] ?[a-z]) ?= ?$")
_GOES_ON = re.compile(r"\)? ?(?:[=≈→]|equals|makes|gives|(?:simplifies|rounds|reduces) to) ?$")


class NumberKey:
    kind: ValueKind = "number"
    missing: ClassVar[str] = "It gives no number as its answer."

    def __init__(
        self, key: Amount, asked: Asked, *, label: str = "", top: Fraction | None = None, noun: str = ""
    ) -> None:
        """With `top`, the key is the range from its own value up to that."""
        self.asked, self.label, self._noun = asked, label, noun
        self._asked_unit = asked_unit(asked, key.unit)
        self.unit = (
            meant_unit(read_unit(plain(asked.setting.unit).text) or key.unit, asked) or self._asked_unit
        )
        self.key = replace(key, unit=self.unit)
        self._form = RequiredForm(self.key, asked)
        value = key.value or Fraction(0)
        given = tolerance(plain(asked.setting.tolerance).text, self.key)
        self.low, self.high = sorted((value, value if top is None else top))
        if given is not None:
            self.low, self.high = (self.low + self.high) / 2 - given, (self.low + self.high) / 2 + given
        elif top is None and (noted := noted_tolerance(asked, self.key)):
            self.low, self.high = value - noted, value + noted
        self._strict = given is not None or self.low < self.high or self._form.exact
        self.unit_required = bool(self.unit) and requires_unit(asked, key.unit)
        self.others: frozenset[str] = frozenset()
        """The labels of the item's other values."""

    def mentions(self, text: str) -> list[Mention]:
        text = unadorned(text, self.asked)
        if self.unit in TEMPERATURES:
            text = re.sub(r"(?<=\d)k\b", "K", text)  # Kelvins, and not thousands.
        found = self._amounts(text)
        kept: list[tuple[Amount, Mention]] = []
        for amount, after in zip(found, [*found[1:], None], strict=False):
            before = text[max(amount.start - 30, 0) : amount.start]
            if amount.operand or _UNSOLVED.search(before) or self._is_anothers(before):
                continue
            mention = self.compare(amount, text[amount.start : amount.end])
            noun = "" if amount.unit else noun_after(text, amount)
            if (
                self._noun
                and noun != self._noun
                and noun in self.asked.roots
                and self._noun in self.asked.roots
            ):
                continue  # "11 neutrons" is no answer to "11 protons".
            if (
                self.unit
                and noun
                and mention.fit == "right"
                and _LAST_WORD.match(text, amount.end)
                and noun not in self.asked.roots
            ):
                mention = replace(mention, fit="unreadable", reason="The unit could not be read.")
            if noun == "pair" and noun != self._noun and noun not in self.asked.roots:
                mention = replace(mention, fit="unreadable", reason="It counts pairs.")
            if after and not after.operand and _GOES_ON.match(text[amount.end : after.start]):
                if mention.fit != "right" or self.compare(after, "").fit == "wrong":
                    continue
            elif after and re.match(r"\)? ?=", text[amount.end : after.start]):
                mention = replace(mention, aside=True)
            if (
                _BOUNDED.search(before)
                and not re.search(r"\d ?[<>] ?$", before)
                and not self.asked.says(_COMPARES)
            ):
                mention = replace(mention, fit="wrong", value=before, reason="It gives a limit, not a value.")
            if _OR_MORE.match(text, amount.end):
                mention = replace(mention, fit="wrong", value=None, reason="It gives a limit, not a value.")
            kept.append((amount, replace(mention, aside=mention.aside or self._is_aside(text, amount))))
        if len(kept) > 1 and found[-2].operand and kept[-1][0] is found[-1] and not kept[-1][1].aside:
            # The result of the last calculation is the answer, and the earlier ones led to it.
            kept[:-1] = [(amount, replace(mention, aside=True)) for amount, mention in kept[:-1]]
        return self._related(text, self._about_the_question(text, kept))

    def _about_the_question(
        self, text: str, kept: list[tuple[Amount, Mention]]
    ) -> list[tuple[Amount, Mention]]:
        """In "the mean is 4 and the mode is 5", only what the question names is the answer."""
        labels = [content(label_in(text[max(amount.start - 30, 0) : amount.start])) for amount, _ in kept]
        named = [bool(label) and len(label[0]) > 1 and label[0] in self.asked.roots for label in labels]
        if not any(named):
            return kept
        return [
            pair
            for pair, label, own in zip(kept, labels, named, strict=True)
            if own or not label or len(label[0]) == 1
        ]

    def _amounts(self, text: str) -> list[Amount]:
        """The text's amounts, with Roman numerals and "none", and without the day of a date."""
        days = [range(*date.span("before" if date["before"] else "after")) for date in DATE.finditer(text)]
        found = [a for a in amounts(text) if self.low < 32 or not any(a.start in day for day in days)]
        roman = self.key.numeral.form == "roman"
        if roman or not (found or self.unit or len(text) < 2):
            found += [
                Amount(numeral.start, numeral.end, numeral)
                for numeral in roman_numerals(text)
                if (text[numeral.start : numeral.end].isupper() or (roman and " " not in text))
                and text[numeral.start : numeral.end + 1] != "I "
            ]
        if not found and (none := _NONE.search(text)) and not self.asked.new_words(_NONE.sub("", text)):
            return [Amount(*none.span(), Numeral(*none.span(), Fraction(0), "words"))]
        if len(found) == 2 and (sign := text[found[0].end : found[1].start].strip()) in ("<", ">"):
            # In "0.7 > 0.65", the answer is the side that the question asks for.
            return [found[(sign == ">") != bool(self.asked.says(_LARGER))]]
        return sorted(found, key=lambda amount: amount.start)

    def compare(self, amount: Amount, written: str) -> Mention:
        unit = as_meant(amount.unit, self.unit)
        if {unit, self.unit} == {CELSIUS, KELVIN} and self.asked.says(
            r"temperature (?:change|rise|diff)|change in temp"
        ):
            unit = self.unit  # As a difference, a kelvin is a degree Celsius.
        read = replace(amount, unit=unit)
        value = in_unit(read, self.unit)
        # A bare number has the key's unit. Beside a percentage, 0.5 is tried as 50% first.
        bare = not unit and bool(self.unit) and (value is None or not self._holds(value, read))
        if bare or (not self.unit and unit != PERCENT):
            read, value = replace(read, unit=self.unit), amount.value
        fit, reason = self._fit(read, value, bare, written)
        same = (value, unit if value is None or (not self.unit and unit != PERCENT) else None)
        sure = (
            (not bare or self._asked_unit == self.unit)
            and value is not None
            and self.low <= value <= self.high
        )
        return Mention(
            amount.start, amount.end, fit, same if fit == "wrong" else value, reason, sure or fit != "right"
        )

    def _fit(self, amount: Amount, value: Fraction | None, bare: bool, written: str) -> tuple[Fit, str]:
        if amount.value is None:
            return "unreadable", "The number could not be read."
        if value is None or not self._holds(value, amount):
            right_digits = amount.unit != self.unit and self.low <= amount.value <= self.high
            return "wrong", WRONG_UNIT if value is None or right_digits else WRONG_NUMBER
        if bare and (
            self.unit_required or (self.unit == PERCENT and not self.asked.says("percent|%|efficiency|yield"))
        ):
            return "near", "The unit is missing."
        if not self.unit and re.search(r"\d[abcfjntvw]$", written):
            return "wrong", WRONG_NUMBER  # A variable is likelier than a unit in the wrong case.
        if amount.numeral.form == "ordinal" != self.key.numeral.form and not self.asked.says(_POSITION):
            return "wrong", WRONG_NUMBER
        if self._asked_unit and amount.unit != self._asked_unit != PERCENT:
            return "near", "It is not in the unit that was asked for."
        if fault := self._form.fault(amount):
            return "near", fault
        numeral, key = amount.numeral, self.key.numeral
        rewritten = (numeral.form, numeral.simplest, amount.unit) != (key.form, key.simplest, self.unit)
        if rewritten and self._converts and written and self.asked.shows(written):
            return "near", REPEATS
        return "right", ""

    def _holds(self, value: Fraction, amount: Amount) -> bool:
        if self.low <= value <= self.high:
            return True
        if self._strict:
            return False
        # Between miles and kilometres, or °C and kelvins, a conversion has to be rounded.
        exact = in_unit(self.key, amount.unit) if amount.unit != self.unit else None
        if (
            exact
            and not _is_metric(self.low / exact)
            and figures(self.key.numeral) >= 3
            and rounds_to(value, self.key.numeral, self.low)
        ):
            return True
        if exact and amount.value and figures(amount.numeral) >= 3 and not _is_metric(self.low / exact):
            return rounds_to(exact, amount.numeral, amount.value)
        if (
            self.unit in TEMPERATURES
            and figures(self.key.numeral) >= 3
            and abs(value - self.low) == _KELVIN_PART
        ):
            return True
        return approximates(value, amount.numeral, self.key.numeral)

    @cached_property
    def _converts(self) -> bool:
        """Whether the task is to rewrite a value that the question gives, and not to choose one."""
        key = self.key.numeral
        return not any(a.value == key.value and a.numeral.form == key.form for a in self._given)

    @cached_property
    def _given(self) -> list[Amount]:
        return amounts(self.asked.question)

    def _is_anothers(self, before: str) -> bool:
        label = label_in(before)
        if not label or label == self.label:
            return False
        return label in self.others or (len(label) == len(self.label) == 1 and self.label in "xyzabc")

    def _is_aside(self, text: str, amount: Amount) -> bool:
        written = text[amount.start : amount.end].lower()
        if written in ("one", "first", "second", "half") or re.match(
            r"(?m)^\d[.)] \S", text[amount.start :][:4]
        ):
            return True
        is_result = text[: amount.start].rstrip().endswith("=")
        return not is_result and any((a.value, a.unit) == (amount.value, amount.unit) for a in self._given)

    def _related(self, text: str, kept: list[tuple[Amount, Mention]]) -> list[Mention]:
        """The mentions that measure or count what was asked for, or all of them if none does."""
        counted = self.asked.says(r"how many (\w+)")
        noun = content(counted[1]) if counted else []
        nouns = [content(text[a.end : a.end + 30].partition(",")[0].partition(".")[0])[:1] for a, _ in kept]
        related = [
            mention
            for (amount, mention), counts in zip(kept, nouns, strict=True)
            if (self.measures(amount) or amount.value == self.key.value)
            and (not noun or noun not in nouns or counts in ([], noun) or text[amount.end :][:4] == " or ")
        ]
        return related or [mention for _, mention in kept]

    def measures(self, amount: Amount) -> bool:
        """Whether it could be the same sort of thing as the key."""
        meant = replace(amount, unit=as_meant(amount.unit, self.unit))
        return not (self.unit and amount.unit and amount.value) or in_unit(meant, self.unit) is not None


def unadorned(text: str, asked: Asked) -> str:
    """The text with a charge's "2-" as "-2" and a lens's "x40" as "40", at the same length."""
    if asked.says(r"\bcharge|oxidation"):
        return re.sub(r"\b(\d)([-+])(?!\w)", r"\2\1", text)
    if asked.says("magnif"):
        return re.sub(r"(?<![\w ])[xX×](?=\d)|(?<=[a-z=] )[xX×](?=\d)|(?<=\d)[xX×](?! ?\d)", " ", text)
    return text


def label_in(before: str) -> str:
    """What a number is said to be, as in "x = " or "the area is "."""
    match = LABEL.search(before)
    label = match["label"].lower() if match else ""
    return label if len(label) == 1 or content(label) else ""


def _is_metric(factor: Fraction) -> bool:
    return bool(re.fullmatch(r"10*|1/10+", str(factor)))
