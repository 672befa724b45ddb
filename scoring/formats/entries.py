"""The responses in a table, once its columns are known."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

from msgspec import Struct

from scoring.errors import InputError
from scoring.formats import moodle
from scoring.formats.cells import one_line, parse_mark, plain_text, quoted
from scoring.formats.columns import Columns, Question
from scoring.formats.items import MAX_NAME_CHARACTERS, name_key
from scoring.formats.tables import Problem, Table
from scoring.items import Item

MAX_ID_CHARACTERS = 180
_NAME_LENGTH = 80

# A column of scores holds few different cells.
_mark = lru_cache(maxsize=1024)(parse_mark)


class Entry(Struct, gc=False):
    """A response, and where it stands in its table."""

    row: int
    question: int
    id: str
    item: str
    text: str
    student: str
    score: float | None = None
    score2: float | None = None
    out_of: float | None = None


def read_entries(table: Table, columns: Columns, items: Mapping[str, Item]) -> Iterator[Entry | Problem]:
    """Each response in file order, or what is wrong with it. `items` is keyed by `name_key`."""
    names = [_Names(table, question, items) for question in columns.questions]
    seen: Counter[tuple[str, str]] = Counter()
    for row, cells in enumerate(table.rows):
        if problem := table.overflow(row):
            yield problem
            continue
        if columns.layout == "moodle" and moodle.is_summary(cells, columns):
            continue
        student = _label(cells, columns.student)
        attempt = _label(cells, columns.attempt)
        known_as = _label(cells, columns.id) or " @ ".join(filter(None, (student, attempt)))
        for index, question in enumerate(columns.questions):
            text = plain_text(cells[question.response])
            if columns.layout == "moodle" and text == moodle.NO_ANSWER:
                text = ""
            if columns.layout == "canvas" and not (text or cells[question.response + 1].strip()):
                continue  # The student was not given this question.
            name, item = names[index].of(cells)
            if not name:
                yield table.problem(row, question.item, "The row does not say which item it answers.")
                continue
            # Without an id, a response is known by its text, so that another file cannot overwrite it.
            key = known_as[:MAX_ID_CHARACTERS] or "#" + hashlib.sha256(text.encode()).hexdigest()[:10]
            unique = key
            while seen[name, unique]:
                seen[name, key] += 1
                unique = f"{key} ({seen[name, key]})"
            seen[name, unique] = 1
            entry = Entry(row, index, unique, name, text, student)
            yield _add_scores(entry, table, question, item) or entry


def _label(cells: list[str], column: int | None) -> str:
    return "" if column is None else one_line(cells[column], MAX_ID_CHARACTERS)


def _add_scores(entry: Entry, table: Table, question: Question, item: Item | None) -> Problem | None:
    for field, column in (("score", question.score), ("score2", question.score2)):
        if column is None:
            continue
        cell = table.rows[entry.row][column]
        try:
            score, out_of = _mark(cell)
        except InputError as error:
            return table.problem(entry.row, column, str(error))
        if (
            item
            and score is not None
            and (score not in item.scale or out_of not in (None, item.scale.maximum))
        ):
            message = f"The score is {one_line(cell, 30)}, but item {quoted(item.id)} is scored {item.scale}."
            return table.problem(entry.row, column, message)
        setattr(entry, field, score)
        entry.out_of = out_of or entry.out_of
    return None


class _Names:
    """Says which item a row's response answers."""

    def __init__(self, table: Table, question: Question, items: Mapping[str, Item]) -> None:
        self._question = question
        self._items = items
        self._worded = {name_key(text): item for item in items.values() if (text := _wording(item))}
        self._spellings: dict[str, str] = {}
        self._found: dict[str, tuple[str, Item | None]] = {}
        wording = question.prompt if question.source is None else question.source
        self._varies = (
            wording is not None and len({name_key(cell) for cell in table.cells(wording)} - {""}) > 1
        )
        self._column = wording if question.item is None else question.item

    def of(self, cells: list[str]) -> tuple[str, Item | None]:
        cell = "" if self._column is None else cells[self._column]
        if cell not in self._found:
            self._found[cell] = self._find(cell)
        return self._found[cell]

    def _find(self, cell: str) -> tuple[str, Item | None]:
        question, wording = self._question, plain_text(cell)
        if question.item is not None:
            name = one_line(cell, MAX_NAME_CHARACTERS)
        elif self._varies or not question.name:
            name = _short_name(f"{question.name}: {wording}" if question.name else wording)
        else:
            name = question.name
        item = self._items.get(name_key(name))
        if item is None and not question.chosen:
            item = self._worded.get(name_key(wording or question.wording))
        return (item.id if item else self._spellings.setdefault(name_key(name), name)), item


def _wording(item: Item) -> str:
    return item.stimulus if item.kind == "paraphrase" else item.prompt


def _short_name(text: str) -> str:
    """Long questions that start alike stay different items."""
    name = one_line(text, _NAME_LENGTH)
    if name == one_line(text):
        return name
    return f"{name} {hashlib.sha256(name_key(text).encode()).hexdigest()[:6]}"
