"""A table of pairs: a source, and a student's paraphrase of it."""

from msgspec import Struct

from scoring.formats.files import StrPath
from scoring.formats.layouts import score_columns
from scoring.formats.table_files import read_table
from scoring.formats.tables import Table


class Pair(Struct, frozen=True):
    id: str
    source: str
    response: str
    score: float | None = None


class PairFile(Struct, frozen=True):
    table: Table
    pairs: list[Pair]
    """One for each row of the table."""


def read_pairs(path: StrPath, *, scored: bool = True) -> PairFile:
    table = read_table(path, needs=("source", "response"))
    ids, score, source = table.find("id"), score_columns(table)[0], table.require("source")
    sources, responses = table.texts(source), table.texts(table.require("response"))
    if "" in sources:
        raise table.problem(sources.index(""), source, "There is no text to paraphrase.").error()
    pairs = [
        Pair(
            str(row + 1) if ids is None else cells[ids].strip(),
            sources[row],
            responses[row],
            table.score(row, score) if scored and score is not None else None,
        )
        for row, cells in enumerate(table.rows)
    ]
    return PairFile(table, pairs)
