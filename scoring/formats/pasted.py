"""Responses pasted into a page."""

import re

from scoring.errors import InputError
from scoring.formats.delimited import read_delimited
from scoring.formats.files import check_size
from scoring.formats.headings import count_known
from scoring.formats.tables import Table, build_table

NAME = "Pasted text"

_TELLING = ("response", "student", "name", "first_name", "last_name", "id", "item", "timestamp")
# The most, on average.
_LINES_OF_A_RESPONSE = 4
# An id, or up to four capitalised words: "Because it is hot: it melts" names nobody.
_LABEL = r"[\w@.-]{0,40}[\d@][\w@.-]{0,40}|(?:[^\Wa-z][\w'’.,-]{0,30} ?){1,4}+"
_LABELLED = re.compile(rf"({_LABEL})(?::| ?(?<= )[-–])(?:\s+|$)(.*)", re.DOTALL)


def pasted_table(text: str) -> Table:
    """A table with its header, cells copied from a spreadsheet, or a response to each line or paragraph."""
    check_size(len(text), NAME)
    text = text.replace("\0", "").replace("\r\n", "\n").strip("\n")
    first = text.partition("\n")[0]
    headings = re.split(r"[,;\t|]", first)
    if count_known(headings) >= min(2, len(headings)) and _has_responses(headings):
        rows = list(read_delimited(text, NAME))
    elif "\t" in first.strip():
        rows = _with_header([row for row in read_delimited(text, NAME, "\t") if any(row)])
    else:
        rows = _by_line_or_paragraph(text.strip())
    table = build_table(rows, NAME)
    if table is None or not table.rows:
        raise InputError("Paste at least one response.")
    return table


def _by_line_or_paragraph(text: str) -> list[list[str]]:
    """An empty line parts responses, unless it is a stray one in a list that has a response to each line."""
    lines = [line for line in text.split("\n") if line.strip()]
    paragraphs = re.split(r"\n(?:[^\S\n]*+\n)++", text)
    parted = len(paragraphs) > 1 and len(lines) <= _LINES_OF_A_RESPONSE * len(paragraphs)
    return (
        _named(lines)
        or _named(paragraphs)
        or [["response"], *([part] for part in (paragraphs if parted else lines))]
    )


def _named(parts: list[str]) -> list[list[str]]:
    """Where every part starts with a label of its own, as in "s1: It melts", the labels are the students."""
    labelled = [match.groups() for part in parts if (match := _LABELLED.fullmatch(part.strip()))]
    if len({label for label, _ in labelled}) == len(parts) > 1:
        return [["student", "response"], *([label.strip(), rest] for label, rest in labelled)]
    return []


def _has_responses(headings: list[str]) -> bool:
    return Table(NAME, headings, []).find("response") is not None


def _with_header(rows: list[list[str]]) -> list[list[str]]:
    """Cells copied without their header get one: the longest column is the responses."""
    # "Mark" and "Max" are headings that Rubricate knows, and also names.
    if not rows or count_known(rows[0]) > 1 or Table(NAME, rows[0], []).find(*_TELLING) is not None:
        return rows
    width = len(rows[0])
    longest = max(range(width), key=lambda column: sum(len(row[column]) for row in rows if column < len(row)))
    header = [f"column {column + 1}" for column in range(width)]
    header[0] = "student"
    header[longest] = "response"
    after = [row[longest + 1] for row in rows if longest + 1 < len(row)]
    if longest + 1 < width and all(re.fullmatch(r"[\d.,/ ]*", cell) for cell in after):
        header[longest + 1] = "score"
    return [header, *rows]
