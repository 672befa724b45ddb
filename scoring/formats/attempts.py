"""Each row of a quiz's file as an attempt: whose it is, when it was made, and the marks that the LMS gave."""

import re
from contextlib import suppress
from datetime import datetime

from dateutil import parser
from msgspec import Struct

from scoring.formats import moodle
from scoring.formats.cells import cell_at, mark_or_none, one_line
from scoring.formats.columns import Columns, QuestionColumns
from scoring.formats.entries import questions_given
from scoring.formats.identities import Identity, identity_of, label_at
from scoring.formats.tables import Table

_TIMES = ("started", "started on", "start time", "submitted", "timestamp", "date")
_TOTALS = ("overall score", "total score", "total points", "total")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d")
_MONTHS = 12
_LONGEST_TIME = 60


class AttemptRow(Struct, frozen=True, kw_only=True):
    row: int
    student: Identity
    number: int | None
    """Which of her attempts it is, where the file counts them."""
    time: str
    """When it was started, or else submitted, as the file writes it."""
    started: datetime | None
    """The same, with no time zone. None where it cannot be read, or where day and month could be swapped."""
    marks: dict[int, float | None]
    """The LMS's mark for each question that she was given, by its index. None where the file has none."""
    maxima: dict[int, float | None]
    total: float | None
    """The LMS's own total. Moodle scales it to the quiz's highest grade."""
    out_of: float | None


def read_attempts(table: Table, columns: Columns) -> dict[int, AttemptRow]:
    """By row, the attempts whose responses `read_entries` gives."""
    time = columns.attempt if columns.layout == "moodle" else table.find(*_TIMES)
    times = [one_line(cell_at(cells, time), _LONGEST_TIME) for cells in table.rows]
    moments = _moments(set(times))
    total, possible = _total_column(table, columns), table.find("points possible")
    in_heading = mark_or_none(cell_at(table.header, total).partition("/")[2])[0]
    attempts = {}
    for row, cells in enumerate(table.rows):
        given = [] if table.overflow(row) else questions_given(cells, columns)
        if not given:
            continue
        marks = {index: _question_mark(cells, question, columns) for index, question in given}
        number = label_at(cells, columns.attempt)
        points, out_of = mark_or_none(cell_at(cells, total))
        attempts[row] = AttemptRow(
            row=row,
            student=identity_of(cells, table.header, columns),
            number=int(number) if re.fullmatch(r"\d{1,4}", number) else None,
            time=times[row],
            started=moments.get(times[row]),
            marks={index: mark for index, (mark, _) in marks.items()},
            maxima={index: maximum for index, (_, maximum) in marks.items()},
            total=points,
            out_of=out_of or in_heading or mark_or_none(cell_at(cells, possible))[0],
        )
    return attempts


def _total_column(table: Table, columns: Columns) -> int | None:
    if columns.layout == "moodle":
        return moodle.total_column(table)
    return table.find("score") if columns.layout == "canvas" else table.find(*_TOTALS)


def _question_mark(
    cells: list[str], question: QuestionColumns, columns: Columns
) -> tuple[float | None, float | None]:
    """A question's mark and maximum. One that was skipped earns 0, which Moodle writes as a dash."""
    mark, out_of = mark_or_none(cell_at(cells, question.score))
    if mark is None and cells[question.response].strip() in (
        "",
        moodle.NO_ANSWER * (columns.layout == "moodle"),
    ):
        mark = 0.0
    return mark, out_of or question.maximum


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
