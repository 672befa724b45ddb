"""The students of a class, from a class list, a gradebook or a quiz's export."""

import re

from scoring.errors import InputError
from scoring.formats.columns import Columns
from scoring.formats.entries import questions_given
from scoring.formats.headings import fold_heading
from scoring.formats.identities import Identity, filled_column, identity_of, with_students
from scoring.formats.layouts import guess_columns
from scoring.formats.tables import Table

# Canvas lists these among the students of a gradebook.
_NOT_STUDENTS = frozenset(("pointspossible", "studenttest", "teststudent"))
_STAFF = re.compile("teacher|instructor|ta$|teachingassistant|observer|designer|manager", re.IGNORECASE)


def read_roster(table: Table) -> list[Identity]:
    """Each student once, in the file's order. In a list with no ids, namesakes stay two students."""
    table.check_rows()
    columns = _columns(table)
    role = table.find("role", "roles")
    students: dict[object, Identity] = {}
    for row, cells in enumerate(table.rows):
        student = identity_of(cells, table.header, columns)
        is_staff = role is not None and _STAFF.search(fold_heading(cells[role]))
        if student.label and fold_heading(student.name) not in _NOT_STUDENTS and not is_staff:
            # A file of responses has a row for each attempt or question.
            repeats = student.name if questions_given(cells, columns) else row
            students.setdefault(tuple(student.identifiers.items()) or repeats, student)
    if not students:
        raise InputError(f"{table.name} names no students. Head a column 'Name', 'Student ID' or 'Email'.")
    return list(students.values())


def _columns(table: Table) -> Columns:
    guessed = guess_columns(table)
    if guessed.layout != "wide":
        return guessed
    if {"student", "id", "section"} <= set(map(fold_heading, table.header)):
        return with_students(table, Columns(layout="canvas", questions=(), student=table.find("id")))
    student = filled_column(table, "school_id", "id", "student")
    return with_students(table, Columns(layout="wide", questions=(), student=student), roster=True)
