"""Each student's total, as a plain table and as the files that Canvas and Moodle take."""

import math
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from scoring.errors import InputError
from scoring.formats.identities import Identity
from scoring.formats.tables import to_cell

# For each item that a student was given, her score, or None while it is unscored.
Scores = dict[str, float | None]

_MOODLE_IDENTIFIERS = {"email": "Email address", "username": "Username", "school_id": "ID number"}


def best_attempts(attempts: Iterable[tuple[Hashable, Scores]]) -> Scores:
    """A student's scores over her best attempt at each quiz. Each attempt comes with its quiz, or None.

    Attempts at one quiz, or that share an item, are compared. One that is not fully scored counts as the
    best, so that the total stays blank until it is.
    """
    groups: list[tuple[set[Hashable], Scores]] = []
    for quiz, scores in attempts:
        at: set[Hashable] = {*scores, quiz} - {None}
        rivals = [group for group in groups if group[0] & at]
        groups = [group for group in groups if not group[0] & at]
        best = max([scores, *(each for _, each in rivals)], key=_best_possible_total)
        groups.append((at.union(*(each for each, _ in rivals)), best))
    return {item: score for _, scores in groups for item, score in scores.items()}


def _best_possible_total(scores: Scores) -> float:
    return sum(math.inf if score is None else score for score in scores.values())


class StudentTotal(Struct):
    """One student's results."""

    key: str
    name: str
    scores: Scores = {}

    @property
    def total(self) -> float | None:
        """None until everything is scored: a part of a total would pass for a low grade."""
        known = [score for score in self.scores.values() if score is not None]
        return sum(known) if len(known) == len(self.scores) else None


def points_possible(students: Sequence[StudentTotal], maxima: Mapping[str, float]) -> float:
    """The most that any student was asked for, since questions drawn at random are several items."""
    return max((sum(maxima[item] for item in each.scores) for each in students), default=0)


def totals_rows(students: Sequence[StudentTotal], maxima: Mapping[str, float]) -> Iterator[list[str]]:
    yield ["student", "name", *maxima, "total", "out_of", "unscored"]
    possible = points_possible(students, maxima)
    for each in students:
        unscored = sum(score is None for score in each.scores.values())
        figures = (*map(each.scores.get, maxima), each.total, possible, unscored)
        yield [each.key, each.name, *map(to_cell, figures)]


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
    """Both gradebooks erase a student's grade where her row has none, so she gets no row."""
    complete = [each for each in grades if each.total is not None]
    if not complete:
        raise InputError("No student's responses are all scored yet, so there is no grade to send.")
    return complete
