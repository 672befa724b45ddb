"""A program that reads a workbook on standard input, and writes its sheets' rows as lines of JSON.

A file of a few kilobytes can make a spreadsheet reader ask for gigabytes, and the reader then aborts its
whole process. So it gets a process of its own, with a ceiling on its memory where the system has one.
"""

import io
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

import msgspec
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

DAMAGED = 1
TOO_LARGE = 3

_MEMORY = 1_500_000_000

# The number formats that change what a cell says: an id's (000, 000\-000, "S"0000), and a percentage's.
_LITERAL = r'\\.|"[^"]*"|[- ]'
_ID_FORMAT = re.compile(rf"(?!0$)(?:{_LITERAL})*+(?:0(?:{_LITERAL})*+)++")
_PERCENT_FORMAT = re.compile(r"0(?:\.0+)?%")
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace("\0", "")  # A database cannot hold NUL.
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds")
    return cell.value if isinstance(cell, CellError) else str(cell)


def _shown(number: float, style: str) -> str:
    """Nothing is rounded away, though the format may hide it."""
    if _PERCENT_FORMAT.fullmatch(style):
        return f"{number * 100:.12g}%"
    pieces = re.findall(rf"{_LITERAL}|0", style)
    places = [at for at, piece in enumerate(pieces) if piece == "0"]
    digits = _text(number).zfill(len(places))
    if not digits.isdecimal():
        return _text(number)
    pieces = [piece.removeprefix("\\").strip('"') for piece in pieces]
    spare = len(digits) - len(places)
    for at, digit in zip(places, [digits[: spare + 1], *digits[spare + 1 :]], strict=True):
        pieces[at] = digit
    return "".join(pieces)


def _formats(data: bytes, sheet: str) -> dict[int, dict[int, str]]:
    """By row and column, the cells of an XLSX sheet that have such a format. The reader gives no formats."""
    try:
        archive = ZipFile(io.BytesIO(data))
        styles, book, links = (
            ElementTree.fromstring(archive.read(f"xl/{part}"))
            for part in ("styles.xml", "workbook.xml", "_rels/workbook.xml.rels")
        )
    except (BadZipFile, KeyError, ElementTree.ParseError):
        return {}
    codes = _BUILT_IN_FORMATS | {
        each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")
    }
    used = (codes.get(each.get("numFmtId", ""), "") for each in styles.iterfind("{*}cellXfs/*"))
    kept = {
        at: code
        for at, code in enumerate(used)
        if _ID_FORMAT.fullmatch(code) or _PERCENT_FORMAT.fullmatch(code)
    }
    if not kept:
        return {}
    entry = next(each for each in book.iterfind("{*}sheets/*") if each.get("name") == sheet)
    link = next(value for name, value in entry.items() if name.endswith("}id"))
    target = next(each.get("Target", "") for each in links if each.get("Id") == link)
    cell = rf'<(?:\w+:)?c(?=[^<>]*? s="({"|".join(map(str, kept))})")[^<>]*? r="([A-Z]+)(\d+)"[^<>/]*>'
    found: dict[int, dict[int, str]] = {}
    for match in re.finditer(cell.encode(), archive.read(target[1:] if target[0] == "/" else f"xl/{target}")):
        column = sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(match[2])))
        found.setdefault(int(match[3]) - 1, {})[column - 1] = kept[int(match[1])]
    return found


def main(most_cells: int, most_bytes: int) -> None:
    """Each visible sheet is a line with its name, and then a line for each row."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The ceiling may be lower already.
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    data = sys.stdin.buffer.read()
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    write = sys.stdout.buffer.write
    for sheet in workbook.sheets_metadata:
        if sheet.typ != SheetTypeEnum.WorkSheet or sheet.visible != SheetVisibleEnum.Visible:
            continue
        formats = _formats(data, sheet.name)
        cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
        most_cells -= cells.height * cells.width
        write(msgspec.json.encode(_text(sheet.name)) + b"\n")
        # Rows come from the sheet's first, and cells from the first column that is in use.
        left = cells.start[1] if cells.start else 0
        rows: Iterable[Sequence[object]] = cells.iter_rows(preserve_errors=True) if cells.height else ()
        for at, row in enumerate(rows):
            texts = [_text(cell) for cell in row]
            for column, style in formats.get(at, {}).items():
                if 0 <= column - left < len(row) and isinstance(number := row[column - left], float):
                    texts[column - left] = _shown(number, style)
            most_bytes -= write(msgspec.json.encode(texts) + b"\n")
            if most_cells < 0 or most_bytes < 0:
                sys.exit(TOO_LARGE)


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    except (CalamineError, MemoryError) as error:
        sys.exit(TOO_LARGE if isinstance(error, MemoryError) or "limit exceeded" in str(error) else DAMAGED)
