"""Which unit a question asks for, and whether the answer must show it."""

import re

from scoring.meaning.values.asked import Asked
from scoring.meaning.values.units import CELSIUS, DEGREE, FAHRENHEIT, PERCENT, Unit, as_meant, unit_at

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


def asked_unit(asked: Asked, own: Unit) -> Unit:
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


def meant_unit(unit: Unit, asked: Asked) -> Unit:
    """A key's "20 C" is a temperature unless the question is about charge, and so may "20 degrees" be."""
    if unit in ((("coulomb", 1),), (("farad", 1),)) and not asked.says(r"charge|coulomb|capacit"):
        return as_meant(unit, CELSIUS)
    if (
        unit == DEGREE
        and asked.says(r"temperature|boil|freez|melt|celsius|fahrenheit")
        and not asked.says("angle")
    ):
        return FAHRENHEIT if asked.says(r"fahrenheit|°F") and not asked.says("celsius|°C") else CELSIUS
    return unit


def requires_unit(asked: Asked, own: Unit) -> bool:
    if asked.setting.unit_required is not None:
        return asked.setting.unit_required
    return bool(own and asked.says(_UNIT_REQUIRED) and not asked.says(_UNIT_OPTIONAL))
