"""How near a number must be to the key, and in what form it must be written."""

import re
from fractions import Fraction

from scoring.meaning.values.amounts import Amount, amounts, in_unit
from scoring.meaning.values.asked import Asked
from scoring.meaning.values.numerals import Numeral, figures
from scoring.meaning.values.units import PERCENT, TEMPERATURES

# A response with more digits than a rounded key is right if it is this near: 9.81 for 9.8, not 2.54 for 2.5.
_MORE_DIGITS = Fraction(1, 400)
TOLERANCE = (
    r"±|\+-|\+ or -|plus or minus|give or take|(?:to )?within|(?:with a )?"
    r"(?:tolerance|margin of error)(?: of| is)?:? ?±?"
)
_COUNT = r"(\d|one|two|three|four|five)[- ]?"
_AS = r"\b(?:as|to|into|in|be) (?:an? |its |the )?(?:(?:simplified|single|proper|common) )?"
_FORMS = {
    "a mixed number": r"mixed (?:number|fraction)",
    "an improper fraction": r"improper fraction|top[- ]heavy",
    "a fraction": rf"{_AS}fraction|fraction form",
    "a decimal": rf"{_AS}decimal(?! p)|decimal (?:form|equivalent)",
    "a percentage": rf"{_AS}percent|what percent",
    "scientific notation": r"standard (?:index )?form|scientific notation",
    "Roman numerals": r"roman numeral",
    "words": r"\b(?:in|into) words\b",
    "digits": r"\b(?:in|as an?|using) (?:figures|digits|numerals?|(?:ordinary )?numbers?)\b",
}
SIMPLEST = r"simplif|simplest|lowest terms|\breduce"
EQUIVALENTS = r"\boe\b|or (?:any )?equivalent|(?:accept|allow|any) (?:any )?(?:equivalent|unsimplified)"


def tolerance(text: str, key: Amount) -> Fraction | None:
    """From "0.2", "5%" or "2 mm", in the key's unit."""
    amount = next(iter(amounts(text)), None)
    if not amount or amount.value is None or key.value is None:
        return None
    if amount.unit == PERCENT != key.unit:
        return abs(key.value * amount.value / 100)
    converts = amount.unit and key.unit and key.unit not in TEMPERATURES
    size = in_unit(amount, key.unit) if converts else amount.value
    return None if size is None else abs(size)


def noted_tolerance(asked: Asked, key: Amount) -> Fraction | None:
    noted = re.search(rf"(?:{TOLERANCE}) ?(?=[\d.$£€])", asked.notes, re.IGNORECASE)
    return tolerance(asked.notes[noted.end() :], key) if noted else None


def rounds_to(exact: Fraction, rounded: Numeral, value: Fraction) -> bool:
    """Whether `rounded`, whose value is `value` in the unit of `exact`, is `exact` to its last digit."""
    step = rounded.step * abs(value / rounded.value) if rounded.value else 0
    return abs(exact - value) * 2 <= step


def recurs(value: Fraction) -> bool:
    return 10**40 % value.denominator != 0 and value.denominator < 10**6


def approximates(value: Fraction, written: Numeral, key: Numeral) -> bool:
    """Whether one of the two is the other, fairly rounded."""
    exact = key.value or Fraction(0)
    if recurs(exact):
        return written.form == "decimal" and figures(written) >= 2 and rounds_to(exact, written, value)
    if key.form not in ("decimal", "scientific") or not rounds_to(value, key, exact):
        return False
    # 0.333 and 1/3 are 1% from a key of 0.33, which was plainly cut from them.
    cut = recurs(value) or re.search(r"\.\d*(?:333|66[67])$", f"{float(value):.10g}")
    return abs(value - exact) <= _MORE_DIGITS * abs(exact) or bool(cut and figures(key) >= 2)


class RequiredForm:
    """The way of writing a number that the question asks for and that the key itself has."""

    def __init__(self, key: Amount, asked: Asked) -> None:
        free = re.search(EQUIVALENTS, asked.notes, re.IGNORECASE)
        named = [] if free else [name for name, cue in _FORMS.items() if asked.says(cue) and _has(key, name)]
        either = asked.says(
            r"(?:fraction|decimal|percent(?:age)?),? or (?:as )?(?:an? )?(?:frac|decim|percent)"
        )
        self._name = named[0] if named and not either else ""
        self._simplest = not free and key.numeral.simplest and bool(asked.says(SIMPLEST))
        self._fraction = key.numeral.form in ("fraction", "mixed")
        self.rounded = bool(asked.says(rf"{_COUNT}(?:d\.? ?p|s\.? ?f|decimal pl|sig)|\bnearest\b|\bround"))
        self.exact = self.rounded or self._simplest or bool(asked.says(r"\bexact|\bcao\b"))
        self._step = key.numeral.step if self.rounded and key.numeral.form == "decimal" else None
        if asked.says(r"\bprint\w*\("):
            self._step = key.numeral.step  # To a program, 3.0 is not 3.

    def fault(self, amount: Amount) -> str:
        numeral = amount.numeral
        if self._name and not _has(amount, self._name):
            return f"It is not written {'as' if self._name.startswith('a') else 'in'} {self._name}."
        if self._simplest and (not numeral.simplest or (self._fraction and numeral.form == "decimal")):
            return "It is not a fraction in its simplest form."
        if self._step and numeral.form == "decimal" and numeral.step != self._step:
            return "It does not have the number of digits that was asked for."
        return ""


def _has(amount: Amount, name: str) -> bool:
    form, value = amount.numeral.form, amount.value or Fraction(0)
    spoken = form == "words" and value.denominator > 1
    return {
        "a mixed number": (form == "mixed" and amount.numeral.simplest) or spoken,
        "an improper fraction": form == "fraction",
        "a fraction": (form in ("fraction", "mixed") or spoken) and amount.unit != PERCENT,
        "a decimal": form in ("decimal", "whole") and amount.unit != PERCENT,
        "a percentage": amount.unit == PERCENT,
        "scientific notation": form == "scientific" and amount.numeral.simplest,
        "Roman numerals": form == "roman",
        "words": form == "words",
        "digits": form in ("whole", "decimal"),
    }[name]
