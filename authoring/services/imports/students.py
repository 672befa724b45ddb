"""The students that a file's rows belong to."""

import re
from collections.abc import Collection, Iterable

from authoring.models import Project, Student
from authoring.services.imports.bulk import chunks, insert_rows
from scoring.formats import Columns, Entry, Problem, Table, quoted, student_of


def id_clashes(project: Project, table: Table, columns: Columns) -> dict[int, Problem]:
    """By row: an id that is another student's, as where each class is numbered from 1.

    Two students taken for one would share the better of their totals. Names that share a word are one's,
    and so are all that come with one email address.
    """
    if columns.student is None or not columns.names:
        return {}
    named = [student_of(cells, columns) for cells in table.rows]
    names = {key: name for key, (_, name) in _stored(project, {key for key, _ in named}).items() if name}
    return {
        row: table.problem(
            row,
            columns.student,
            f"{quoted(key)} is already the id of a student of another name. "
            "If the ids only number the rows, set their column to 'Not used'.",
        )
        for row, (key, name) in enumerate(named)
        if name and "@" not in key
        if names.setdefault(key, name) != name and _words(name).isdisjoint(_words(names[key]))
    }


def name_clashes(table: Table, columns: Columns, entries: Iterable[Entry]) -> dict[int, Problem]:
    """By row: a name with no id that answers an item again, and so may be two students'.

    A form's timestamp does not make it one student's second attempt. A number does, or Moodle's own record.
    """
    if not columns.names:
        return {}
    first_rows: dict[tuple[str, str, str], int] = {}
    clashes = {}
    for entry in entries:
        cells = table.rows[entry.row]
        key, name = student_of(cells, columns)
        attempt = "" if columns.attempt is None else cells[columns.attempt].strip()
        answer = name, entry.item, attempt if attempt.isdecimal() or columns.layout == "moodle" else ""
        if name and key == name and (first := first_rows.setdefault(answer, entry.row)) != entry.row:
            clashes[entry.row] = table.problem(
                entry.row,
                columns.names[0],
                f"{quoted(name)} is also in row {table.number(first)}, and has no student id to say whether "
                "that is the same student. Make two students' names differ, or add a column of student ids.",
            )
    return clashes


def add_students(project: Project, table: Table, columns: Columns) -> tuple[dict[str, int], list[int | None]]:
    """Students' ids by key, and each row's. A row that is left out has one too, to be deleted with her."""
    named = [student_of(cells, columns) for cells in table.rows]
    names: dict[str, str] = {}
    for key, name in named:
        if key and not names.get(key):
            names[key] = name
    known = _stored(project, names)
    insert_rows(
        Student(project=project), ("key", "name"), (row for row in names.items() if row[0] not in known)
    )
    ids = {key: pk for key, (pk, _) in _stored(project, names).items()}
    return ids, [ids.get(key) for key, _ in named]


def _stored(project: Project, keys: Collection[str]) -> dict[str, tuple[int, str]]:
    students = project.students.values_list("key", "pk", "name")
    return {key: (pk, name) for some in chunks(list(keys)) for key, pk, name in students.filter(key__in=some)}


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))
