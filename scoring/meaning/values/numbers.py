"""A number or a quantity, with its tolerance or range."""

import re
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from msgspec.structs import replace

from scoring.meaning.values.amounts import Amount, amounts, in_unit
from scoring.meaning.values.asked import Asked, content
from scoring.meaning.values.dates import DATE
from scoring.meaning.values.mentions import Fit, Mention
from scoring.meaning.values.numerals import Numeral, figures, roman_numerals
from scoring.meaning.values.plain import plain
from scoring.meaning.values.precision import (
    TOLERANCE,
    Form,
    approximates,
    noted_tolerance,
    rounds_to,
    tolerance,
)
from scoring.meaning.values.units import DEGREE, PERCENT, TEMPERATURES, Unit, as_meant, read_unit, unit_at
from scoring.patterns.scheme import ValueKind

WRONG_NUMBER = "This is not the right number."
WRONG_UNIT = "The unit is not right."
REPEATS = "It repeats the question."

_RANGE_WORDS = re.compile(
    r"(?i)\b(?:accept|allow|any(?:thing|where)?|answers?|values?|numbers?|range|inclusive)\b"
)
_UNIT_REQUIRED = (
    r"\b(?:with|includ\w+|give|state|show|and|use|need|needs|requires?|have|forget)\b(?: \w+){0,3} units?\b"
    r"|\bunits? (?:\w+ )?(?:required|needed|essential|necessary|must)"
    r"|\b(?:no|without|missing)(?: \w+)? units?\b"
)
_UNIT_OPTIONAL = (
    r"\bunits? (?:\w+ )?(?:not (?:\w+ )?(?:required|needed|necessary"
    r"|essential)|optional)|ignore (?:\w+ )?units?"
    r"|no units? (?:\w+ )?(?:needed|required)|(?:or|accept|allow|condone) (?:without|missing)(?: \w+)? units?"
)
_ASKS_UNIT = re.compile(r"(?i)\bhow many(?: more| fewer)?(?= )|\b(?:in|into|to|nearest)(?= [^\d])")
_BOUNDED = re.compile(
    r"(?:[<>≤≥±]|\b(?:(?:more|less|greater|fewer) than|at (?:least|most)|over|under|before|after)) ?$", re.I
)
_COMPARES = r"\b(?:than|least|most|over|under|before|after|how long)\b"
_LARGER = r"\b(?:larg|great|bigg|high|long|heavi)e(?:r|st)\b|\bmore\b"
_LABEL = re.compile(r"(?:^|(?<=[ ,;(]))(?P<label>[^\W\d]\w*(?:\(\w+\))?) ?(?:[=≈:]|is |equals ) ?$")
_NONE = re.compile(r"\b(?:none|nothing|nil|no(?= [a-z]))\b", re.IGNORECASE)
_UNSOLVED = re.compile(r"(?:\d[a-z]|\b[a-z] ?[-+×*/^] ?\d+|\d ?[-+×*/] ?[a-z]) ?= ?$")
_GOES_ON = re.compile(r"\)? ?(?:[=≈→]|equals|makes|gives|(?:simplifies|rounds|reduces) to) ?$")


class Number:
    kind: ValueKind = "number"
    missing: ClassVar[str] = "It gives no number as its answer."

    def __init__(self, key: Amount, asked: Asked, *, label: str = "", top: Fraction | None = None) -> None:
        """With `top`, the key is the range from its own value up to that."""
        self.asked, self.label = asked, label
        self._asked_unit = _asked_unit(asked, key.unit)
        self.unit = (
            _temperature(read_unit(plain(asked.setting.unit).text) or key.unit, asked) or self._asked_unit
        )
        self.key = replace(key, unit=self.unit)
        self._form = Form(self.key, asked)
        value = key.value or Fraction(0)
        given = tolerance(plain(asked.setting.tolerance).text, self.key)
        self.low, self.high = sorted((value, value if top is None else top))
        if given is not None:
            self.low, self.high = (self.low + self.high) / 2 - given, (self.low + self.high) / 2 + given
        elif top is None and (noted := noted_tolerance(asked, self.key)):
            self.low, self.high = value - noted, value + noted
        self._strict = given is not None or self.low < self.high or self._form.exact
        self.unit_required = bool(self.unit) and _requires_unit(asked, key.unit)
        self.others: frozenset[str] = frozenset()
        """The labels of the item's other values."""

    def mentions(self, text: str) -> list[Mention]:
        found = self._amounts(text)
        kept: list[tuple[Amount, Mention]] = []
        for amount, after in zip(found, [*found[1:], None], strict=False):
            before = text[max(amount.start - 30, 0) : amount.start]
            if amount.operand or _UNSOLVED.search(before) or self._is_anothers(before):
                continue
            mention = self.compare(amount, text[amount.start : amount.end])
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
            kept.append((amount, replace(mention, aside=mention.aside or self._is_aside(text, amount))))
        return self._related(text, kept)

    def _amounts(self, text: str) -> list[Amount]:
        """With Roman numerals and "none", and without the day of a date."""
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
        if not found and (none := _NONE.search(text)) and not self.asked.new_words(text[none.end() :]):
            return [Amount(*none.span(), Numeral(*none.span(), Fraction(0), "words"))]
        if len(found) == 2 and (sign := text[found[0].end : found[1].start].strip()) in ("<", ">"):
            # In "0.7 > 0.65", the answer is the side that the question asks for.
            return [found[(sign == ">") != bool(self.asked.says(_LARGER))]]
        return sorted(found, key=lambda amount: amount.start)

    def compare(self, amount: Amount, written: str) -> Mention:
        unit = as_meant(amount.unit, self.unit)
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
        if bare and (self.unit_required or (self.unit == PERCENT and not self.asked.says("percent|%"))):
            return "near", "The unit is missing."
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
        if exact and amount.value and figures(amount.numeral) >= 3 and not _is_metric(self.low / exact):
            return rounds_to(exact, amount.numeral, amount.value)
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
        """Where some measure or count what was asked for, the others are no answers."""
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


def read_number(key: str, asked: Asked) -> Number | None:
    """From "x = -7", "9.8 ± 0.1 m/s2", "between 3 and 4 cm", "5 × 3 = 15" or "It sank in 1912"."""
    if bracketed := re.fullmatch(r"(.*\d) ?\(([^()]+)\)", key):
        if read_unit(bracketed[2]):
            asked = Asked(asked.question, f"{asked.notes}\nunit optional", asked.setting)
        key = f"{bracketed[1]} {bracketed[2]}" if not re.fullmatch(r"\d+", bracketed[2]) else key
    found = amounts(key)
    if not found and (asked.says("roman") or re.fullmatch("[IVX]{2,}", key)) and not asked.says("chromosome"):
        found = [Amount(n.start, n.end, n) for n in roman_numerals(key) if n.end - n.start == len(key)]
    if len(found) > 1 and found[-2].operand and re.search(r"= ?$", key[: found[-1].start]):
        key = key[found[-1].start :]
        found = amounts(key)
    if not 1 <= len(found) <= 2 or any(amount.value is None for amount in found):
        return None
    first, last = found[0], found[-1]
    before, between, after = key[: first.start], key[first.end : last.start].strip(" (,"), key[last.end :]
    label, top = label_in(before), None
    if len(found) == 2:
        if re.fullmatch(rf"(?i)(?:accept |allow )?(?:{TOLERANCE})", between):
            first = replace(first, unit=first.unit or (last.unit if last.unit != PERCENT else ()))
            asked = Asked(asked.question, f"± {key[last.start : last.end]}\n{asked.notes}", asked.setting)
        elif _is_range(before, between, first, last, asked):
            first = replace(first, unit=first.unit or last.unit)
            top = in_unit(last, first.unit) if last.unit else last.value
            before = _RANGE_WORDS.sub("", before)
        else:
            return None
    elif first.operand:
        return None
    before = (
        before[: match.start()] if label and (match := _LABEL.search(before)) and "=" in match[0] else before
    )
    after = re.sub(r"^ (?:square |sq\.? |cubic )?units?(?:\^?[23]| squared| cubed)?", "", after)
    frame = f"{before} {_RANGE_WORDS.sub('', after)}"
    if re.search(r"[-+×*/^<>≤≥=±√\\\[\]{}\d_#]|\b(?:not?|than|least|most|over|under)\b", frame):
        return None
    if not _is_frame(before, _RANGE_WORDS.sub("", after), asked):
        return None
    return Number(first, asked, label=label, top=top)


def label_in(before: str) -> str:
    """What a number is said to be, as in "x = " or "the area is "."""
    match = _LABEL.search(before)
    label = match["label"].lower() if match else ""
    return label if len(label) == 1 or content(label) else ""


def _is_range(before: str, between: str, first: Amount, last: Amount, asked: Asked) -> bool:
    if between == "and":
        return "between" in before.lower()
    rising = (first.value or 0) < (last.value or 0) or bool(_RANGE_WORDS.search(before))
    return between in ("to", "-", "...", "..") and rising and not asked.says(r"\bratio|\bodds|\bscore")


def _is_frame(before: str, after: str, asked: Asked) -> bool:
    """Whether the words around a number add nothing to the question, but for the name of what is counted."""
    if not content(before + " " + after):
        return True
    new = asked.new_words(before + " " + after)
    if asked.setting.kind == "number":
        return True
    if asked.wants_reasons or not asked.says(
        r"\b(?:how|what|when|which|calculate|find|work out|give|state|solve)\b"
    ):
        return False
    if content(after) and not asked.says(r"\b(?:how|when|calculate|work out|solve)\b|what (?:is|was) the"):
        return False
    counts = asked.says(r"how (?:many|much|old|long|far)") and not re.search(
        r"\b(?:north|south|east|west|left|right|up|down)", after
    )
    return not new or bool(counts and len(new) == 1 and not asked.new_words(before))


def _is_metric(factor: Fraction) -> bool:
    return bool(re.fullmatch(r"10*|1/10+", str(factor)))


def _asked_unit(asked: Asked, own: Unit) -> Unit:
    """The unit that the question tells the student to use."""
    if own in ((), PERCENT) and asked.says(
        r"what percent|(?:as|to) a percent|(?:find|calculate|is) the percent"
    ):
        return PERCENT
    for cue in reversed(list(_ASKS_UNIT.finditer(asked.question))):
        unit, end = unit_at(asked.question, cue.end())
        named = asked.question[cue.end() : end].strip()
        counts = cue[0].lower().startswith("how")
        ends = re.compile(r"\s*(?:$|[.,?;:)]|to\b|of\b)").match(asked.question, end)
        if unit and (counts or ends) and (unit == own or (not own and (len(named) > 1 or named in "mgs"))):
            return unit
    return ()


def _temperature(unit: Unit, asked: Asked) -> Unit:
    """A key's "20 C" is a temperature unless the question is about charge, and so may "20 degrees" be."""
    if unit in ((("coulomb", 1),), (("farad", 1),)) and not asked.says(r"charge|coulomb|capacit"):
        return as_meant(unit, TEMPERATURES[0])
    if (
        unit == DEGREE
        and asked.says(r"temperature|boil|freez|melt|celsius|fahrenheit")
        and not asked.says("angle")
    ):
        return TEMPERATURES[1 if asked.says(r"fahrenheit|°F") and not asked.says("celsius|°C") else 0]
    return unit


def _requires_unit(asked: Asked, own: Unit) -> bool:
    if asked.setting.unit_required is not None:
        return asked.setting.unit_required
    return bool(own and asked.says(_UNIT_REQUIRED) and not asked.says(_UNIT_OPTIONAL))
