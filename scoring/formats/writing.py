"""Tables as CSV, TSV or XLSX files, in which text stays text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape

from scoring.errors import InputError
from scoring.formats.delimited import protect
from scoring.formats.files import StrPath
from scoring.formats.tables import NumberCell, Table

Rows = Iterable[Sequence[str]]

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
XLSX_TYPE = f"{_TYPE}.sheet"

# Written here because XlsxWriter takes four times as long (`python -m benchmarks.xlsx`), and one sheet of
# plain cells needs only these parts.
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{XLSX_TYPE}.main+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_RELATION}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATION}">'
    '<sheets><sheet name="Scores" sheetId="1" r:id="rId1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_RELATION}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>',
}
_LONGEST_CELL = 32_700
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
# What XML cannot hold is written _x000B_, and so is an underscore that would look like the start of that.
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
# A number that a spreadsheet gives back digit for digit. 007 and 1.10 are not.
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}(?:\.[0-9]{0,3}[1-9])?|-?0\.[0-9]{0,3}[1-9]")


def write_table(path: StrPath, table: Table) -> None:
    """Write a table in the format that the path names: XLSX, TSV, or else CSV."""
    target = Path(path)
    if target.suffix.lower() in (".xls", ".ods"):
        raise InputError(f"{target.name} cannot be written. End its name with .xlsx or .csv.")
    # A device or a link, such as /dev/stdout, must not be replaced.
    direct = target.is_symlink() or (target.exists() and not target.is_file())
    draft = target if direct else target.with_name(f".{target.name}.part")
    rows = chain([table.header], table.rows)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            if target.suffix.lower() == ".xlsx":
                write_xlsx(file, rows)
            else:
                write_csv(file, rows, separator="\t" if target.suffix.lower() == ".tsv" else ",")
        if not direct:
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{target} could not be written: {error.strerror}.") from error


def write_csv(file: IO[bytes], rows: Rows, *, separator: str = ",", for_excel: bool = False) -> None:
    """Excel reads UTF-8 only after a byte-order mark, which many other programs take for text."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig" if for_excel else "utf-8", newline="")
    csv.writer(text, delimiter=separator).writerows(map(protect, row) for row in rows)
    text.detach()


def write_xlsx(file: IO[bytes], rows: Rows) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in _PARTS.items():
            archive.writestr(name, _DECLARATION + xml)
        with io.TextIOWrapper(archive.open("xl/worksheets/sheet1.xml", "w"), "utf-8", newline="") as sheet:
            sheet.write(
                f'{_DECLARATION}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
                '<pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews>'
                '<sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/><sheetData>'
            )
            sheet.writelines(f"<row>{''.join(map(_xlsx_cell, row))}</row>" for row in rows)
            sheet.write("</sheetData></worksheet>")


def _xlsx_cell(cell: str) -> str:
    if not cell:
        return "<c/>"
    if isinstance(cell, NumberCell) or _PLAIN_NUMBER.fullmatch(cell):
        return f"<c><v>{cell}</v></c>"
    if len(cell) > _LONGEST_CELL:
        cell = cell[:_LONGEST_CELL] + " [cut to fit a cell: the CSV export has all of it]"
    text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(cell))
    return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
