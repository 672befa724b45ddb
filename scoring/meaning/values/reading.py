"""Which kind of value a key is, if any."""

import re
from collections.abc import Callable

from scoring.meaning.values.asked import Asked
from scoring.meaning.values.bounds import read_qualified
from scoring.meaning.values.chemistry import read_chemistry
from scoring.meaning.values.code import read_code
from scoring.meaning.values.dates import read_date_or_time
from scoring.meaning.values.lists import read_numbers, read_ordered_words
from scoring.meaning.values.mathematics import read_mathematics
from scoring.meaning.values.mentions import Value
from scoring.meaning.values.number_keys import read_number
from scoring.meaning.values.symbols import read_letters, read_symbol
from scoring.meaning.values.yes_no import read_yes_or_no
from scoring.patterns.scheme import ValueKind

MAX_KEY_CHARACTERS = 200

# The first that reads a key has it.
_READERS: tuple[tuple[ValueKind, Callable[[str, Asked], Value | None]], ...] = (
    ("code", read_code),
    ("formula", read_chemistry),
    ("yes or no", read_yes_or_no),
    ("symbol", read_symbol),
    ("number", read_date_or_time),
    ("number", read_number),
    ("number", read_qualified),
    ("list", read_numbers),
    ("list", read_ordered_words),
    ("symbol", read_letters),
    ("expression", read_mathematics),
)
_NOTE = re.compile(
    r"(?i)[,;(\[ ]+((?:oe|cao|or equivalent|exactly|only|(?:in )?(?:any"
    r"|either|this|that) order|case[- ]sensitive|"
    r"(?:no )?units? [a-z ]+|(?:to |correct to )?\d ?(?:d\.?p|s\.?f"
    r"|decimal places?|sig\w*\.? fig\w*)\.?"
    # Straight after a word, "must" may be the key's own verb: "B must be heavier".
    r"|(?<!\w )must [a-z ]+|must (?:have|include|show) (?:the )?(?:units?|working)))[)\]]?$"
)
_LEAD = re.compile(r"(?i)^(?:the )?(?:correct |final )?(?:answer|ans|key|solution)(?: is:?|:| =) ")
_REASONS = re.compile(r"(?P<mark>[,.;:] | - |— ?| \(| (?=because|since|as ))")


def read_value(key: str, asked: Asked) -> Value | None:
    """The value that a whole key is, or None if it is not one."""
    key = _LEAD.sub("", key.strip())
    key = key[:-1] if re.search(r"[\w)%°²]\.$", key) else key
    if note := _NOTE.search(key):
        key, asked = key[: note.start()], Asked(asked.question, f"{note[1]}\n{asked.notes}", asked.setting)
    if not 0 < len(key) <= MAX_KEY_CHARACTERS:
        return None
    readers = (read for kind, read in _READERS if asked.setting.kind in ("", kind))
    return next(filter(None, (read(key, asked) for read in readers)), None)


def read_alternatives(key: str, asked: Asked) -> list[Value]:
    """The values of "0.5 or 1/2" and "0.5 (50%)", or the one value of any other key."""
    parts = re.split(r"(?i),? \(?or | \((?=[^()]+\)$)", key)
    solves = asked.says(r"\bsolve|\broots\b|solutions|\bvalues\b") or re.search(r"[<>≤≥]|=.* or .*=", key)
    whole = read_value(key, asked)
    if len(parts) > 1 and not solves and (" or " in key or not whole or whole.kind == "expression"):
        values = [
            read_value(part.rstrip(")") if part.count(")") > part.count("(") else part, asked)
            for part in parts
        ]
        if all(values) and len({value.kind == "symbol" for value in values if value}) == 1:
            return list(filter(None, values))
    return list(filter(None, [whole]))


def read_lead(key: str, asked: Asked) -> tuple[Value, str] | None:
    """The value that opens "Yes, because ..." or "B. It is nearer", and the words after it."""
    mark = _REASONS.search(key)
    value = read_value(key[: mark.start()], asked) if mark else None
    if not mark or not value or not value.missing or len(key[mark.end() :].split()) < 2:
        return None
    return value, key[mark.end() :]
