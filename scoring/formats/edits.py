"""Edits for the command line: a table of decisions on alternatives, or an exported item."""

from pathlib import PurePath
from typing import Literal

from scoring.formats.cells import one_line, quoted
from scoring.formats.files import StrPath, read_file
from scoring.formats.headings import fold_heading
from scoring.formats.item_file import is_item_file, item_from_bytes
from scoring.formats.table_files import choose_table, read_tables
from scoring.patterns.classes import split_list
from scoring.patterns.edits import DecideAlternative, Edit

_COLUMNS = ("item", "word", "alternative", "decision")
_DECISIONS: dict[str, Literal["accept", "reject"]] = {
    "accept": "accept", "accepted": "accept", "yes": "accept",
    "reject": "reject", "rejected": "reject", "no": "reject",
}  # fmt: skip


def read_edits(path: StrPath) -> dict[str, tuple[Edit, ...]]:
    """Each item's edits, in order."""
    data, name = read_file(path), PurePath(path).name
    if is_item_file(data):
        file = item_from_bytes(data, name)
        return {file.item.id: file.edits}
    table = choose_table(read_tables(data, name), _COLUMNS)
    columns = [table.require(heading) for heading in _COLUMNS]
    table.check_rows()
    edits: dict[str, list[Edit]] = {}
    for row, cells in enumerate(table.rows):
        item, word, alternative, decided = values = [one_line(cells[column]) for column in columns]
        if "" in values:
            raise table.problem(row, columns[values.index("")], "The cell is empty.").error()
        decision = _DECISIONS.get(fold_heading(decided))
        if decision is None:
            raise table.problem(row, columns[-1], f"{quoted(decided)} must be 'accept' or 'reject'.").error()
        edits.setdefault(item, []).extend(
            DecideAlternative(word=word, alternative=text, decision=decision)
            for text in split_list(alternative)
        )
    return {item: tuple(log) for item, log in edits.items()}
