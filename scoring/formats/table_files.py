"""The one table reader: finds the tables in a file of any kind, and their headers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import PurePath

from scoring.errors import InputError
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
from scoring.formats.headings import ALIASES, count_known_headings, find_header, fold_heading
from scoring.formats.tables import Table
from scoring.formats.workbooks import read_sheets

SHEET_HEADING = "Sheet"

_HEADER_SEARCH_ROWS = 30
_WIDEST_SHEET = 16_384  # Excel's, so no row that it saves has more cells.
_TOTALS = ("total", "totals", "grandtotal", "average", "mean", "overallaverage")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")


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
