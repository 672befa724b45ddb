"""A program that reads a workbook on standard input, and writes its sheets' rows as lines of JSON.

A file of a few kilobytes can make a spreadsheet reader ask for gigabytes, and the reader then aborts its
whole process. So it gets a process of its own, with a ceiling on its memory where the system has one.
"""

import io
import sys
from contextlib import suppress
from datetime import datetime

import msgspec
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

DAMAGED = 1
TOO_LARGE = 3

_MEMORY = 1_500_000_000


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace("\0", "")  # A database cannot hold NUL.
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds")
    return cell.value if isinstance(cell, CellError) else str(cell)


def main(most_cells: int, most_bytes: int) -> None:
    """Each visible sheet is a line with its name, and then a line for each row."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # The ceiling may be lower already.
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    write = sys.stdout.buffer.write
    for sheet in workbook.sheets_metadata:
        if sheet.typ != SheetTypeEnum.WorkSheet or sheet.visible != SheetVisibleEnum.Visible:
            continue
        cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
        most_cells -= cells.height * cells.width
        write(msgspec.json.encode(_text(sheet.name)) + b"\n")
        for row in cells.iter_rows(preserve_errors=True) if cells.height else ():
            most_bytes -= write(msgspec.json.encode([_text(cell) for cell in row]) + b"\n")
            if most_cells < 0 or most_bytes < 0:
                sys.exit(TOO_LARGE)


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    except (CalamineError, MemoryError) as error:
        sys.exit(TOO_LARGE if isinstance(error, MemoryError) or "limit exceeded" in str(error) else DAMAGED)
