"""A TXT, Markdown, DOCX or PDF file as lines and pictures.

Whatever the source, a list's entry starts with "- " and a table's cells are joined by " | ".
"""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from scoring.errors import InputError
from scoring.formats.cells import one_line, plain_text
from scoring.formats.files import (
    MAX_FILE_BYTES,
    MEGABYTE,
    check_size,
    damaged,
    decode,
    is_archive,
    open_archive,
)
from scoring.formats.pictures import MAX_PICTURES, Picture, read_picture

MAX_DOCUMENT_BYTES = 25 * MEGABYTE
MAX_DOCUMENT_CHARACTERS = 200_000
MAX_PAGES = 60

_BULLET = re.compile(r"^(?:[•◦▪■●○‣\uf0a7\uf0b7] ?|[-*+–·] )")
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
# Word stores a text box twice, and keeps what a tracked change took away.
_HIDDEN = ("}Fallback", "}del", "}moveFrom", "}pPr")

logging.getLogger("pypdf").setLevel(logging.ERROR)


class Line(Struct, frozen=True):
    text: str
    heading: bool = False


class Document(Struct, frozen=True):
    lines: list[Line]
    pictures: tuple[Picture, ...] = ()
    lost_pictures: int = 0
    """How many more could not be shown."""


def read_document(data: bytes, name: str, *, book: bool = False) -> Document:
    """A `book` may be as long as a file may be, and its pictures are not read."""
    limit = MAX_FILE_BYTES if book else MAX_DOCUMENT_BYTES
    check_size(len(data), name, limit)
    if data.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff")):
        raise _unknown_kind(name)
    if is_archive(data):
        if "word/document.xml" not in open_archive(data, name, 2 * limit).namelist():
            raise _unknown_kind(name)
        with damaged(name):
            lines, images = _read_docx(data)
    elif b"%PDF-" in data[:1024]:
        with damaged(name):
            lines, images = _read_pdf(data, name, book=book)
    else:
        lines, images = text_lines(decode(data, name), name, book=book), []
    _check_length(sum(len(line.text) for line in lines), name, book=book)
    if not any(line.text for line in lines):
        raise InputError(f"{name} has no text. If it is a scan or a photograph, type or paste its text.")
    distinct = list(dict.fromkeys(() if book else images))
    pictures = tuple(filter(None, map(read_picture, distinct[:MAX_PICTURES])))
    return Document(lines, pictures, len(distinct) - len(pictures))


def _unknown_kind(name: str) -> InputError:
    return InputError(
        f"{name} is not TXT, Markdown, DOCX or PDF. Save it as one of those, or paste its text."
    )


def _check_length(characters: int, name: str, *, book: bool) -> None:
    if not book and characters > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"{name} has over {MAX_DOCUMENT_CHARACTERS:,} characters. Give one item at a time.")


def text_lines(text: str, name: str = "The text", *, book: bool = False) -> list[Line]:
    """Plain text, with Markdown's marks understood where it has them."""
    _check_length(len(text), name, book=book)
    lines: list[Line] = []
    for typed in plain_text(text.replace("\0", "")).split("\n"):
        line = _BULLET.sub("- ", one_line(typed.strip().replace("\t", " | "))).removeprefix("> ")
        line = re.sub(r"^- \| ", "- ", re.sub(r"^(\w[.)]) \| ", r"\1 ", line))
        if re.fullmatch(r"={3,}|-{3,}", line) and lines and 0 < len(lines[-1].text) < 60:
            lines[-1] = Line(lines[-1].text, heading=True)
        elif not re.fullmatch(r"[-=_*|: ]{3,}|```\w*", line):
            marked = re.fullmatch(r"#{1,6} (.*)", line)
            line = re.sub(
                r"!?\[([^][]{0,200})\]\([^() ]*\)", r"\1", marked[1].rstrip("# ") if marked else line
            )
            line = re.sub(r"(?<![\w*])(\*{1,3}|__|`)([^\s*_`][^*`]{0,500}?)\1(?![\w*])", r"\2", line)
            if line.startswith("|"):
                line = _table_row(line.strip("|").split("|"))
            lines.append(Line(line, heading=bool(marked)))
    return lines


def _table_row(cells: Iterable[str]) -> str:
    return " | ".join(map(one_line, cells)).strip()


def _read_docx(data: bytes) -> tuple[list[Line], list[bytes]]:
    import docx  # Slow to import, and most commands meet no document.

    document = docx.Document(io.BytesIO(data))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    related = document.part.related_parts
    images = [
        related[target].blob
        for element in _visible(document.element.body)
        if element.tag.endswith(("}blip", "}imagedata"))
        and (target := element.get(f"{_RELATION}embed") or element.get(f"{_RELATION}id")) in related
    ]
    return list(_blocks(document.element.body, styles)), images


def _visible(element: Any, stop: str = "") -> Iterator[Any]:
    """An element's descendants in reading order, without looking inside those with the tag `stop`."""
    for child in element.iterchildren("*"):
        if not child.tag.endswith(_HIDDEN):
            yield child
            if child.tag != stop:
                yield from _visible(child, stop)


def _blocks(container: Any, styles: dict[str, str]) -> Iterator[Line]:
    for block in container.iterchildren("*"):
        if block.tag == f"{_WORD}p":
            yield from _paragraph(block, styles)
        elif block.tag == f"{_WORD}tr":
            cells = [
                list(_blocks(cell, styles))
                for cell in _visible(block, f"{_WORD}tc")
                if cell.tag.endswith("}tc")
            ]
            yield from _row(cells)
        elif not block.tag.endswith(_HIDDEN):
            yield from _blocks(block, styles)


def _row(cells: list[list[Line]]) -> Iterator[Line]:
    """A table's row on one line. A list inside a cell follows it, entry by entry."""
    if len(cells) == 1:
        yield from cells[0]
        return
    prose = (" ".join(line.text for line in cell if not line.text.startswith("- ")) for cell in cells)
    yield Line(_table_row(prose).rstrip("| "))
    yield from (line for cell in cells for line in cell if line.text.startswith("- "))


def _paragraph(paragraph: Any, styles: dict[str, str]) -> Iterator[Line]:
    marks = {f"{_WORD}tab": " ", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}noBreakHyphen": "-"}
    parts = list(_visible(paragraph, f"{_WORD}txbxContent"))
    text = "".join(
        (part.text or "") if part.tag in (f"{_WORD}t", f"{_MATH}t") else marks.get(part.tag, "")
        for part in parts
    )
    style = styles.get(paragraph.style, "")
    heading = style.startswith(("heading", "title"))
    numbered = paragraph.xpath("w:pPr/w:numPr/w:numId[@w:val!='0']")
    if text.strip() and not heading and (numbered or style.startswith(("list bullet", "list number"))):
        text = "- " + one_line(text)
    yield from (Line(one_line(_BULLET.sub("- ", line.strip())), heading) for line in text.split("\n"))
    for box in parts:
        if box.tag == f"{_WORD}txbxContent":
            yield from _blocks(box, styles)


def _read_pdf(data: bytes, name: str, *, book: bool) -> tuple[list[Line], list[bytes]]:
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
    text = page.extract_text(extraction_mode="layout").strip("\n")
    rows: list[str] = []
    for row in re.sub(r"(?i)\n *(?:page )?\d+(?: of \d+)? *$", "", text).split("\n"):
        cells = re.sub(r" {4,}", " | ", re.sub(r"^(\W|\w{1,2}[.)]) +", r"\1 ", row.strip()))
        if rows and " | " in rows[-1] and " | " not in cells and cells and row.startswith(" " * 16):
            rows[-1] += f" {cells}"  # A cell that ran over its line.
        else:
            rows.append(cells)
    return rows


def _pdf_image(page: Any, key: object) -> bytes:
    """A picture that cannot be unpacked must not cost the user her text."""
    try:
        with damaged("A picture"):
            return bytes(page.images[key].data)
    except InputError:
        return b""


def _unwrap(rows: list[str]) -> list[str]:
    """Join the lines that the page's edge broke."""
    full = 0.8 * max([60, *(len(one_line(row)) for row in rows)])
    joined: list[str] = []
    for before, row in zip(["", *rows], rows, strict=False):
        starts = not row or " | " in row or _BULLET.match(row) or re.match(r"\w{1,2}[.)] ", row)
        runs_on = not before.endswith((".", "?", "!", ":", "”")) or row[:1].islower()
        if not starts and runs_on and len(one_line(before)) >= full:
            joined[-1] += " " + row
        else:
            joined.append(row)
    return joined
