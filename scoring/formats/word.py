"""The lines and pictures of a DOCX file."""

import io
import re
from collections.abc import Iterator
from typing import Any

from scoring.formats.cells import one_line
from scoring.formats.lines import BULLET, DocumentLine, table_row

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
# Word stores a text box twice, and keeps what a tracked change took away.
_HIDDEN = ("}Fallback", "}del", "}moveFrom", "}pPr")
# Around raised text. XML cannot hold either character.
_RAISED, _LOWERED = "\1", "\2"


def read_docx(data: bytes) -> tuple[list[DocumentLine], list[bytes]]:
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


def _blocks(container: Any, styles: dict[str, str]) -> Iterator[DocumentLine]:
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


def _row(cells: list[list[DocumentLine]]) -> Iterator[DocumentLine]:
    """A table's row on one line. A list inside a cell follows it, entry by entry."""
    if len(cells) == 1:
        yield from cells[0]
        return
    prose = (" ".join(line.text for line in cell if not line.text.startswith("- ")) for cell in cells)
    yield DocumentLine(table_row(prose).rstrip("| "))
    yield from (line for cell in cells for line in cell if line.text.startswith("- "))


def _paragraph(paragraph: Any, styles: dict[str, str]) -> Iterator[DocumentLine]:
    marks = {f"{_WORD}tab": " ", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}noBreakHyphen": "-"}
    parts = list(_visible(paragraph, f"{_WORD}txbxContent"))
    text = "".join(
        _typed(part) if part.tag in (f"{_WORD}t", f"{_MATH}t") else marks.get(part.tag, "") for part in parts
    )
    # 10 with a raised 3 is not 103, but a raised "st" is no power.
    text = re.sub(f"{_RAISED}(?=[-+−]?\\d)", "^", text.replace(_LOWERED + _RAISED, ""))
    text = text.replace(_RAISED, "").replace(_LOWERED, "")
    style = styles.get(paragraph.style, "")
    heading = style.startswith(("heading", "title"))
    numbered = paragraph.xpath("w:pPr/w:numPr/w:numId[@w:val!='0']")
    if text.strip() and not heading and (numbered or style.startswith(("list bullet", "list number"))):
        text = "- " + one_line(text)
    yield from (DocumentLine(one_line(BULLET.sub("- ", line.strip())), heading) for line in text.split("\n"))
    for box in parts:
        if box.tag == f"{_WORD}txbxContent":
            yield from _blocks(box, styles)


def _typed(element: Any) -> str:
    run, text = element.getparent(), element.text or ""
    struck = run.find(f"{_WORD}rPr/{_WORD}strike")
    if struck is not None and struck.get(f"{_WORD}val") not in ("0", "false"):
        return ""
    in_power = run.getparent().tag == f"{_MATH}sup"
    raised = run.find(f"{_WORD}rPr/{_WORD}vertAlign[@{_WORD}val='superscript']") is not None
    return f"{_RAISED}{text}{_LOWERED}" if in_power or raised else text
