"""A file of responses in any layout, for the commands and the Python API."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.formats.answered_items import file_items, match_items
from scoring.formats.cells import quoted
from scoring.formats.columns import Columns, QuestionColumns
from scoring.formats.entries import Entry, assign, groups_of, number_repeats, read_entries
from scoring.formats.files import StrPath, read_file
from scoring.formats.items import is_items_table
from scoring.formats.layouts import guess_columns
from scoring.formats.moodle import join_reports
from scoring.formats.table_files import choose_table, read_tables
from scoring.formats.tables import Table, Value
from scoring.items import Item, Response


def result_heading(columns: Columns, question: QuestionColumns, name: str) -> str:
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
        each = [groups_of(self.table, entry.row, self.columns) for entry in self.entries]
        return {name: [groups[name] for groups in each] for name in (each[0] if each else ())}

    @property
    def has_doubtful_zeros(self) -> bool:
        """Whether any zero was left unscored because Canvas writes the same for an ungraded essay."""
        return any(question.score in self.columns.unsure for question in self._asked.values())

    def with_results(self, results: Mapping[str, Sequence[Value]]) -> Table:
        """The same rows and order, plus columns that hold one value for each response."""
        added: dict[str, list[Value]] = {}
        for index, question in self._asked.items():
            for name, values in results.items():
                cells: list[Value] = [None] * len(self.table.rows)
                for entry, value in zip(self.entries, values, strict=True):
                    if entry.question == index:
                        cells[entry.row] = value
                added[result_heading(self.columns, question, name)] = cells
        return self.table.with_columns(added)

    def has_results(self, name: str) -> bool:
        headings = (result_heading(self.columns, question, name) for question in self._asked.values())
        return all(self.table.find(heading) is not None for heading in headings)

    def results(self, name: str) -> list[float | None]:
        """Read back numbers that `with_results` added."""
        columns = self._result_columns(name)
        return [self.table.score(entry.row, columns[entry.question]) for entry in self.entries]

    def result_texts(self, name: str) -> list[str]:
        columns = self._result_columns(name)
        return [self.table.rows[entry.row][columns[entry.question]] for entry in self.entries]

    def _result_columns(self, name: str) -> dict[int, int]:
        return {
            index: self.table.require(result_heading(self.columns, question, name))
            for index, question in self._asked.items()
        }

    @property
    def _asked(self) -> dict[int, QuestionColumns]:
        indexes = sorted({entry.question for entry in self.entries}) or [0]
        return {index: self.columns.questions[index] for index in indexes}


def read_responses(
    path: StrPath, items: Iterable[Item] | None = None, *, zeros_are_scores: bool = False
) -> list[Response]:
    """A file's responses. Canvas writes 0 for an ungraded essay, so its zeros count only if asked for."""
    return read_response_file(path, items, zeros_are_scores=zeros_are_scores).responses


def read_response_file(
    path: StrPath,
    items: Iterable[Item] | None = None,
    *,
    scored: bool = True,
    others: bool = False,
    texts: bool = True,
    zeros_are_scores: bool = False,
) -> ResponseFile:
    """Read responses, checking them against their items if those are given.

    Unless `scored`, human scores are not looked at. With `others`, a row may answer any other item too.
    Unless `texts`, a file of machine scores may have had its responses taken out, as people do to share it.
    """
    tables = response_tables(read_tables(read_file(path), PurePath(path).name))
    table = choose_table(tables, ("response",))
    if not texts and table.find("response") is None and table.find("machine_score") is not None:
        table = table.with_columns({"response": [""] * len(table.rows)})
    known = None if items is None else list(items)
    columns = _checked_columns(table, guess_columns(table), known or [], scored=scored)
    if zeros_are_scores:
        columns = replace(columns, unsure=())
    entries, problems = read_entries(table, columns)
    found = file_items(table, columns, entries)
    matches = match_items(found, known or [])
    if known and len(known) == len(found) == 1 and columns.questions[0].item is None:
        matches = {found[0].item.id: known[0]}
    for each in found:
        for entry in each.entries:
            if item := matches.get(each.item.id):
                assign(entry, item, table, columns)
            elif known is not None and not others:
                question = columns.questions[entry.question]
                column = question.response if question.item is None else question.item
                entry.problem = table.problem(entry.row, column, f"There is no item {quoted(entry.item)}.")
    if columns.layout != "long" and matches:
        # A quiz also has questions that are not short answers.
        wanted = {item.id for item in matches.values()}
        entries = [entry for entry in entries if entry.item in wanted]
    if problems := problems + [entry.problem for entry in entries if entry.problem]:
        raise min(problems, key=lambda problem: problem.row).error(len(problems) - 1)
    number_repeats(entries)
    responses = [
        Response(id=entry.id, item=entry.item, text=entry.text, score=entry.score, score2=entry.score2)
        for entry in entries
    ]
    return ResponseFile(table, columns, entries, responses)


def response_tables(tables: Sequence[Table]) -> list[Table]:
    """Those of a file's tables that seem to hold responses, or all of them if none does."""
    joined = join_reports(tables)
    long = [table for table in joined if table.find("response") is not None]
    others = [table for table in joined if table.find("response") is None and not is_items_table(table)]
    return long + [table for table in others if guess_columns(table).questions] or joined


def _checked_columns(table: Table, columns: Columns, items: Sequence[Item], *, scored: bool) -> Columns:
    """The guessed columns, checked against the items. A command has no preview to correct them in."""
    questions = list(columns.questions)
    if not questions or (columns.layout == "wide" and table.find("item") is not None):
        table.require("response")
    first = questions[0]
    if len(items) > 1 and columns.layout == "long" and first.naming_column is None:
        raise InputError(f"{table.name} has no column headed 'item', so its rows could answer any item.")
    if not scored:
        questions = [replace(question, score=None, score2=None) for question in questions]
    return replace(columns, questions=tuple(questions))
