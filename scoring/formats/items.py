"""A table of items, one a row."""

import unicodedata
from collections.abc import Iterable

from scoring.errors import InputError
from scoring.formats.cells import one_line, parse_score, quoted
from scoring.formats.files import StrPath
from scoring.formats.headings import fold_heading
from scoring.formats.markup import is_about_markup, plain_text
from scoring.formats.scales import gives_half_marks
from scoring.formats.table_files import read_table
from scoring.formats.tables import Problem, Table
from scoring.items import MAX_SCORE_POINTS, Item, Kind, Scale

MAX_NAME_CHARACTERS = 200
MAX_ITEMS = 500

_KINDS: dict[str, Kind] = {"": "short_answer", "shortanswer": "short_answer", "paraphrase": "paraphrase"}


def without_point(name: str) -> str:
    """Data tools save the id 5 as 5.0."""
    return name[:-2] if name.endswith(".0") and name[:-2].isdigit() else name


def name_key(name: str) -> str:
    """Two names that differ only in case or spacing name one item."""
    return without_point(one_line(unicodedata.normalize("NFKC", name)).casefold())


def by_name(items: Iterable[Item]) -> dict[str, Item]:
    return {name_key(item.id): item for item in items}


def is_items_table(table: Table) -> bool:
    return table.find("max_score") is not None and table.find("response") is None


def read_items(path: StrPath) -> list[Item]:
    items, problems = item_rows(read_table(path, needs=("max_score",)))
    if problems:
        raise problems[0].error(len(problems) - 1)
    return list(items.values())


def item_rows(table: Table) -> tuple[dict[int, Item], list[Problem]]:
    """The item in each sound row, and what is wrong with the others."""
    found = table.find("item", "id", "name", "title")
    names = table.require("item") if found is None else found
    table.require("max_score")
    if table.find("rubric", "prompt", "stimulus") is None:
        table.require("rubric")
    if not table.rows:
        raise InputError(f"{table.name} has a header but no items.")
    fields = ("unit", "prompt", "stimulus", "rubric", "kind", "min_score", "max_score", "step")
    columns = {field: column for field in fields if (column := table.find(field)) is not None}
    items: dict[str, tuple[int, Item]] = {}
    problems = []
    for row, cells in enumerate(table.rows):
        name = one_line(cells[names], MAX_NAME_CHARACTERS)
        result = table.overflow(row) or _item(table, row, name, columns)
        if isinstance(result, Problem):
            problems.append(result)
        elif not name:
            problems.append(table.problem(row, names, "The item has no name."))
        elif items.setdefault(name_key(name), (row, result))[1] != result:
            problems.append(table.problem(row, names, f"An earlier row is also named {quoted(name)}."))
    return dict(items.values()), problems


def _item(table: Table, row: int, name: str, columns: dict[str, int]) -> Item | Problem:
    cells = {field: table.rows[row][column] for field, column in columns.items()}
    literal = is_about_markup(plain_text(cells.get("prompt", "")))
    texts = {field: plain_text(cell, literal=literal and field == "rubric") for field, cell in cells.items()}
    kind = _KINDS.get(fold_heading(texts.get("kind", "")))
    if kind is None:
        return table.problem(row, columns["kind"], "The kind must be 'short answer' or 'paraphrase'.")
    numbers: dict[str, float | None] = {"min_score": 0.0, "max_score": None, "step": None}
    field = "max_score"
    try:
        for field in numbers:
            if (number := parse_score(texts.get(field, ""))) is not None:
                numbers[field] = number
        field = "max_score"
        minimum, maximum, step = numbers.values()
        if minimum is None or maximum is None:
            raise InputError("The item needs a highest score.")
        if step is None:
            halves = gives_half_marks(texts.get("rubric", "")) and 2 * (maximum - minimum) < MAX_SCORE_POINTS
            step = 0.5 if halves else 1.0
        scale = Scale(minimum, maximum, step)
    except InputError as error:
        return table.problem(row, columns[field], str(error))
    return Item(
        id=name,
        scale=scale,
        kind=kind,
        unit=one_line(texts.get("unit", ""), MAX_NAME_CHARACTERS),
        prompt=texts.get("prompt", ""),
        stimulus=texts.get("stimulus", ""),
        rubric=texts.get("rubric", ""),
    )
