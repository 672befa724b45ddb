"""An idea's values in a teacher's words, and the check of what she sets for them."""

from fractions import Fraction

from scoring.errors import InputError
from scoring.meaning.values.amounts import amounts
from scoring.meaning.values.key import value_key
from scoring.meaning.values.numbers import Number
from scoring.meaning.values.plain import plain
from scoring.meaning.values.precision import tolerance
from scoring.meaning.values.units import Unit, read_unit
from scoring.patterns.scheme import Idea

VALUE_KINDS: dict[str, str] = {
    "number": "a number, quantity or date",
    "expression": "an expression or equation",
    "formula": "a chemical formula or equation",
    "symbol": "a letter or symbol",
    "yes or no": "yes or no",
    "list": "a list",
    "code": "code",
}
_UNIT_NAMES = {"degC": "°C", "degF": "°F", "sterling": "pound sterling"}


def describe_values(question: str, idea: Idea) -> list[str]:
    """How each of its values is compared. Empty if it has none."""
    key = value_key(question, idea)
    if not key:
        return []
    lines = [
        f"a number: {_limits(value)}" if isinstance(value, Number) else VALUE_KINDS[value.kind]
        for value in key.values
    ]
    if key.lead:
        lines.append(f"words that open with {VALUE_KINDS[key.lead.kind]}")
    for part in key.parts:
        limits = f" ({_limits(part.number)})" if part.number else ""
        lines.append(f"words that hold the value “{part.written}”{limits}")
    return list(dict.fromkeys(lines))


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


def _limits(number: Number) -> str:
    low, high = _decimal(number.low), _decimal(number.high)
    limits = low if low == high else f"from {low} to {high}"
    if not number.unit:
        return limits
    needed = "required" if number.unit_required else "optional, but a wrong one fails"
    return f"{limits} {_unit_name(number.unit)}; the unit is {needed}"


def _decimal(value: Fraction) -> str:
    return f"{float(value):.10g}"


def _unit_name(unit: Unit) -> str:
    return " ".join(
        "per " * (power < 0)
        + _UNIT_NAMES.get(name, name.replace("_", " "))
        + {1: "", 2: " squared", 3: " cubed"}.get(abs(power), f"^{abs(power)}")
        for name, power in sorted(unit, key=lambda factor: factor[1] < 0)
    )
