"""Each student's total, as a plain table and as the files that Canvas and Moodle take."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from scoring.errors import InputError
from scoring.formats.tables import to_cell

# For each item that a student was given, her score, or None while it is unscored.
Scores = dict[str, float | None]


def best_attempts(attempts: Iterable[tuple[Hashable, Scores]]) -> Scores:
    """A student's scores over her best attempt at each quiz. Each attempt comes with its quiz, or None.

    Attempts compete where they are at one quiz or share an item. One that is not fully scored might yet be
    the best, so it stands in for the rest.
    """
    contests: list[tuple[set[Hashable], Scores]] = []
    for quiz, scores in attempts:
        at: set[Hashable] = {*scores, quiz} - {None}
        rivals = [contest for contest in contests if contest[0] & at]
        contests = [contest for contest in contests if not contest[0] & at]
        best = max([scores, *(each for _, each in rivals)], key=_merit)
        contests.append((at.union(*(each for each, _ in rivals)), best))
    return {item: score for _, scores in contests for item, score in scores.items()}


def _merit(scores: Scores) -> float:
    return sum(math.inf if score is None else score for score in scores.values())


class StudentTotal(Struct):
    """One student's results."""

    key: str
    name: str
    section: str = ""
    scores: Scores = {}
    key_is_from_canvas: bool = False

    @property
    def total(self) -> float | None:
        """None until everything is scored: a part of a total would pass for a low grade."""
        known = [score for score in self.scores.values() if score is not None]
        return sum(known) if len(known) == len(self.scores) else None


def _possible(students: Sequence[StudentTotal], maxima: Mapping[str, float]) -> float:
    """The most that any student was asked for, since questions drawn at random are several items."""
    return max((sum(maxima[item] for item in each.scores) for each in students), default=0)


def totals_rows(students: Sequence[StudentTotal], maxima: Mapping[str, float]) -> Iterator[list[str]]:
    yield ["student", "name", *maxima, "total", "out_of", "unscored"]
    possible = _possible(students, maxima)
    for each in students:
        unscored = sum(score is None for score in each.scores.values())
        figures = (*map(each.scores.get, maxima), each.total, possible, unscored)
        yield [each.key, each.name, *map(to_cell, figures)]


def canvas_rows(students: Sequence[StudentTotal], maxima: Mapping[str, float], title: str) -> list[list[str]]:
    """Canvas finds a student by `ID`, which is its own number, then by the school's ids, then by her name."""
    numbered = [each.key_is_from_canvas and each.key.isdecimal() for each in students]
    school = [] if all(numbered) else ["SIS User ID", "SIS Login ID"]
    rows = [
        ["Student", "ID", *school, "Section", title],
        ["    Points Possible", "", *[""] * len(school), "", to_cell(_possible(students, maxima))],
    ]
    for each, has_number in zip(students, numbered, strict=True):
        number, other = (each.key, "") if has_number else ("", "" if each.key == each.name else each.key)
        rows.append(
            [each.name or each.key, number, *[other] * len(school), each.section, to_cell(each.total)]
        )
    return rows


def moodle_rows(students: Sequence[StudentTotal], feedback: Mapping[str, str], title: str) -> list[list[str]]:
    """Moodle finds a student by her email address or ID number, and never by her name."""
    if any(each.key == each.name for each in students):
        raise InputError(
            "Moodle needs each student's email address or ID number, and some have only a name here. "
            "Import the responses again with that column as the student id."
        )
    by_email = all("@" in each.key for each in students)
    header = ["Email address" if by_email else "ID number", title, "Feedback"]
    # For a new grade item, only a dash is read as no grade.
    return [
        header,
        *([each.key, to_cell(each.total) or "-", feedback.get(each.key, "")] for each in students),
    ]
