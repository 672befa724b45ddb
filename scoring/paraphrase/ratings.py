"""A file of pairs that people rated, on any of the paper's dimensions."""

from msgspec import Struct
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.formats.cells import quoted
from scoring.formats.files import StrPath
from scoring.formats.headings import fold_heading
from scoring.formats.pairs import read_pairs
from scoring.formats.tables import Table

FEWEST_RATINGS = 10

# A second rater's column has the same heading with a 2 after it.
_HEADINGS = {
    "quality": ("score", "paraphrase quality", "human quality", "quality"),
    "semantic": ("semantic completeness", "human semantic", "semantic"),
    "lexical": ("lexical similarity", "human lexical", "lexical"),
    "syntactic": ("syntactic similarity", "human syntactic", "syntactic"),
    "writing": ("human writing quality", "writing quality"),
}
_ASSESSED = ("quality", "semantic", "lexical", "syntactic", "writing_quality")
_SPLIT_HEADINGS = ("trn test val", "train test", "split", "partition", "set")
_PARTS = {
    **dict.fromkeys(("train", "training", "trn", "1"), "train"),
    **dict.fromkeys(("test", "testing", "tst", "2"), "test"),
    **dict.fromkeys(("val", "valid", "validation", "dev", "3"), "validation"),
}

Column = list[float | None]


class Ratings(Struct, frozen=True):
    pairs: list[tuple[str, str]]
    first: dict[str, Column]
    """By dimension, quality first if it was rated."""
    second: dict[str, Column]
    parts: list[str] | None
    """For each pair "train", "test" or "validation", where the file says."""

    @property
    def target(self) -> str:
        """The dimension to predict."""
        return next(iter(self.first))


def read_ratings(path: StrPath) -> Ratings:
    file = read_pairs(path, scored=False)
    table = file.table
    if is_assessed(table):  # Then these columns are the machine's.
        table = replace(table, header=["" if heading in _ASSESSED else heading for heading in table.header])
    first, second = {}, {}
    for dimension, headings in _HEADINGS.items():
        if column := _rated(table, *headings) or _rated(table, *(f"{heading} 1" for heading in headings)):
            first[dimension] = column
            if column := _rated(table, *(f"{heading}2" for heading in headings)):
                second[dimension] = column
    if not first:
        raise InputError(f"{table.name} has no ratings. Put them in a column headed 'score'.")
    ratings = Ratings([(pair.source, pair.response) for pair in file.pairs], first, second, _parts(table))
    parts = ratings.parts or ["train"] * len(file.pairs)
    known = [
        score
        for score, part in zip(first[ratings.target], parts, strict=True)
        if score is not None and part == "train"
    ]
    if len(known) < FEWEST_RATINGS:
        raise InputError(
            f"{table.name} has {len(known)} rated pairs to train on, and {FEWEST_RATINGS} are needed."
        )
    if len(set(known)) == 1:
        raise InputError(
            f"Every pair to train on in {table.name} is rated {known[0]:g}, so there is nothing to learn."
        )
    return ratings


def is_assessed(table: Table) -> bool:
    """Whether `rubricate paraphrase` wrote it."""
    return {"verdict", "med_ls"} <= set(table.header)


def _rated(table: Table, *headings: str) -> Column | None:
    column = table.find(*headings)
    scores = [] if column is None else table.scores(column)
    return scores if any(score is not None for score in scores) else None


def _parts(table: Table) -> list[str] | None:
    column = table.find(*_SPLIT_HEADINGS)
    if column is None:
        return None
    cells = [fold_heading(cell.removesuffix(".0")) for cell in table.cells(column)]
    # A column headed "set" may well number classes or texts, and then is no split.
    if not any(cells) or (
        fold_heading(table.header[column]) == "set" and not any(cell.startswith("tr") for cell in cells)
    ):
        return None
    for row, cell in enumerate(cells):
        if cell not in _PARTS:
            raise table.problem(row, column, f"Write train, test or validation, not {quoted(cell)}.").error()
    return [_PARTS[cell] for cell in cells]
