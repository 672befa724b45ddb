"""Numbers with their units, and the part that each plays in a line of working."""

import re
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from scoring.meaning.values.asked import content
from scoring.meaning.values.numerals import Numeral, numerals
from scoring.meaning.values.units import PERCENT, Unit, convert, read_unit, unit_at

_ERA = re.compile(r" ?(?:(B\.?C\.?(?:E\.?)?|(?i:below (?:zero|freezing)))|A\.?D\.?|C\.?E\.?)(?!\w)", re.I)
_PARTS = {
    "hour": "minute second", "minute": "second", "day": "hour", "year": "month", "week": "day",
    "foot": "inch",
    "pound": "ounce penny", "meter": "centimeter", "kilometer": "meter", "kilogram": "gram", "dollar": "cent",
    "liter": "milliliter", "centimeter": "millimeter",
}  # fmt: skip
_OPERATOR = r"[-+×*÷/^]|x|plus|minus|times|(?:divided|multiplied) by"
_OPERATES = re.compile(rf"[ )]*(?:{_OPERATOR})[ (]*|\)? ?\((?<! \()", re.IGNORECASE)
_AFTER = re.compile(
    r"[a-z]{1,2}\b|(?!r\d)[a-z]{1,2}[\d^(]|\)?\^|!(?= ?=)| ?[π√]| ?pi\b| ?[-+×*÷/] ?\(?[a-zπ√]\b(?! [a-z])"
)
_SCALED = re.compile(r"(?i)\b(?:twice|double|triple|(?:half|quarter|third) of) $")
_BEFORE = re.compile(
    r"(?:√|\b(?:sqrt|root(?: of)?|sin|cos|tan|log|ln)|(?:\b|\d)[a-zπ] ?[-+×*÷/]|\) ?[-+×*÷/]|\^)[ (]*$"
)
_AND_A_HALF = re.compile(r"\ban? (\w+) and a half$", re.IGNORECASE)
_NOT_COUNTED = re.compile(r"\b(?:the|this|that|no|which|each|any|every|some) $", re.IGNORECASE)


class Amount(Struct, frozen=True):
    start: int
    end: int
    numeral: Numeral
    unit: Unit = ()
    operand: bool = False
    """Whether it is part of a calculation or of an expression."""

    @property
    def value(self) -> Fraction | None:
        return self.numeral.value


def amounts(text: str, *, listed: bool = False) -> list[Amount]:
    if (one := re.fullmatch(r"(?i)(an?) (\w{3,})\.?", text)) and (unit := read_unit(one[2])):
        return [Amount(0, one.end(2), Numeral(0, one.end(1), Fraction(1), "words"), unit)]
    found: list[Amount] = []
    for numeral in numerals(text, listed=listed):
        pronoun = text[numeral.start : numeral.end].lower() == "one"
        if (found and numeral.start < found[-1].end) or (
            pronoun and _NOT_COUNTED.search(text, max(numeral.start - 8, 0), numeral.start)
        ):
            continue
        amount = _with_unit(text, numeral)
        if found and (whole := _joined(text, found[-1], amount)):
            found[-1] = whole
            continue
        gap = text[found[-1].end : amount.start] if found else "?"
        is_dash = gap == " - " and numeral.form == "words"
        if (_OPERATES.fullmatch(gap) and not is_dash) or (not gap and text[amount.start] == "-"):
            found[-1], amount = replace(found[-1], operand=True), replace(amount, operand=True)
        elif (
            _SCALED.search(text, max(amount.start - 12, 0), amount.start)
            or _AFTER.match(text, amount.end)
            or _BEFORE.search(text, max(amount.start - 12, 0), amount.start)
        ):
            amount = replace(amount, operand=True)
        found.append(amount)
    return found


def noun_after(text: str, amount: Amount) -> str:
    """The root of the word that it counts, if one follows."""
    word = re.compile(r" ?([A-Za-z]+)").match(text, amount.end)
    return "".join(content(word[1])) if word else ""


def in_unit(amount: Amount, unit: Unit) -> Fraction | None:
    """Its value in a unit. None if it has no value, or measures something else."""
    if amount.value is None or amount.unit == unit:
        return amount.value
    if {amount.unit, unit} == {PERCENT, ()}:
        return amount.value * 100 if unit else amount.value / 100
    return convert(amount.value, amount.unit, unit) if amount.unit and unit else None


def _with_unit(text: str, numeral: Numeral) -> Amount:
    if numeral.form == "ordinal":
        return Amount(numeral.start, numeral.end, numeral)
    start = numeral.start
    article = re.compile(r" (?:of )?an?(?= )").match(text, numeral.end) if numeral.form == "words" else None
    unit, end = unit_at(text, article.end() if article else numeral.end)
    if not unit or _ERA.match(text, numeral.end):
        unit, end = (), numeral.end
    if text[end : end + 1] == '"' and text.count('"') == 1:
        unit, end = read_unit("inch"), end + 1
    half = _AND_A_HALF.search(text, max(start - 20, 0), numeral.end)
    if half and not unit and (unit := read_unit(half[1])):
        start, numeral = half.start(), replace(numeral, value=Fraction(3, 2))
    if money := re.compile("[$£€]").search(text, max(start - 1, 0), numeral.end):
        named = read_unit(money[0])
        per = tuple(factor for factor in unit if factor[1] < 0)
        unit, start = tuple(sorted(named + per)), min(start, money.start())
    if numeral.value and (era := _ERA.match(text, end)):
        numeral, end = replace(numeral, value=-abs(numeral.value)) if era[1] else numeral, era.end()
    return Amount(start, end, numeral, unit)


def _joined(text: str, larger: Amount, smaller: Amount) -> Amount | None:
    """ "1 hour and 30 minutes" is one amount."""
    gap, written = text[larger.end : smaller.start], text[smaller.start : smaller.end]
    if not smaller.unit and written == "a half":
        smaller = replace(smaller, unit=larger.unit)
    elif not smaller.unit and not gap and larger.unit == read_unit("hour"):
        smaller = replace(smaller, unit=read_unit("minute"))
    is_next = gap in ("", " ", " and ", ", ")
    if not is_next or len(larger.unit) != 1 or len(smaller.unit) != 1 or larger.value is None:
        return None
    if smaller.unit[0][0] not in _PARTS.get(larger.unit[0][0], "").split() and written != "a half":
        return None
    unit = read_unit("£") if smaller.unit[0][0] == "penny" else larger.unit
    part = in_unit(smaller, unit)
    if part is None or not 0 <= part < 1:
        return None
    return Amount(
        larger.start, smaller.end, Numeral(larger.start, smaller.end, larger.value + part, "words"), unit
    )
