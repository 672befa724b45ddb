"""Responses or a class list pasted into a page, as a table that gets the same preview as a file."""

import re
import unicodedata

from scoring.errors import InputError
from scoring.formats.delimited import read_delimited
from scoring.formats.files import check_size
from scoring.formats.headings import count_known_headings
from scoring.formats.pasted_cells import guess_header
from scoring.formats.pasted_lines import line_rows
from scoring.formats.table_files import build_table
from scoring.formats.tables import Table

NAME = "Pasted text"

_STUDENT = ("student", "name", "first_name", "last_name", "id")
_SURE_HEADINGS = (*_STUDENT, "response", "item", "timestamp")
_EMAIL = re.compile(r"(?<![^\s<(,;])[^\s<>(),;@]+@[^\s<>(),;@]+")
_ID = re.compile(r"(?<![\w-])[A-Za-z-]{0,5}\d{3}[\w-]*")
_LIST_MARK = re.compile(r"^\s*(?:\d{1,3}[.)\t]|[-*•])\s*")


def pasted_table(text: str) -> Table:
    """A table with its header, cells copied from a spreadsheet, or a response to each line or paragraph."""
    text = _cleaned(text)
    lines = [line for line in text.split("\n") if line.strip()]
    headings = re.split(r"[,;\t|]", text.partition("\n")[0])
    if (count_known_headings(headings) >= min(2, len(headings)) and _has_column(headings, "response")) or (
        len(headings) > 1 and _has_column(headings[:1], *_STUDENT)
    ):
        rows = list(read_delimited(text, NAME))
    elif lines and ("\t" in lines[0].strip() or sum("\t" in line.strip() for line in lines) * 2 > len(lines)):
        rows = _with_header([row for row in read_delimited(text, NAME, "\t") if any(row)])
    else:
        rows = line_rows(text.strip())
    return _table(rows, "Paste at least one response.")


def pasted_roster(text: str) -> Table:
    """A table with its header, or a student to each line: her name, her id or email address, or all three."""
    text = _cleaned(text)
    if _has_column(re.split(r"[,;\t|]", text.partition("\n")[0]), *_STUDENT):
        rows = list(read_delimited(text, NAME))
    else:
        rows = [["name", "student id", "email"], *map(_student_row, text.split("\n"))]
    return _table(rows, "Paste at least one student.")


def _cleaned(text: str) -> str:
    check_size(len(text), NAME)
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").strip("\n")


def _table(rows: list[list[str]], if_empty: str) -> Table:
    table = build_table(rows, NAME)
    if table is None or not table.rows:
        raise InputError(if_empty)
    return table


def _has_column(headings: list[str], *columns: str) -> bool:
    return Table(NAME, headings, []).find(*columns) is not None


def _with_header(rows: list[list[str]]) -> list[list[str]]:
    # "Mark" and "Max" are headings that Rubricate knows, and also names.
    if not rows or any(
        _has_column(row, *_SURE_HEADINGS) and count_known_headings(row) > 1 for row in rows[:3]
    ):
        return rows
    return rows if _has_column(rows[0], *_SURE_HEADINGS) else [guess_header(rows), *rows]


def _student_row(line: str) -> list[str]:
    rest, found = _LIST_MARK.sub("", line), []
    for pattern in (_EMAIL, _ID):
        match = pattern.search(rest)
        found.append(match[0] if match else "")
        rest = pattern.sub("", rest, count=1)
    email, school_id = found
    return [" ".join(re.sub(r'[<>"]|\(\)', "", rest).split()).strip(" ,;-"), school_id, email]
