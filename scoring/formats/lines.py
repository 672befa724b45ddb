"""A document's lines, and reading them from plain text or Markdown.

Whatever the source, a list's entry starts with "- " and a table's cells are joined by " | ".
"""

import re
from collections.abc import Iterable

from msgspec import Struct

from scoring.errors import InputError
from scoring.formats.cells import one_line
from scoring.formats.markup import plain_text

MAX_DOCUMENT_CHARACTERS = 200_000
_LONGEST_HEADING = 60
BULLET = re.compile(r"^(?:[•◦▪■●○‣\uf0a7\uf0b7] ?|[-*+–·] )")


class DocumentLine(Struct, frozen=True):
    text: str
    heading: bool = False


def check_length(characters: int, name: str, *, book: bool) -> None:
    if not book and characters > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"{name} has over {MAX_DOCUMENT_CHARACTERS:,} characters. Give one item at a time.")


def text_lines(text: str, name: str = "The text", *, book: bool = False) -> list[DocumentLine]:
    """Plain text, with Markdown's marks understood where it has them."""
    check_length(len(text), name, book=book)
    lines: list[DocumentLine] = []
    for typed in plain_text(text.replace("\0", "")).split("\n"):
        line = BULLET.sub("- ", one_line(typed.strip().replace("\t", " | "))).removeprefix("> ")
        line = re.sub(r"^- \| ", "- ", re.sub(r"^(\w[.)]) \| ", r"\1 ", line))
        if re.fullmatch(r"={3,}|-{3,}", line) and lines and 0 < len(lines[-1].text) < _LONGEST_HEADING:
            lines[-1] = DocumentLine(lines[-1].text, heading=True)
        elif not re.fullmatch(r"[-=_*|: ]{3,}|```\w*", line):
            marked = re.fullmatch(r"#{1,6} (.*)", line)
            line = re.sub(
                r"!?\[([^][]{0,200})\]\([^() ]*\)", r"\1", marked[1].rstrip("# ") if marked else line
            )
            line = re.sub(r"(?<![\w*])(\*{1,3}|__|`)([^\s*_`][^*`]{0,500}?)\1(?![\w*])", r"\2", line)
            if line.startswith("|"):
                line = table_row(line.strip("|").split("|"))
            lines.append(DocumentLine(line, heading=bool(marked)))
    return lines


def table_row(cells: Iterable[str]) -> str:
    return " | ".join(map(one_line, cells)).strip()
