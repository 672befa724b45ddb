"""A cell as a score, or as one line of text."""

import re
import unicodedata

from scoring.errors import InputError

_QUOTED_LENGTH = 50
_NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,2})?"
_SCORE = re.compile(
    rf"(?P<score>{_NUMBER}|-+)(?: ?(?:/|out of|of) ?(?P<maximum>{_NUMBER}))?(?: ?(?:points?|pts?\.?|marks?))?"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?-[a-z]{3}|[a-z]{3}-\d\d?")
_UNSCORED = frozenset(
    ("", ".", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null", "\\n", "ungraded", "unscored",
     "not graded", "not yet graded", "requires grading", "needs grading", "not answered", "not graded yet")
)  # fmt: skip


def parse_mark(cell: str) -> tuple[float | None, float | None]:
    """The score in a cell, if it is scored, and what it is out of, if it says."""
    text = one_line(unicodedata.normalize("NFKC", re.sub(r" ?½", ".5", cell))).lower().replace("−", "-")
    if text in _UNSCORED:
        return None, None
    match = _SCORE.fullmatch(text)
    if match is None:
        if _DATE.fullmatch(text):
            raise InputError(
                f"{quoted(cell)} is a date. A spreadsheet makes one of a score like 2/3: type only the 2."
            )
        raise InputError(f"{quoted(cell)} is not a score. Write a number, or leave it blank.")
    score, maximum = (
        float(part.replace(",", ".")) if part and part.strip("-") else None for part in match.groups()
    )
    return score, maximum


def mark_or_none(cell: str) -> tuple[float | None, float | None]:
    """As `parse_mark`, but a cell that is no score gives none."""
    try:
        return parse_mark(cell)
    except InputError:
        return None, None


def parse_score(cell: str) -> float | None:
    return parse_mark(cell)[0]


def cell_at(cells: list[str], column: int | None) -> str:
    """A row's cell, or a blank where the table has no such column."""
    return "" if column is None else cells[column]


def one_line(cell: str, length: int | None = None) -> str:
    """A cell on one line, cut to a length."""
    text = " ".join(cell.split())
    return text if length is None or len(text) <= length else text[: length - 1].rstrip() + "…"


def quoted(cell: str) -> str:
    """A user's text for a message."""
    return f"'{one_line(cell, _QUOTED_LENGTH)}'"
