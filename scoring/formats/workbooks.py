"""The sheets of an XLSX, XLS or ODS file, with every cell as text."""

import subprocess
import sys
from collections.abc import Iterator
from itertools import groupby
from tempfile import TemporaryFile

import msgspec

from scoring.errors import InputError
from scoring.formats import workbook_process
from scoring.formats.files import MAX_CELLS, MAX_FILE_BYTES, damaged

_SECONDS = 120


def read_sheets(data: bytes, name: str) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each visible sheet's name and rows. A sheet's rows must be read before the next sheet is asked for."""
    # -P, or the program's neighbours would hide standard modules of the same names.
    command = [sys.executable, "-P", workbook_process.__file__, str(MAX_CELLS), str(2 * MAX_FILE_BYTES)]
    with TemporaryFile() as lines:
        with damaged(name):
            ended = subprocess.run(
                command, input=data, stdout=lines, stderr=subprocess.DEVNULL, timeout=_SECONDS
            )
            if ended.returncode not in (0, workbook_process.DAMAGED):
                raise InputError(
                    f"{name} unpacks to more cells or text than a file may hold. "
                    "Split it, or clear any stray cell far from the table."
                )
            ended.check_returncode()
        lines.seek(0)
        sheet = ""
        for is_name, values in groupby(map(msgspec.json.decode, lines), lambda value: isinstance(value, str)):
            if is_name:
                *_, sheet = values
            else:
                yield sheet, values
