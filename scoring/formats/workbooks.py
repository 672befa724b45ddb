"""The sheets of an XLSX, XLS or ODS file, with every cell as text."""

import io
from collections.abc import Iterator
from datetime import datetime

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from scoring.errors import InputError
from scoring.formats.files import MAX_CELLS, damaged


def read_sheets(data: bytes, name: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Each visible sheet's name and rows."""
    with damaged(name):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in workbook.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
            with damaged(name):
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                if cells.height * cells.width > MAX_CELLS:
                    raise InputError(
                        f"{name} spans over {MAX_CELLS:,} cells. Split it, or clear far-off stray cells."
                    )
                rows = [[_text(cell) for cell in row] for row in cells.iter_rows()] if cells.height else []
            yield sheet.name, rows


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace("\0", "")  # A database cannot hold NUL.
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds")
    return str(cell)
