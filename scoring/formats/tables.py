"""A table. Every cell stays text, and every row remembers its number in the user's file."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.formats.cells import parse_score, quoted
from scoring.formats.headings import aliases_of, heading_key
from scoring.formats.markup import plain_text

_SAMPLE_ROWS = 200

Value = str | float | None


class NumberCell(str):
    """A cell that a spreadsheet should hold as a number."""

    __slots__ = ()


def to_cell(value: Value) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return NumberCell(f"{round(float(value), 6) + 0:.12g}")


class Table(Struct, frozen=True):
    """Rows under a header. No row is shorter than the header."""

    name: str
    header: list[str]
    rows: list[list[str]]
    numbers: list[int] = []
    """Each row's number as a spreadsheet shows it."""

    def find(self, *names: str) -> int | None:
        """The column with the first of these names, or with what people call it, in any case or spacing."""
        folded = [heading_key(heading) for heading in self.header]
        return next((folded.index(alias) for alias in aliases_of(*names) if alias in folded), None)

    def require(self, name: str) -> int:
        column = self.find(name)
        if column is None:
            headings = ", ".join(quoted(heading) for heading in self.header[:12])
            raise InputError(f"{self.name} has no column headed '{name}'. Its headings are {headings}.")
        return column

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def sample(self, column: int) -> list[str]:
        """The filled cells at the top of a column, from which to guess what it holds."""
        return [row[column] for row in self.rows[:_SAMPLE_ROWS] if row[column].strip()]

    def texts(self, column: int) -> list[str]:
        return [plain_text(row[column]) for row in self.rows]

    def scores(self, column: int) -> list[float | None]:
        return [self.score(row, column) for row in range(len(self.rows))]

    def score(self, row: int, column: int) -> float | None:
        try:
            return parse_score(self.rows[row][column])
        except InputError as error:
            raise self.problem(row, column, str(error)).error() from error

    def number(self, row: int) -> int:
        return self.numbers[row] if self.numbers else row + 2

    def problem(self, row: int, column: int | None, message: str) -> "Problem":
        heading = "" if column is None else self.header[column]
        if column and not any(map(str.isalpha, heading)):
            heading = (
                f"{heading} after {self.header[column - 1]}"  # Canvas heads each score with its maximum.
            )
        return Problem(self.name, self.number(row), heading, message)

    def overflow(self, row: int) -> "Problem | None":
        """A row with too many cells has a stray separator, so its cells are under the wrong headings."""
        if len(self.rows[row]) == len(self.header):
            return None
        return self.problem(
            row,
            None,
            f"It has {len(self.rows[row])} cells under {len(self.header)} headings. "
            "Give each column a heading, and put text that holds a separator in quotation marks.",
        )

    def check_rows(self) -> None:
        for row in range(len(self.rows)):
            if problem := self.overflow(row):
                raise problem.error()

    def without_header(self) -> "Table":
        """For a file whose first row only looked like a header."""
        header = [f"Column {column + 1}" for column in range(len(self.header))]
        return Table(self.name, header, [self.header, *self.rows], [self.number(0) - 1, *self.numbers])

    def with_columns(self, columns: Mapping[str, Sequence[Value]]) -> "Table":
        """The same rows and order, plus columns."""
        wider = Widening(self.header, list(columns))
        rows = [wider.row(row, added) for row, *added in zip(self.rows, *columns.values(), strict=True)]
        return replace(self, header=wider.header, rows=rows)


class Widening:
    """Adds columns to rows. An earlier export's are replaced; a user's own of the same name is kept."""

    def __init__(self, header: Sequence[str], added: Sequence[str]) -> None:
        exported = len(added) > 1 and set(added) <= set(header)
        self._width = len(header)
        self._kept = [at for at, heading in enumerate(header) if not (exported and heading in added)]
        kept = (header[at] for at in self._kept)
        self.header = [*(f"{name} (original)" if name in added else name for name in kept), *added]

    def row(self, cells: Sequence[str], added: Iterable[Value]) -> list[str]:
        return [*[cells[at] for at in self._kept], *map(to_cell, added), *cells[self._width :]]


class Problem(Struct, frozen=True):
    """What is wrong at one place in a table."""

    table: str
    row: int
    column: str
    message: str

    def error(self, others: int = 0) -> InputError:
        column = f", column {quoted(self.column)}" if self.column else ""
        more = f" There {'is 1 more problem' if others == 1 else f'are {others:,} more problems'}."
        return InputError(f"{self.table}, row {self.row}{column}: {self.message}{more if others else ''}")
