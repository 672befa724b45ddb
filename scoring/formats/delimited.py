"""CSV and TSV, whatever their separator, and the mark that keeps a cell from becoming a formula."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from scoring.errors import InputError
from scoring.formats.files import MAX_CELLS, MAX_FILE_BYTES, MAX_LINES
from scoring.formats.headings import count_known_headings, find_header

_SEPARATORS = ",\t;|"
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_ROWS = 50

_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+[=+\-@])")
_HARMLESS = re.compile(r"[-+]?[\d.,]*")
# How some exporters keep an id's leading zeros.
_TEXT_FORMULA = re.compile(r'="(\d+)"')

# One overlong response must not sink its file.
csv.field_size_limit(MAX_FILE_BYTES)


def protect(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run. Reading takes it off again."""
    return "'" + cell if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def _unprotect(cell: str) -> str:
    if cell[0] == "=":
        return match[1] if (match := _TEXT_FORMULA.fullmatch(cell)) else cell
    return cell[1:] if _FORMULA.match(cell, 1) else cell


def read_delimited(text: str, name: str, separators: str = _SEPARATORS) -> Iterator[list[str]]:
    if declared := re.match(r'"?sep=([,;|\t])"?\r?\n', text):
        separators, text = declared[1], text[declared.end() :]
    sample = text[:_SAMPLE_CHARACTERS]
    separator = max(separators, key=lambda candidate: _separator_rank(sample, candidate))
    # "id, item, response" was typed with a space after each comma.
    first = next((line for line in sample.splitlines() if separator in line), "")
    spaced = first.count(separator) == first.count(separator + " ") > 0
    # A file's text may take four bytes a character, and so would `io.StringIO`.
    data = text.encode(errors="replace")
    del text
    data = _within_limits(data, separators, name)
    bare = separator == "\t" and _is_unquoted(data)
    reader = csv.reader(
        _lines(data),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        skipinitialspace=spaced,
        strict=not spaced,
    )
    number = 0
    try:
        for row in reader:
            number += 1
            yield [_unprotect(cell) if cell.startswith(("'", '="')) else cell for cell in row]
    except csv.Error as error:
        raise InputError(
            f"{name}, row {number + 1}: a quotation mark is not closed, so the rows cannot be told apart. "
            'Put the cell in quotation marks and double those inside it ("").'
        ) from error


def _within_limits(data: bytes, separators: str, name: str) -> bytes:
    """The text without the empty rows at its end. Too much is refused by counting, before parsing."""
    filled = len(data.rstrip(f"\r\n{separators}".encode()))
    line_end = data.find(b"\n", filled)
    if not filled or line_end >= 0:
        data = data[: line_end + 1 if filled else 0]
    lines, cells = (max(map(data.count, marks.encode())) for marks in ("\r\n", separators))
    if lines > MAX_LINES or cells > MAX_CELLS:
        raise InputError(
            f"{name} has more than {MAX_LINES:,} lines or {MAX_CELLS:,} cells, counting empty ones. "
            "Delete the empty rows and columns, or split it into smaller files."
        )
    return data


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _separator_rank(sample: str, separator: str) -> tuple[int, bool, float, int]:
    """How much a text looks like a table with this separator."""
    rows = list(
        islice(filter(any, csv.reader(io.StringIO(sample, newline=""), delimiter=separator)), _SAMPLE_ROWS)
    )
    if not any(cell.strip() for row in rows for cell in row):
        return 0, False, 0, 0
    header, *body = rows[find_header(rows) :]
    regular = sum(len(row) == len(header) for row in body) / len(body) if body else 1
    return count_known_headings(header), len(header) > 1 and regular > 0.5, regular, len(header)


def _is_unquoted(data: bytes) -> bool:
    """Whether quotation marks in tab-separated text are the students' own, as many programs write it."""
    with suppress(csv.Error):
        for _ in csv.reader(_lines(data), delimiter="\t", strict=True):
            pass
        return False
    return len({line.count("\t") for line in _lines(data) if "\t" in line}) == 1
