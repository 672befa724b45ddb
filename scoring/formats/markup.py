"""The text that a rich-text editor's HTML showed. Tags that a person typed stay as she typed them."""

import html
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import unquote

PICTURE = "\ufffc"
"""Stands in a text for a picture, a recording or anything else that only a person can judge."""

_CONTAINERS = frozenset(("p", "div", "ul", "ol", "table", "blockquote", "pre", "figure", "html", "body"))
_BLOCKS = _CONTAINERS | {"br", "hr", "li", "tr", "figcaption", "caption", *(f"h{n}" for n in range(1, 7))}
_STRUCK = frozenset(("s", "strike", "del"))
_UNSEEN = frozenset(("script", "style", "head"))
_EMBEDDED = frozenset(("img", "svg", "math", "video", "audio", "iframe", "object", "embed", "canvas"))
_VOID = frozenset(("br", "hr", "img", "embed", "col", "link", "meta", "source", "track", "wbr"))
_SCRIPTS = frozenset(("sub", "sup"))
_STYLES = frozenset(
    ("a", "b", "i", "u", "em", "strong", "span", "font", "code", "mark", "small", "big", "ins", "kbd", "tt",
     "td", "th", "tbody", "thead", "tfoot", "colgroup", "o:p", "annotation")
)  # fmt: skip
_KNOWN = _BLOCKS | _STRUCK | _UNSEEN | _EMBEDDED | _VOID | _SCRIPTS | _STYLES

# Known tags with well-formed attributes only, so that `a<b and c>d` and `vector<int>` stay as typed.
_ATTRIBUTES = r"""(?:\s++(?:[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++)|controls|allowfullscreen))*+"""
_TAG = re.compile(rf"</?(?:{'|'.join(sorted(_KNOWN))}){_ATTRIBUTES}\s*+/?>", re.IGNORECASE)
_TAG_OR_BRACKET = re.compile(rf"({_TAG.pattern}|<!--[^<]*?-->)|<", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
# "Write &lt; for it" is about the entity, while "x &lt; 4" was escaped on its way here.
_TALK_OF_ENTITIES = re.compile(
    rf"(?i)(?:^|\b(?:the|an?|use|using|write|type|with|as|is) ){_ENTITY.pattern}\W*$"
    rf"|\b(?:use|using|write|type) {_ENTITY.pattern}|{_ENTITY.pattern} (?:entity|for|means|instead)\b"
)
_NAMES_MARKUP = re.compile(r"\b(?:x?html5?|xml|markup)\b", re.IGNORECASE)
# An editor writes nothing like these, and a person who explains a tag does.
_TALK_OF_TAGS = re.compile(r"<(\w+)>(?:\s[^<>]*\s|\.{3}|…|)</\1>$")
_STRUCK_STYLE = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.IGNORECASE)
_SCRIPT_STYLE = re.compile(r"vertical-align\s*:\s*(su[bp])", re.IGNORECASE)
_LATEX_ADDRESS = re.compile(r"/equation_images/([^?]+)")
_ENDS_IN_A_SCRIPT = re.compile(r"[_^]-?[\d.]+$")
_SCRIPT_CHARACTERS = 20
_MAX_DEPTH = 50  # Text pasted from a word processor nests about ten deep.


def plain_text(cell: str, *, literal: bool = False) -> str:
    """A cell's text, with an editor's tags and entities turned into what they showed.

    With `literal`, the question is about markup, so tags are the answer unless an editor has escaped some.
    """
    text = cell.replace("\r\n", "\n").replace("\r", "\n").strip()
    shown = _shown(text) if "<" in text and (not literal or "&lt;" in text) else None
    if shown is not None:
        text = shown
    elif "&" in text and not literal and not _TALK_OF_ENTITIES.search(text):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text.replace("\xa0", " ").strip()


def is_about_markup(*texts: str) -> bool:
    """Whether a question or its rubric names HTML, or quotes a tag or an entity."""
    return any(pattern.search(text) for text in texts for pattern in (_NAMES_MARKUP, _TAG, _ENTITY))


def _shown(text: str) -> str | None:
    """What an editor showed for this text, or None if no editor wrote it."""
    if not _TAG.search(text) or _TALK_OF_TAGS.match(text):
        return None
    reader = _Reader()
    try:
        reader.feed(_TAG_OR_BRACKET.sub(lambda match: match[1] or "&lt;", text))
        reader.close()
    except _TypedError:
        return None
    if len(reader.open) > 1 or not (reader.has_notation or (reader.has_container and not reader.has_loose)):
        return None
    lines = "".join(reader.open[0].parts).replace("\xa0", " ").split("\n")
    return "\n".join(filter(None, (re.sub(" {2,}", " ", line.strip()) for line in lines)))


class _TypedError(Exception):
    """The tags do not nest, so a person typed them."""


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str]
    parts: list[str] = field(default_factory=list)
    latex: str = ""


class _Reader(HTMLParser):
    """Reads each element as it closes, and notes the signs of an editor."""

    def __init__(self) -> None:
        super().__init__()
        self.open = [_Element("", {})]
        self.has_container = False
        self.has_loose = False
        """Text outside every block, where an editor that writes paragraphs leaves none."""
        self.has_notation = False
        """What a one-line editor writes: scripts, struck-out words, styled spans and uploaded pictures."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if len(self.open) > _MAX_DEPTH:
            raise _TypedError
        self.open.append(_Element(tag, {name: value or "" for name, value in attrs}))
        if tag in _VOID:
            self._close()

    def handle_endtag(self, tag: str) -> None:
        if tag == self.open[-1].tag:
            self._close()
        elif tag not in _VOID:
            raise _TypedError

    def handle_data(self, data: str) -> None:
        self.has_loose |= len(self.open) == 1 and not data.isspace()
        self._add(data)

    def _close(self) -> None:
        element = self.open.pop()
        tag, attributes, text = element.tag, element.attributes, "".join(element.parts)
        style = attributes.get("style", "")
        script = match[1].lower() if (match := _SCRIPT_STYLE.search(style)) else tag
        uploaded = tag == "img" and attributes.get("src", "").startswith(
            ("/", "http", "data:", "blob:", "@@")
        )
        # In "put it between <sup> and </sup>", the tags are what is talked about.
        marked = bool(text) and text == text.strip(" .…") and (tag in _SCRIPTS | _STRUCK or bool(style))
        self.has_notation |= uploaded or marked or tag == "math" or bool(_latex(element))
        self.has_container |= tag in _CONTAINERS or tag == "span"
        if tag == "annotation":
            if "tex" in attributes.get("encoding", "").lower():
                self.open[-1].latex = text
            text = ""
        elif tag in _UNSEEN or tag in _STRUCK or _STRUCK_STYLE.search(style):
            text = ""
        elif tag in _EMBEDDED:
            text = rf"\( {latex} \)" if (latex := _latex(element)) else PICTURE
        elif script in _SCRIPTS:
            before = next(
                (each.parts[-1][-_SCRIPT_CHARACTERS:] for each in self.open[::-1] if each.parts), ""
            )
            text = _script(script, text, before)
        elif tag in ("td", "th"):
            text += " "
        self._add(f"\n{text}\n" if tag in _BLOCKS else text)

    def _add(self, text: str) -> None:
        parts = self.open[-1].parts
        # A digit that follows a script is not part of it: log_2 8.
        if text[:1].isdecimal() and parts and _ENDS_IN_A_SCRIPT.search(parts[-1][-_SCRIPT_CHARACTERS:]):
            parts.append(" ")
        if text:
            parts.append(text)


def _latex(element: _Element) -> str:
    """An equation's source, where Canvas, Moodle's TeX filter or MathML keeps it."""
    given = element.attributes
    address = _LATEX_ADDRESS.search(given.get("src", ""))
    is_equation = address or re.search("equation|tex(?!t)", given.get("class", ""))
    sources = (
        element.latex,
        given.get("data-equation-content"),
        given.get("data-latex"),
        given.get("alt", "").startswith("LaTeX:") and given["alt"].removeprefix("LaTeX:"),
        address and unquote(unquote(address[1])),
        is_equation and (given.get("title") or given.get("alt")),
    )
    return " ".join(next((source for source in sources if source), "").split())


def _script(kind: str, text: str, before: str) -> str:
    """A superscript or subscript as it is typed on one line: 10^3, x^(n+1), Na+, CO2, 101_2."""
    script = text.strip().replace("−", "-")
    if not script:
        return text
    if kind == "sup" and script in ("o", "°", "º") and not before[-1:].isalpha():
        return "°"
    if kind == "sup":
        inline = script in ("+", "-", "st", "nd", "rd", "th", "™", "®")
    else:
        inline = bool(
            re.fullmatch(r"\d+|\(\w+\)", script) and re.search(r"(?<!log)(?<=[^\W\d]|[)\]])$", before)
        )
    simple = re.fullmatch(r"-?\d+(?:\.\d+)?|\d+[+-]|[^\W\d]|\([^()]*\)", script)
    sign = "^" if kind == "sup" else "_"
    written = script if inline else f"{sign}{script}" if simple else f"{sign}({script})"
    return written + " " * text[-1].isspace()
