"""A count or an id from an address or a hidden field."""

# Every number of this many digits fits the database's integers.
_MOST_DIGITS = 18


def is_number(text: str) -> bool:
    return text.isdecimal() and len(text) <= _MOST_DIGITS


def number(text: str | None, default: int) -> int:
    return int(text) if text and is_number(text) else default
