"""The one table reader. Every cell stays text, and every row remembers its number in the user's file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.formats.cells import parse_score, quoted
from scoring.formats.delimited import read_delimited
from scoring.formats.files import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    StrPath,
    check_size,
    damaged,
    decode,
    is_archive,
    open_archive,
    read_file,
)
from scoring.formats.headings import ALIASES, count_known_headings, find_header, fold_heading, heading_key
from scoring.formats.markup import plain_text
from scoring.formats.workbooks import read_sheets

SHEET_HEADING = "Sheet"

_HEADER_SEARCH_ROWS = 30
_SAMPLE_ROWS = 200
_WIDEST_SHEET = 16_384  # Excel's, so no row that it saves has more cells.
_TOTALS = ("total", "totals", "grandtotal", "average", "mean", "overallaverage")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")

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
        aliases = (alias for name in names for alias in ALIASES.get(name, (fold_heading(name),)))
        return next((folded.index(alias) for alias in aliases if alias in folded), None)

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


def read_table(path: StrPath, needs: Sequence[str] = ()) -> Table:
    """A file's table: of several sheets, the one that has the needed columns."""
    table = choose_table(read_tables(read_file(path), PurePath(path).name), needs)
    for name in needs:
        table.require(name)
    table.check_rows()
    return table


def choose_table(tables: Sequence[Table], needs: Sequence[str]) -> Table:
    fitting = [table for table in tables if all(table.find(name) is not None for name in needs)]
    if needs and len(fitting) > 1:
        names = " and ".join(table.name for table in fitting[:2])
        raise InputError(f"{names} could both be meant, and their headings differ. Keep only one of them.")
    return max(fitting or tables, key=lambda table: count_known_headings(table.header))


def read_tables(data: bytes, name: str) -> list[Table]:
    """Every table of a file. Sheets with the same headings, such as one for each class, are one table."""
    check_size(len(data), name)
    alike: dict[tuple[str, ...], list[tuple[str, Table]]] = {}
    room = MAX_ROWS
    for sheet, rows in _sheets(data, name):
        if table := build_table(rows, name, room):
            alike.setdefault(tuple(map(fold_heading, table.header)), []).append((sheet, table))
            room -= len(table.rows)
    if not alike:
        raise InputError(f"{name} is empty.")
    return [_stack(sheets, named=len(alike) > 1) for sheets in alike.values()]


def _stack(sheets: list[tuple[str, Table]], *, named: bool) -> Table:
    sheet, first = sheets[0]
    name = f"{first.name} ({sheet})" if named else first.name
    rows = [row for _, table in sheets for row in table.rows]
    stacked = Table(name, first.header, rows, [number for _, table in sheets for number in table.numbers])
    if len(sheets) == 1:
        return stacked
    return stacked.with_columns({SHEET_HEADING: [sheet for sheet, table in sheets for _ in table.rows]})


def _sheets(data: bytes, name: str, *, packed: bool = False) -> Iterator[tuple[str, Iterable[list[str]]]]:
    if data.startswith(_OLD_EXCEL):
        yield from read_sheets(data, name)
    elif is_archive(data):
        archive = open_archive(data, name)
        members = [member for member in archive.infolist() if _is_table(member.filename)]
        if _WORKBOOK_PARTS & set(archive.namelist()):
            yield from read_sheets(data, name)
        elif members and not packed:
            check_size(sum(member.file_size for member in members), f"Unpacked, {name}")
            for member in members:
                with damaged(name), archive.open(member) as file:
                    inner = file.read(member.file_size)
                for sheet, rows in _sheets(inner, name, packed=True):
                    yield sheet or PurePath(member.filename).stem, rows
        else:
            raise _not_a_table(name)
    elif data.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b", b"{\\rtf")):
        raise _not_a_table(name)
    else:
        yield "", read_delimited(decode(data, name), name)


def _is_table(member: str) -> bool:
    return member.lower().endswith(_TABLE_SUFFIXES) and not PurePath(member).name.startswith(".")


def _not_a_table(name: str) -> InputError:
    return InputError(f"{name} is not a table. Use CSV, TSV, XLSX, XLS or ODS, or a zip that holds one.")


def build_table(cells: Iterable[list[str]], name: str, room: int = MAX_ROWS) -> Table | None:
    """The table in some rows, without titles, totals, empty rows, empty margins and repeated headers."""
    filled = ((number, row) for number, row in enumerate(cells, 1) if "".join(row).strip())
    top = list(islice(filled, _HEADER_SEARCH_ROWS))
    if not top:
        return None
    if any(len(row) > _WIDEST_SHEET for _, row in top):
        raise _too_wide(name)
    start = find_header([row for _, row in top])
    header = top[start][1]
    width = len(header)
    if width > MAX_COLUMNS:
        raise _too_wide(name)
    numbers: list[int] = []
    rows: list[list[str]] = []
    for number, row in chain(top[start + 1 :], filled):
        if len(row) > _WIDEST_SHEET:
            raise _too_wide(name)
        if len(row) != width:
            while len(row) > width and not row[-1].strip():
                row.pop()
            row.extend([""] * (width - len(row)))
        if row != header or width == 1:
            numbers.append(number)
            rows.append(row)
        if len(rows) > room or len(rows) * width > MAX_CELLS:
            raise InputError(
                f"{name} has more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Split it into smaller files."
            )
    if rows and _is_footer(rows, header):
        del rows[-1], numbers[-1]
    for column in reversed(range(width)):
        if not header[column].strip() and not any(row[column].strip() for row in rows):
            for row in (header, *rows):
                del row[column]
    return Table(name, [heading.strip() for heading in header], rows, numbers)


def _too_wide(name: str) -> InputError:
    return InputError(f"{name} has more than {MAX_COLUMNS:,} columns. Remove those that are not needed.")


def _is_footer(rows: list[list[str]], header: list[str]) -> bool:
    """A last row of totals, or the fence that closes a table copied from a chat or a wiki."""
    label, *others = (cell.strip() for cell in rows[-1])
    if label == "```":
        return not any(others)
    numeric = not any(character.isalpha() for cell in others for character in cell)
    if not numeric or fold_heading(label) not in _TOTALS or fold_heading(header[0]) in ALIASES["response"]:
        return False
    # An item may be called "mean", and its responses may be numbers.
    return sum(row[0].strip() == label for row in rows) == 1
