"""Who a row of a file is about: her identifiers, each of a known kind, and her name and section."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from scoring.formats.cells import cell_at, one_line
from scoring.formats.columns import Columns, Layout
from scoring.formats.headings import ALIASES, SUBGROUPS, aliases_of, fold_heading, heading_key
from scoring.formats.items import without_point
from scoring.formats.tables import Table

MAX_ID_CHARACTERS = 180

IDENTIFIER_KINDS = ("lms_id", "school_id", "username", "email")
_KIND_OF_HEADING = {alias: kind for kind in IDENTIFIER_KINDS for alias in ALIASES[kind]}
_NOBODY = frozenset(("", "anonymous", "na", "none", "null", "unknown"))
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


class Identity(Struct, frozen=True, kw_only=True):
    """What a file says of a student. Whatever it does not say is blank."""

    lms_id: str = ""
    school_id: str = ""
    username: str = ""
    email: str = ""
    name: str = ""
    section: str = ""

    @property
    def identifiers(self) -> dict[str, str]:
        """By kind. Only these say that two rows are one student's: a name only suggests it."""
        return {kind: value for kind in IDENTIFIER_KINDS if (value := getattr(self, kind))}

    @property
    def label(self) -> str:
        return self.name or next(iter(self.identifiers.values()), "")


def identity_of(cells: list[str], header: Sequence[str], columns: Columns) -> Identity:
    """A row's student. Usernames and email addresses are case-folded."""
    found = {"name": name_of(cells, columns)}
    for column in (columns.student, *columns.identifiers):
        value = label_at(cells, column)
        if column is not None and fold_heading(value) not in _NOBODY:
            kind = _kind(heading_key(header[column]), value, columns.layout)
            found[kind] = found.get(kind) or (value.casefold() if kind in ("username", "email") else value)
    sections = {heading_key(header[column]): column for column in columns.groups}
    section = next((sections[alias] for alias in ALIASES["section"] if alias in sections), None)
    return Identity(**found, section=label_at(cells, section))


def _kind(heading: str, value: str, layout: Layout) -> str:
    if heading == "id" and layout in ("canvas", "new_quizzes"):
        return "lms_id"
    kind = _KIND_OF_HEADING.get(heading)
    # Google Forms heads email addresses 'Username', while an LMS's username may itself look like one.
    if _EMAIL.fullmatch(value) and (kind != "username" or layout == "google"):
        return "school_id" if kind == "school_id" and layout == "moodle" else "email"
    if kind is not None:
        return "username" if kind == "email" else kind
    # A column headed 'Student' holds ids in one file and names in the next.
    is_id = heading.endswith("id") or (" " not in value and any(map(str.isdigit, value)))
    return "school_id" if is_id else "name"


def name_of(cells: list[str], columns: Columns) -> str:
    return one_line(" ".join([cells[column] for column in columns.names]), MAX_ID_CHARACTERS)


def label_at(cells: list[str], column: int | None) -> str:
    """A cell as an id or a label: on one line, and of bounded length."""
    return "" if column is None else without_point(one_line(cells[column], MAX_ID_CHARACTERS))


def filled_column(table: Table, *names: str) -> int | None:
    """The first column of these names that names anybody: an open form writes 'anonymous' in each row."""
    return next(iter(_filled_columns(table, *names)), None)


def _filled_columns(table: Table, *names: str) -> list[int]:
    aliases, keys = aliases_of(*names), list(map(heading_key, table.header))
    named = sorted((aliases.index(key), column) for column, key in enumerate(keys) if key in aliases)
    return [column for _, column in named if set(map(fold_heading, table.sample(column))) - _NOBODY]


def with_students(table: Table, columns: Columns, *, roster: bool = False) -> Columns:
    """A layout's columns, with those that say who each student is. Only a roster may number them from 1."""
    whole = filled_column(table, "name")
    parts = (table.find("first_name"), table.find("last_name")) if whole is None else (whole,)
    names = tuple(column for column in parts if column is not None) or columns.names
    student, response_id = columns.student, columns.id
    identifiers = _filled_columns(table, "student")
    if columns.layout in ("long", "wide"):
        if student is None and names and _is_a_students_id(table, columns):
            student = response_id
        named = bool(names) or any(column != student for column in identifiers)
        if student is not None and named and _numbers_the_rows(table, student):
            stated = roster and heading_key(table.header[student]) != "id"
            if not stated:
                identifiers = [column for column in identifiers if column != student]
                student, response_id = None, student if response_id is None else response_id
    if student is None and identifiers:
        student = identifiers[0]
    return replace(
        columns,
        id=response_id,
        student=student,
        identifiers=tuple(column for column in identifiers if column != student),
        names=names,
        groups=tuple(at for at, heading in enumerate(table.header) if heading_key(heading) in SUBGROUPS),
    )


def _is_a_students_id(table: Table, columns: Columns) -> bool:
    """Whether an 'ID' beside names is the student's. It is not if each of her responses has another."""
    if columns.id is None or fold_heading(table.header[columns.id]) != "id":
        return False
    column = columns.questions[0].naming_column
    one_item = len({cell_at(row, column) for row in table.rows}) == 1
    return one_item or len(set(table.cells(columns.id))) < len(table.rows)


def _numbers_the_rows(table: Table, column: int) -> bool:
    """Whether the ids are 1, 2, 3 and so on, as they would be in the next class's file too."""
    ids = {label_at(row, column) for row in table.rows} - {""}
    return any(ids == set(map(str, range(first, first + len(ids)))) for first in (0, 1))
