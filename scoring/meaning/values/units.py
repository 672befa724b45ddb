"""Units as people write them. Pint converts them, and is given only names from the tables here."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from scoring.cache import loaded_once

Unit = tuple[tuple[str, int], ...]
"""Pint's names in order, each with its power. It is empty where there is no unit."""

MAX_FACTORS = 6
PERCENT: Unit = (("percent", 1),)
DEGREE: Unit = (("degree", 1),)
CELSIUS: Unit = (("degC", 1),)
FAHRENHEIT: Unit = (("degF", 1),)
KELVIN: Unit = (("kelvin", 1),)
TEMPERATURES = (CELSIUS, FAHRENHEIT, KELVIN)

_PREFIXES = {
    "": "", "n": "nano", "μ": "micro", "u": "micro", "m": "milli", "c": "centi", "d": "deci", "k": "kilo",
    "M": "mega", "G": "giga", "T": "tera",
}  # fmt: skip
# Pint's name: its symbol, the prefixes in use with it, and its other names.
_METRIC = {
    "meter": ("m", "nμumcdk", "metre"), "gram": ("g", "nμumk", "gramme"), "second": ("s", "nμum", "sec"),
    "liter": ("L", "μumcd", "litre"), "mole": ("mol", "μm", ""), "ampere": ("A", "μumk", "amp"),
    "volt": ("V", "mkM", ""), "ohm": ("Ω", "mkM", ""), "watt": ("W", "mkMG", ""), "joule": ("J", "mkMG", ""),
    "newton": ("N", "mk", ""), "pascal": ("Pa", "kMG", ""), "hertz": ("Hz", "kMG", ""),
    "molar": ("M", "m", ""),
    "coulomb": ("C", "nμm", ""), "farad": ("F", "nμum", ""), "tesla": ("T", "m", ""), "kelvin": ("K", "", ""),
    "electron_volt": ("eV", "kMG", "electronvolt"), "watt_hour": ("Wh", "kM", ""), "byte": ("B", "kMGT", ""),
    "calorie": ("cal", "k", ""), "bit": ("bit", "kMG", ""), "becquerel": ("Bq", "kM", ""),
}  # fmt: skip
_OTHERS = {
    "minute": "minute min", "hour": "hour hr h", "day": "day", "week": "week wk", "month": "month",
    "year": "year yr", "decade": "decade", "inch": "inch inches in", "foot": "foot feet ft",
    "yard": "yard yd",
    "mile": "mile mi", "pound": "pound lb", "ounce": "ounce oz", "metric_ton": "tonne", "ton": "ton",
    "gallon": "gallon gal", "quart": "quart qt", "pint": "pint", "cup": "cup", "acre": "acre",
    "hectare": "hectare ha", "atmosphere": "atmosphere atm", "bar": "bar", "psi": "psi", "mmHg": "mmhg",
    "radian": "radian rad", "degree": "degree deg °", "percent": "percent % pct", "kilogram": "kilo",
    "degC": "celsius celcius centigrade", "degF": "fahrenheit farenheit", "light_year": "lightyear ly",
    "kiloohm": "kilohm kohm",
    "micrometer": "micron", "dalton": "amu dalton", "astronomical_unit": "au", "ppm": "ppm", "rpm": "rpm",
    "dollar": "dollar $ usd buck", "cent": "cent ¢", "sterling": "£ gbp quid",
    "penny": "penny pennies pence p",
    "euro": "euro € eur",
}  # fmt: skip
_MONEY = (
    "dollar = [dollars]",
    "cent = dollar / 100",
    "sterling = [pounds]",
    "penny = sterling / 100",
    "euro = [euros]",
)
_COMPOUNDS = {
    "mph": (("mile", 1), ("hour", -1)), "kph": (("kilometer", 1), ("hour", -1)),
    "kmph": (("kilometer", 1), ("hour", -1)), "kmh": (("kilometer", 1), ("hour", -1)),
    "bpm": (("minute", -1),), "mps": (("meter", 1), ("second", -1)), "cc": (("centimeter", 3),),
    "Nm": (("newton", 1), ("meter", 1)),
    "Ns": (("newton", 1), ("second", 1)), "kgm": (("kilogram", 1), ("meter", 1)),
}  # fmt: skip
_PHRASES = {
    r"(?:°|deg(?:ree)?s?\.?|o(?=C)) ?(?:c|cel[cs]ius|centigrade)": "degC", r"per cent": "percent",
    r"(?:°|deg(?:ree)?s?\.?) ?(?:f|fah?renheit)": "degF", r"(?:°|degrees?) ?(?:k|kelvin)": "kelvin",
    r"light[- ]years?": "light_year", r"kilowatt[- ]hours?": "kilowatt_hour", r"mm ?hg": "mmHg",
}  # fmt: skip
_FACTOR = re.compile(
    r"(?i:(?P<before>square|sq\.?|cubic|cu\b\.?) ?)?"
    rf"(?P<name>(?i:{'|'.join(_PHRASES)})(?![A-Za-z])|[A-Za-zμΩ]+|[%°$£€¢])"
    r"(?:(?: ?\^ ?\(?|(?=-[1-4](?![\d.]\d)|[23]\b(?!\.\d)))(?P<power>-?\d)\)?"
    r"(?!\d)| (?P<after>squared|cubed)\b)?"
)
_LINK = re.compile(
    r" ?(?P<per>/ ?\(?|per (?!cent\b)|(?:an?|each|every) (?=hour|second|minute))|[×*.-]| [×*] | |"
)
_SYMBOLS = {
    "degC": "°C",
    "degF": "°F",
    "degree": "°",
    "percent": "%",
    "hour": "h",
    "minute": "min",
    "sterling": "£",
}
_POWERS = {"sq": 2, "cu": 3}


def unit_at(text: str, start: int) -> tuple[Unit, int]:
    """The unit that follows a number, and where it ends."""
    powers: Counter[str] = Counter()
    end, sign = start, 1
    for index in range(MAX_FACTORS):
        link = _LINK.match(text, end)
        factor = link and _FACTOR.match(text, link.end())
        if not link or not factor or not (named := _named(factor["name"], factor["power"])):
            break
        goes_on = re.compile(r" ?[A-Za-z\d']").match(text, factor.end())
        if factor["name"] in ("in", "a") and goes_on and not factor["power"]:
            break
        # Side by side, two units multiply in "N m" and "m s-1", and do not in "5 m. A ball" or "3 kg bars".
        side_by_side = index and not link["per"] and not factor["power"]
        if side_by_side and factor["name"].rstrip("s") not in (
            "m",
            "",
            "h",
            "°C",
            "K",
            "meter",
            "metre",
            "second",
        ):
            break
        sign = -1 if link["per"] else sign
        spelt = (factor["before"] or factor["after"] or "")[:2].lower()
        power = int(factor["power"] or _POWERS.get(spelt, 1))
        for at, (name, own) in enumerate(named, 1):
            powers[name] += sign * own * (power if at == len(named) else 1)
        end = factor.end()
    return tuple(sorted((name, power) for name, power in powers.items() if power)), end


def read_unit(text: str) -> Unit:
    """The unit that the whole of a text names, if any."""
    unit, end = unit_at(text, 0)
    return unit if end == len(text) else ()


def unit_symbol(unit: Unit) -> str:
    """As in "m/s²"."""
    symbols = {name: symbol for symbol, name in reversed(_tables()[0].items()) if symbol != "KB"} | _SYMBOLS
    written = "".join(
        ("/" if power < 0 else " ")
        + symbols.get(name, name.replace("_", " "))
        + {1: "", 2: "²", 3: "³"}.get(abs(power), f"^{abs(power)}")
        for name, power in sorted(unit, key=lambda factor: factor[1] < 0)
    )
    return written.strip()


def as_meant(unit: Unit, wanted: Unit) -> Unit:
    """The reading that fits: beside a temperature, C is not a coulomb; beside money, a pound is no weight."""
    names = {name for name, _ in wanted}
    meant = {}
    if names & {"degC", "degF", "kelvin"}:
        meant = {"coulomb": "degC", "farad": "degF", "degree": "degF" if "degF" in names else "degC"}
    elif names & {"sterling", "penny"}:
        meant = {"pound": "sterling"}
    elif names & {"dollar", "cent"}:
        meant = {"coulomb": "cent", "penny": "cent"}
    elif "molar" not in names and "mole" not in names:
        meant = {"molar": "meter"}
    return tuple(sorted((meant.get(name, name), power) for name, power in unit))


def convert(value: Fraction, unit: Unit, wanted: Unit) -> Fraction | None:
    """None if the two do not measure the same thing."""
    if unit == wanted:
        return value
    line = _conversion(unit, wanted)
    return None if line is None else line[0] * value + line[1]


@lru_cache(maxsize=1_000)
def _conversion(unit: Unit, wanted: Unit) -> tuple[Fraction, Fraction] | None:
    """The factor and the offset."""
    import pint  # Slow, and needed only where a response's unit is not the key's.

    if _pure(unit) != _pure(wanted):
        return None
    registry = _registry()
    source, target = (registry.Unit(registry.UnitsContainer(_canonical(u))) for u in (unit, wanted))
    try:
        zero, one = (Fraction(registry.Quantity(Fraction(n), source).to(target).magnitude) for n in (0, 1))
    except pint.PintError:
        return None
    return one - zero, zero


def _pure(unit: Unit) -> set[str]:
    """Pint takes angles and bits for plain numbers, and would turn one into another."""
    kinds = {"degree": "angle", "radian": "angle", "bit": "data", "byte": "data"}
    return {kind for ending, kind in kinds.items() for name, _ in unit if name.endswith(ending)}


def _canonical(unit: Unit) -> dict[str, int]:
    """Within a compound unit, a degree is a difference of temperature."""
    alone = unit in TEMPERATURES
    return {
        _registry().get_name(
            name if alone or not name.startswith(("degC", "degF")) else f"delta_{name}"
        ): power
        for name, power in unit
    }


@loaded_once
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Fraction, on_redefinition="ignore")
    for definition in _MONEY:
        registry.define(definition)
    return registry


def _named(typed: str, power: str | None) -> Unit:
    symbols, names = _tables()
    if typed == "ms" and power in ("-1", "-2"):
        return ("meter", 1), ("second", 1)
    if compound := _COMPOUNDS.get(typed) or (len(typed) > 2 and _COMPOUNDS.get(typed.lower())):
        return compound
    lower = typed.lower()
    name = symbols.get(typed) or names.get(lower) or (len(lower) > 2 and names.get(lower.removesuffix("s")))
    name = name or next((name for phrase, name in _PHRASES.items() if re.fullmatch(phrase, typed, re.I)), "")
    return ((name, 1),) if name else ()


@cache
def _tables() -> tuple[dict[str, str], dict[str, str]]:
    """Symbols, where case counts, and names in lower case. A symbol is also a name if no other is like it."""
    symbols, names = {"KB": "kilobyte"}, dict[str, str]()
    for name, (symbol, prefixes, other) in _METRIC.items():
        for prefix in ("", *prefixes):
            symbols[prefix + symbol] = full = _PREFIXES[prefix] + name
            names |= {_PREFIXES[prefix] + word: full for word in (name, other or name)}
    alike = Counter(symbol.lower() for symbol in symbols if symbol != "KB")
    lowered = {symbol.lower(): name for symbol, name in symbols.items() if alike[symbol.lower()] == 1}
    others = {word: name for name, words in _OTHERS.items() for word in words.split()}
    return symbols, lowered | names | others
