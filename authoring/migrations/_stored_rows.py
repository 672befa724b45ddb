"""Reads the rows that imports of 0.1.0 and 0.2.0 kept, as 0.3.0 reads them from a file.

It repeats parts of `scoring.formats` on purpose: a migration must give the same result in every release.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime

from dateutil import parser
from msgspec import Struct

_MAX_ID, _MAX_TIME = 180, 60
_HEADINGS = {
    "school_id": "studentid studentnumber studentno idnumber sisid sisuserid schoolid candidateid "
    "candidatenumber pupilid studentidnumber",
    "lms_id": "userid canvasid canvasuserid lmsid",
    "email": "emailaddress email studentemail schoolemail schoolemailaddress emailadresse "
    "adressedecourriel direccióndecorreo",
    "username": "username login loginid sisloginid",
}
_KINDS = {heading: kind for kind, headings in _HEADINGS.items() for heading in headings.split()}
_SECTIONS = (
    "section", "sectionnames", "sectionname", "class", "period", "classperiod", "homeroom", "group", "groups",
)  # fmt: skip
_TIMES = ("started", "startedon", "starttime", "submitted", "timestamp", "date")
_NOBODY = ("", "anonymous", "na", "none", "null", "unknown")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d")
_MONTHS = 12


class QuestionColumns(Struct, frozen=True):
    response: int
    name: str = ""
    score: int | None = None
    score2: int | None = None
    prompt: int | None = None
    wording: str = ""
    maximum: float | None = None


class Columns(Struct, frozen=True):
    layout: str
    questions: tuple[QuestionColumns, ...]
    student: int | None = None
    names: tuple[int, ...] = ()
    attempt: int | None = None
    groups: tuple[int, ...] = ()


def attempts_of(
    header: list[str], rows: list[list[str]], columns: Columns
) -> list[tuple[str, datetime | None]]:
    """For each row, the key of its attempt and the time at which that began."""
    at = columns.attempt if columns.layout == "moodle" else _find(header, range(len(header)), _TIMES)
    times = ["" if at is None else _one_line(cells[at], _MAX_TIME) for cells in rows]
    started = _read_times(set(times))
    labels = (_label(cells, columns.attempt) for cells in rows)
    numbers = (str(int(label)) if re.fullmatch(r"\d{1,4}", label) else "" for label in labels)
    return [(f"{n} {time}".strip(), started.get(time)) for n, time in zip(numbers, times, strict=True)]


def student_of(cells: list[str], header: list[str], columns: Columns) -> dict[str, str]:
    """A row's `name` and `section`, and its identifier under the name of its kind."""
    found = {
        "name": _one_line(" ".join(cells[at] for at in columns.names), _MAX_ID),
        "section": _label(cells, _find(header, columns.groups[::-1], _SECTIONS)),
    }
    value = _label(cells, columns.student)
    if columns.student is not None and _fold(value) not in _NOBODY:
        # A form asks "What is your email?"
        kind = _kind(_fold(header[columns.student]).rpartition("your")[2], value, columns.layout)
        found[kind] = found.get(kind) or (value.casefold() if kind in ("username", "email") else value)
    return found


def score_at(cells: list[str], column: int | None) -> float | None:
    cell = "" if column is None else unicodedata.normalize("NFKC", re.sub(r" ?½", ".5", cells[column]))
    number = re.match(r"\s*[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?", cell.lower().replace("−", "-"))
    return float(number[0].replace(",", ".")) if number else None


def _kind(heading: str, value: str, layout: str) -> str:
    if heading == "id" and layout == "canvas":
        return "lms_id"
    kind = _KINDS.get(heading)
    if re.fullmatch(r"[^@\s]+@[^@\s]+", value) and (kind != "username" or layout == "google"):
        return "school_id" if kind == "school_id" and layout == "moodle" else "email"
    if kind:
        return "username" if kind == "email" else kind
    is_id = heading.endswith("id") or (" " not in value and any(map(str.isdigit, value)))
    return "school_id" if is_id else "name"


def _read_times(times: set[str]) -> dict[str, datetime]:
    """Reads none if day and month could be swapped."""
    pairs = [(int(match[1]), int(match[2])) for time in times if (match := _DAY_AND_MONTH.match(time))]
    day_first, month_first = (any(pair[at] > _MONTHS for pair in pairs) for at in (0, 1))
    if day_first == month_first and any(first != second for first, second in pairs):
        return {}
    read = {}
    for time in times:
        if re.search(r"\d{4}|\d[/.-]\d+[/.-]\d", time):
            with suppress(ValueError, OverflowError):
                swapped = day_first and bool(_DAY_AND_MONTH.match(time))
                read[time] = parser.parse(time, dayfirst=swapped, ignoretz=True)
    return read


def _find(header: list[str], among: range | tuple[int, ...], names: tuple[str, ...]) -> int | None:
    return next((at for name in names for at in among if _fold(header[at]) == name), None)


def _fold(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _label(cells: list[str], column: int | None) -> str:
    """Data tools save the id 5 as 5.0."""
    return "" if column is None else re.sub(r"^(\d+)\.0$", r"\1", _one_line(cells[column], _MAX_ID))


def _one_line(cell: str, length: int) -> str:
    text = " ".join(cell.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
