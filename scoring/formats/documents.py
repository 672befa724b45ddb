"""A TXT, Markdown, DOCX or PDF file as lines and pictures."""

from msgspec import Struct

from scoring.errors import InputError
from scoring.formats.files import (
    MAX_FILE_BYTES,
    MEGABYTE,
    check_size,
    damaged,
    decode,
    is_archive,
    open_archive,
)
from scoring.formats.lines import DocumentLine, check_length, text_lines
from scoring.formats.pdf import read_pdf
from scoring.formats.pictures import MAX_PICTURES, Picture, read_picture
from scoring.formats.word import read_docx

MAX_DOCUMENT_BYTES = 25 * MEGABYTE


class Document(Struct, frozen=True):
    lines: list[DocumentLine]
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
            lines, images = read_docx(data)
    elif b"%PDF-" in data[:1024]:
        with damaged(name):
            lines, images = read_pdf(data, name, book=book)
    else:
        lines, images = text_lines(decode(data, name), name, book=book), []
    check_length(sum(len(line.text) for line in lines), name, book=book)
    if not any(line.text for line in lines):
        raise InputError(f"{name} has no text. If it is a scan or a photograph, type or paste its text.")
    distinct = list(dict.fromkeys(() if book else images))
    pictures = tuple(filter(None, map(read_picture, distinct[:MAX_PICTURES])))
    return Document(lines, pictures, len(distinct) - len(pictures))


def _unknown_kind(name: str) -> InputError:
    return InputError(
        f"{name} is not TXT, Markdown, DOCX or PDF. Save it as one of those, or paste its text."
    )
