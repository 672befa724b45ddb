"""Each student's total, as a plain table and as the files that Canvas and Moodle take."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from scoring.errors import InputError
from scoring.formats.tables import to_cell


class Standing(Struct):
    """One student's results."""

    key: str
    name: str
    section: str = ""
    scores: dict[str, float | None] = {}
    """For each item that she was given, her best score, or None while any attempt is unscored."""

    def add(self, item: str, score: float | None) -> None:
        best = self.scores.get(item, score)
        self.scores[item] = None if score is None or best is None else max(best, score)

    @property
    def total(self) -> float | None:
        """None until everything is scored: a part of a total would pass for a low grade."""
        known = [score for score in self.scores.values() if score is not None]
        return sum(known) if len(known) == len(self.scores) else None


def _possible(standings: Sequence[Standing], maxima: Mapping[str, float]) -> float:
    """The most that any student was asked for, since questions drawn at random are several items."""
    return max((sum(maxima[item] for item in each.scores) for each in standings), default=0)


def totals_rows(standings: Sequence[Standing], maxima: Mapping[str, float]) -> Iterator[list[str]]:
    yield ["student", "name", *maxima, "total", "out_of", "unscored"]
    possible = _possible(standings, maxima)
    for each in standings:
        unscored = sum(score is None for score in each.scores.values())
        figures = (*map(each.scores.get, maxima), each.total, possible, unscored)
        yield [each.key, each.name, *map(to_cell, figures)]


def canvas_rows(standings: Sequence[Standing], maxima: Mapping[str, float], title: str) -> list[list[str]]:
    """Canvas finds a student by its own number, or else by her name."""
    rows = [
        ["Student", "ID", "Section", title],
        ["    Points Possible", "", "", to_cell(_possible(standings, maxima))],
    ]
    for each in standings:
        number = each.key if each.key.isdecimal() else ""
        rows.append([each.name or each.key, number, each.section, to_cell(each.total)])
    return rows


def moodle_rows(standings: Sequence[Standing], feedback: Mapping[str, str], title: str) -> list[list[str]]:
    """Moodle finds a student by her email address or ID number, and never by her name."""
    if any(each.key == each.name for each in standings):
        raise InputError(
            "Moodle needs each student's email address or ID number, and some have only a name here. "
            "Import the responses again with that column as the student id."
        )
    by_email = all("@" in each.key for each in standings)
    header = ["Email address" if by_email else "ID number", title, "Feedback"]
    return [header, *([each.key, to_cell(each.total), feedback.get(each.key, "")] for each in standings)]
