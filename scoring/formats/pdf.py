"""The lines and pictures of a PDF file that has a text layer."""

import io
import logging
import re
from itertools import islice
from typing import Any

from scoring.errors import InputError
from scoring.formats.cells import one_line
from scoring.formats.files import damaged
from scoring.formats.lines import BULLET, DocumentLine, text_lines
from scoring.formats.pictures import MAX_PICTURES

MAX_PAGES = 60

_MIN_SHARE_LAID_OUT = 0.8  # Of a page's characters, for its layout to be trusted.
_FULL_LINE = 0.8  # Of the longest line. A line this long was broken by the page's edge.
_NARROWEST_PAGE = 60  # In characters.
_CELL_INDENT = " " * 16

logging.getLogger("pypdf").setLevel(logging.ERROR)


def read_pdf(data: bytes, name: str, *, book: bool) -> tuple[list[DocumentLine], list[bytes]]:
    from pypdf import PdfReader  # Slow to import, and most commands meet no document.

    pages = PdfReader(io.BytesIO(data)).pages
    if not book and len(pages) > MAX_PAGES:
        raise InputError(f"{name} has more than {MAX_PAGES} pages. Give one item at a time.")
    rows = [row for page in pages if page.get_contents() is not None for row in _page_rows(page)]
    images = (_pdf_image(page, key) for page in pages for key in page.images.keys())  # noqa: SIM118
    lines = text_lines("\n".join(_unwrap(rows)), name, book=book)
    return lines, [] if book else list(islice(images, 4 * MAX_PICTURES))


def _page_rows(page: Any) -> list[str]:
    """A page's lines without its number. Wide gaps are those between a table's cells."""
    laid_out, plain = page.extract_text(extraction_mode="layout"), page.extract_text()
    # The layout keeps tables, but leaves out text that is turned or that lies in a form placed on the page.
    whole = len("".join(laid_out.split())) >= _MIN_SHARE_LAID_OUT * len("".join(plain.split()))
    text = (laid_out if whole else plain).strip("\n")
    rows: list[str] = []
    for row in re.sub(r"(?i)\n *(?:page )?\d+(?: of \d+)? *$", "", text).split("\n"):
        cells = re.sub(r" {4,}", " | ", re.sub(r"^(\W|\w{1,2}[.)]) +", r"\1 ", row.strip()))
        if rows and " | " in rows[-1] and " | " not in cells and cells and row.startswith(_CELL_INDENT):
            rows[-1] += f" {cells}"  # A cell that ran over its line.
        else:
            rows.append(cells)
    return rows


def _pdf_image(page: Any, key: object) -> bytes:
    """A picture's bytes, or none if it cannot be unpacked, so that the text is still read."""
    try:
        with damaged("A picture"):
            return bytes(page.images[key].data)
    except InputError:
        return b""


def _unwrap(rows: list[str]) -> list[str]:
    """Join the lines that the page's edge broke."""
    full = _FULL_LINE * max([_NARROWEST_PAGE, *(len(one_line(row)) for row in rows)])
    joined: list[str] = []
    for before, row in zip(["", *rows], rows, strict=False):
        starts = not row or " | " in row or BULLET.match(row) or re.match(r"\w{1,2}[.)] ", row)
        runs_on = not before.endswith((".", "?", "!", ":", "”")) or row[:1].islower()
        if not starts and runs_on and len(one_line(before)) >= full:
            joined[-1] += " " + row
        else:
            joined.append(row)
    return joined
