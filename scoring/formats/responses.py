"""A file of responses in any layout, for the commands and the Python API."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.formats.cells import one_line, quoted
from scoring.formats.columns import Columns, Question
from scoring.formats.entries import Entry, read_entries
from scoring.formats.files import StrPath, read_file
from scoring.formats.items import by_name, name_key
from scoring.formats.layouts import guess_columns
from scoring.formats.moodle import join_reports
from scoring.formats.tables import Problem, Table, Value, choose_table, read_tables
from scoring.items import Item, Response


def result_heading(columns: Columns, question: Question, name: str) -> str:
    """A row that answers several items gets a column of each result for each of them."""
    return name if columns.layout == "long" else f"{question.name} {name}"


class ResponseFile(Struct, frozen=True):
    """Responses, with the user's own rows that they came from."""

    table: Table
    columns: Columns
    entries: list[Entry]
    responses: list[Response]

    @property
    def groups(self) -> dict[str, list[str]]:
        """Each subgroup column's value for each response."""
        return {
            self.table.header[column]: [
                one_line(self.table.rows[entry.row][column]) for entry in self.entries
            ]
            for column in self.columns.groups
        }

    def with_results(self, results: Mapping[str, Sequence[Value]]) -> Table:
        """The same rows and order, plus columns that hold one value for each response."""
        added: dict[str, list[Value]] = {}
        for index, question in enumerate(self.columns.questions):
            for name, values in results.items():
                cells: list[Value] = [None] * len(self.table.rows)
                for entry, value in zip(self.entries, values, strict=True):
                    if entry.question == index:
                        cells[entry.row] = value
                added[result_heading(self.columns, question, name)] = cells
        return self.table.with_columns(added)

    def has_results(self, name: str) -> bool:
        return all(self.table.find(heading) is not None for heading in self._headings(name))

    def results(self, name: str) -> list[float | None]:
        """Read back numbers that `with_results` added."""
        columns = [self.table.require(heading) for heading in self._headings(name)]
        return [self.table.score(entry.row, columns[entry.question]) for entry in self.entries]

    def result_texts(self, name: str) -> list[str]:
        columns = [self.table.require(heading) for heading in self._headings(name)]
        return [self.table.rows[entry.row][columns[entry.question]] for entry in self.entries]

    def _headings(self, name: str) -> list[str]:
        return [result_heading(self.columns, question, name) for question in self.columns.questions]


def read_responses(path: StrPath, items: Iterable[Item] | None = None) -> list[Response]:
    return read_response_file(path, items).responses


def read_response_file(
    path: StrPath, items: Iterable[Item] | None = None, *, scored: bool = True, others: bool = False
) -> ResponseFile:
    """Read responses, checking them against their items if those are given.

    Unless `scored`, human scores are not looked at. With `others`, a row may answer any other item too.
    """
    tables = join_reports(read_tables(read_file(path), PurePath(path).name))
    table = choose_table([each for each in tables if guess_columns(each).questions] or tables, ("response",))
    known = by_name(items or ())
    columns = _fit(table, guess_columns(table), known, scored=scored)
    entries, problems = [], []
    for entry in read_entries(table, columns, known):
        if isinstance(entry, Problem):
            problems.append(entry)
        elif items is not None and not others and name_key(entry.item) not in known:
            question = columns.questions[entry.question]
            column = question.response if question.item is None else question.item
            problems.append(table.problem(entry.row, column, f"There is no item {quoted(entry.item)}."))
        else:
            entries.append(entry)
    if problems:
        raise problems[0].error(len(problems) - 1)
    responses = [
        Response(id=entry.id, item=entry.item, text=entry.text, score=entry.score, score2=entry.score2)
        for entry in entries
    ]
    return ResponseFile(table, columns, entries, responses)


def _fit(table: Table, columns: Columns, items: Mapping[str, Item], *, scored: bool) -> Columns:
    """The guessed columns, held to the items. A command has no preview in which to correct a guess."""
    questions = list(columns.questions)
    if not questions or (columns.layout == "wide" and table.find("item") is not None):
        table.require("response")
    first = questions[0]
    if len(questions) == 1 and first.item is None and first.prompt is None and len(items) <= 1:
        only = next((item.id for item in items.values()), first.name or "item")
        questions = [replace(first, name=only, source=None)]
    elif columns.layout == "long" and first.item is None and first.prompt is None:
        raise InputError(f"{table.name} has no column headed 'item', so its rows could answer any item.")
    elif columns.layout != "long" and items:
        # A quiz also has questions that are not short answers.
        wordings = {*items, *(name_key(item.prompt) for item in items.values() if item.prompt)}
        asked = [
            question
            for question in questions
            if question.prompt is not None or {name_key(question.name), name_key(question.wording)} & wordings
        ]
        questions = asked or questions
    if not scored:
        questions = [replace(question, score=None, score2=None) for question in questions]
    return replace(columns, questions=tuple(questions))
