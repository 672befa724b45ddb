"""Each row of a quiz's file as an attempt: when it was made, and the marks that the LMS gave."""

import re
from contextlib import suppress
from datetime import datetime

from dateutil import parser
from msgspec import Struct

from scoring.formats import moodle
from scoring.formats.cells import cell_at, mark_or_none, one_line
from scoring.formats.columns import Columns, QuestionColumns
from scoring.formats.entries import questions_given
from scoring.formats.identities import label_at
from scoring.formats.tables import Table

_TIMES = ("started", "started on", "start time", "submitted", "timestamp", "date")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d")
_MONTHS = 12
_LONGEST_TIME = 60


class AttemptRow(Struct, frozen=True, kw_only=True):
    number: int | None
    """Which of her attempts it is, where the file counts them."""
    time: str
    """When it was started, or else submitted, as the file writes it."""
    started: datetime | None
    """The same, with no time zone. None where it cannot be read, or where day and month could be swapped."""
    marks: dict[int, float | None]
    """The LMS's mark for each question that she was given, by its index. None where the file has none."""


def read_attempts(table: Table, columns: Columns) -> dict[int, AttemptRow]:
    """By row, the attempts whose responses `read_entries` gives."""
    time = columns.attempt if columns.layout == "moodle" else table.find(*_TIMES)
    times = [one_line(cell_at(cells, time), _LONGEST_TIME) for cells in table.rows]
    moments = _moments(set(times))
    attempts = {}
    for row, cells in enumerate(table.rows):
        given = [] if table.overflow(row) else questions_given(cells, columns)
        if not given:
            continue
        number = label_at(cells, columns.attempt)
        attempts[row] = AttemptRow(
            number=int(number) if re.fullmatch(r"\d{1,4}", number) else None,
            time=times[row],
            started=moments.get(times[row]),
            marks={index: _question_mark(cells, question, columns) for index, question in given},
        )
    return attempts


def _question_mark(cells: list[str], question: QuestionColumns, columns: Columns) -> float | None:
    """A question that was skipped earns 0. Moodle writes its response as a dash."""
    mark = mark_or_none(cell_at(cells, question.score))[0]
    blanks = ("", moodle.NO_ANSWER) if columns.layout == "moodle" else ("",)
    return 0.0 if mark is None and cells[question.response].strip() in blanks else mark


def _moments(times: set[str]) -> dict[str, datetime]:
    """The times that can be read. One date such as 25/03/2026 settles the order of day and month for all."""
    pairs = [(int(match[1]), int(match[2])) for time in times if (match := _DAY_AND_MONTH.match(time))]
    day_first, month_first = (any(pair[at] > _MONTHS for pair in pairs) for at in (0, 1))
    if day_first == month_first and any(first != second for first, second in pairs):
        return {}
    moments = {}
    for time in times:
        if re.search(r"\d{4}|\d[/.-]\d+[/.-]\d", time):  # The parser would fill in a missing year or day.
            with suppress(ValueError, OverflowError):
                swapped = day_first and bool(_DAY_AND_MONTH.match(time))
                moments[time] = parser.parse(time, dayfirst=swapped, ignoretz=True)
    return moments
