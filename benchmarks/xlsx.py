"""Does our XLSX writer earn its place against XlsxWriter?

    python -m benchmarks.xlsx DATA_FOLDER [--rows N]

Both write ASAP's responses with the columns of an export, a row at a time, with text kept as text.
"""

import io
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import IO

import xlsxwriter

from benchmarks.datasets import data_parser, print_table, read_split
from scoring.formats.tables import NumberCell, to_cell
from scoring.formats.writing import Rows, write_xlsx


def write_with_library(file: IO[bytes], rows: Rows) -> None:
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if isinstance(cell, NumberCell):
                    sheet.write_number(row, column, float(cell))
                elif cell:
                    sheet.write_string(row, column, cell)


def seconds(write: Callable[[IO[bytes], Rows], None], rows: Sequence[Sequence[str]]) -> float:
    start = time.process_time()
    write(io.BytesIO(), rows)
    return time.process_time() - start


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    args = parser.parse_args()
    rows = [
        list(map(to_cell, (f"r{each.id}", each.text, each.score, "model", each.score2, 0.8, "", "An idea")))
        for each in islice(cycle(read_split(args.data, "asap", "train").responses), args.rows)
    ]
    writers = {"Rubricate": write_xlsx, "XlsxWriter": write_with_library}
    print_table(["Writer", "Seconds"], ([name, seconds(write, rows)] for name, write in writers.items()))


if __name__ == "__main__":
    main()
