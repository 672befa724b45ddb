"""Each student's total, as the files that Canvas and Moodle take."""

import re
from collections.abc import Sequence

from msgspec import Struct

from scoring.errors import InputError
from scoring.formats.identities import Identity
from scoring.formats.tables import to_cell

_MOODLE_IDENTIFIERS = {"email": "Email address", "username": "Username", "school_id": "ID number"}


class GradebookEntry(Struct, frozen=True):
    student: Identity
    total: float | None
    """None while the grade is incomplete."""
    feedback: str = ""


def partial_title(title: str) -> str:
    """A heading for a total of part of a quiz. Under the quiz's own, it would replace the whole grade."""
    return f"{title} (Rubricate questions only)"


def canvas_rows(grades: Sequence[GradebookEntry], title: str, possible: float) -> list[list[str]]:
    """Canvas finds a student by `ID`, which is its own number, then by the school's ids, then by her name."""
    complete = _complete(grades)
    numbered = all(each.student.lms_id for each in complete)
    school = [] if numbered else ["SIS User ID", "SIS Login ID"]
    # Canvas reads a number in brackets at the end of a heading as the id of an assignment.
    heading = re.sub(r"\((\d+)\)$", r"[\1]", title.strip())
    rows = [
        ["Student", "ID", *school, "Section", heading],
        ["    Points Possible", "", *[""] * len(school), "", to_cell(possible)],
    ]
    for each in complete:
        student = each.student
        ids = [] if numbered else [student.school_id, student.username or student.email or student.school_id]
        rows.append([student.label, student.lms_id, *ids, student.section, to_cell(each.total)])
    return rows


def moodle_rows(grades: Sequence[GradebookEntry], title: str) -> list[list[str]]:
    """Moodle finds every student of a file by one kind of identifier, and never by her name."""
    complete = _complete(grades)
    for kind, heading in _MOODLE_IDENTIFIERS.items():
        if all(kind in each.student.identifiers for each in complete):
            rows = ([each.student.identifiers[kind], to_cell(each.total), each.feedback] for each in complete)
            return [[heading, title, "Feedback"], *rows]
    raise InputError(
        "Moodle needs every student's email address, every username or every ID number, and some have only "
        "a name here, or another kind of id. Import the responses again with that column as the student id."
    )


def _complete(grades: Sequence[GradebookEntry]) -> list[GradebookEntry]:
    """The complete grades. Both gradebooks would erase a student's grade for a row that has none."""
    complete = [each for each in grades if each.total is not None]
    if not complete:
        raise InputError("No student's responses are all scored yet, so there is no grade to send.")
    return complete
