"""The responses in a table, once its columns are known."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from scoring.errors import InputError
from scoring.formats import canvas, moodle
from scoring.formats.cells import cell_at, mark_or_none, one_line, parse_mark, quoted
from scoring.formats.columns import NAME_LENGTH, Columns, QuestionColumns
from scoring.formats.identities import MAX_ID_CHARACTERS, label_at, name_of
from scoring.formats.items import MAX_NAME_CHARACTERS, name_key, without_point
from scoring.formats.markup import is_about_markup, plain_text
from scoring.formats.tables import Problem, Table
from scoring.items import Item

_TAKEN_FOR_A_FORMULA = (
    "A spreadsheet took this response for a formula and left #NAME? in its place. "
    "Use the file as it was before it was saved there, or type the response again."
)

# A column of scores holds few different cells.
_mark = lru_cache(maxsize=1024)(parse_mark)
_is_about_markup = lru_cache(maxsize=16)(is_about_markup)


class Entry(Struct, gc=False):
    """A response, and where it stands in its table."""

    row: int
    question: int
    id: str
    item: str
    text: str
    score: float | None = None
    score2: float | None = None
    out_of: float | None = None
    problem: Problem | None = None


def fingerprint(text: str) -> str:
    return "#" + hashlib.sha256(text.encode()).hexdigest()[:10]


def id_of(cells: list[str], columns: Columns) -> str:
    return label_at(cells, columns.id)


def student_of(cells: list[str], columns: Columns) -> tuple[str, str]:
    """A row's student: an id, or else the name again, and the name."""
    name = name_of(cells, columns)
    return label_at(cells, columns.student) or name, name


def groups_of(table: Table, row: int, columns: Columns) -> dict[str, str]:
    return {table.header[column]: label_at(table.rows[row], column) for column in columns.groups}


def read_entries(table: Table, columns: Columns) -> tuple[list[Entry], list[Problem]]:
    """The responses in file order, under the file's own item names, and the rows that cannot be read."""
    names = [_item_names(table, question) for question in columns.questions]
    graded = [_has_grades(table, question, columns) for question in columns.questions]
    entries, problems = [], []
    for row, cells in enumerate(table.rows):
        if problem := table.overflow(row):
            problems.append(problem)
            continue
        known_as = id_of(cells, columns) or " @ ".join(
            filter(None, (student_of(cells, columns)[0], label_at(cells, columns.attempt)))
        )
        for index, question in questions_given(cells, columns):
            text = _response_text(cells[question.response], columns)
            if name := names[index][row]:
                # Without an id, a response is known by its text, so that another file cannot overwrite it.
                entry = Entry(row, index, known_as[:MAX_ID_CHARACTERS] or fingerprint(text), name, text)
                _read_scores(entry, table, question)
                if entry.score == 0 and question.score in columns.unsure and (text or not graded[index]):
                    entry.score = None
                if text == "#NAME?":
                    entry.problem = table.problem(row, question.response, _TAKEN_FOR_A_FORMULA)
                entries.append(entry)
            else:
                problems.append(table.problem(row, question.item, "It does not say which item it answers."))
    return entries, problems


def questions_given(cells: list[str], columns: Columns) -> list[tuple[int, QuestionColumns]]:
    """The questions that a row's student was given, each with its index."""
    if columns.layout == "moodle" and moodle.is_no_attempt(cells, columns):
        return []
    return [
        (index, question)
        for index, question in enumerate(columns.questions)
        if canvas.was_given(cells, question, columns.layout)
    ]


def _response_text(cell: str, columns: Columns, *, literal: bool = False) -> str:
    skipped = columns.layout == "moodle" and cell.strip() == moodle.NO_ANSWER
    return "" if skipped else plain_text(cell, literal=literal)


def _has_grades(table: Table, question: QuestionColumns, columns: Columns) -> bool:
    """Whether grading has begun in a column of doubtful zeros. Then a blank response's 0 is a score."""
    column = question.score
    return column in columns.unsure and any(mark_or_none(cell_at(row, column))[0] for row in table.rows)


def _read_scores(entry: Entry, table: Table, question: QuestionColumns) -> None:
    for field, column in (("score", question.score), ("score2", question.score2)):
        if column is not None:
            try:
                score, out_of = _mark(table.rows[entry.row][column])
            except InputError as error:
                entry.problem = table.problem(entry.row, column, str(error))
            else:
                setattr(entry, field, score)
                entry.out_of = out_of or entry.out_of


def assign(entry: Entry, item: Item, table: Table, columns: Columns) -> None:
    """Make an entry a response to an item, whose scale its scores must fit."""
    entry.item = item.id
    question = columns.questions[entry.question]
    cell = table.rows[entry.row][question.response]
    if cell != entry.text and _is_about_markup(item.prompt, item.rubric):
        typed = _response_text(cell, columns, literal=True)
        entry.id = fingerprint(typed) if entry.id == fingerprint(entry.text) else entry.id
        entry.text = typed
    out_of = entry.out_of or question.maximum
    for score, column in ((entry.score, question.score), (entry.score2, question.score2)):
        if score is not None and (score not in item.scale or out_of not in (None, item.scale.maximum)):
            given = f"{score:g} out of {out_of:g}" if out_of else f"{score:g}"
            message = f"The score is {given}, but item {quoted(item.id)} is scored {item.scale}."
            entry.problem = table.problem(entry.row, column, message)


def number_repeats(entries: Iterable[Entry]) -> int:
    """Make ids unique within an item, as 'a', 'a (2)', and say how many had to change."""
    seen: dict[tuple[str, str], int] = {}
    changed = 0
    for entry in entries:
        first = entry.item, entry.id
        changed += first in seen
        while (entry.item, entry.id) in seen:
            seen[first] += 1
            entry.id = f"{first[1]} ({seen[first]})"
        seen[entry.item, entry.id] = 1
    return changed


def _item_names(table: Table, question: QuestionColumns) -> list[str]:
    """The item that each row's response answers, under the spelling that the file used first."""
    column = question.naming_column
    if column is None:
        return [question.name or "Responses"] * len(table.rows)
    cells = table.cells(column)
    distinct = dict.fromkeys(cells)
    if question.item is not None:
        names = {cell: without_point(one_line(cell, MAX_NAME_CHARACTERS)) for cell in distinct}
    elif not question.name:
        names = {cell: _short_name(plain_text(cell)) for cell in distinct}
    elif len({name_key(moodle.unshuffled(cell)) for cell in distinct} - {"", moodle.NO_ANSWER}) > 1:
        # Moodle puts questions that were drawn at random in one column.
        names = {
            cell: _short_name(f"{question.name}: {moodle.unshuffled(plain_text(cell))}") for cell in distinct
        }
    else:
        names = dict.fromkeys(distinct, question.name)
    spellings: dict[str, str] = {}
    names = {cell: spellings.setdefault(name_key(name), name) for cell, name in names.items()}
    return [names[cell] for cell in cells]


def without_fingerprint(name: str) -> str:
    """A name that was cut from a long question, as people are shown it."""
    return re.sub(r"(?<=…) #[0-9a-f]{6}$", "", name)


def _short_name(text: str) -> str:
    """A name for a long question, with a hash so that two that start alike stay different items."""
    name = one_line(text, NAME_LENGTH)
    return name if name == one_line(text) else f"{name} {fingerprint(name_key(text))[:7]}"
