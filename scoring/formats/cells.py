"""What a cell means: its text without an editor's HTML, or its score."""

import html
import re
import unicodedata

from scoring.errors import InputError

_BLOCKS = "p|div|br|hr|li|ul|ol|tr|table|h[1-6]|blockquote|pre"
_INLINE = "a|b|i|u|s|em|strong|span|font|sub|sup|code|mark|small|strike|img|td|th|tbody|thead|html|body|o:p"
# Known tags with well-formed attributes only, so that `a<b and c>d` and `vector<int>` stay as typed.
_ATTRIBUTES = r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))*+\s*+/?"""
_TAG = re.compile(rf"</?(?:({_BLOCKS})|({_INLINE})){_ATTRIBUTES}>", re.IGNORECASE)
_SURELY_HTML = re.compile(rf"</(?:{_BLOCKS}|{_INLINE})>|<(?:br|hr|img|p){_ATTRIBUTES}>", re.IGNORECASE)
_UNSEEN = re.compile(r"<!--[^<]*?-->|<(script|style)\b[^<>]*+>[^<]*+</\1>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")

_NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,2})?"
_SCORE = re.compile(
    rf"(?P<score>{_NUMBER}|-+)(?: ?(?:/|out of|of) ?(?P<maximum>{_NUMBER}))?(?: ?(?:points?|pts?\.?|marks?))?"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?-[a-z]{3}|[a-z]{3}-\d\d?")
_UNSCORED = frozenset(
    ("", ".", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null", "\\n", "ungraded", "unscored",
     "not graded", "not yet graded", "requires grading", "needs grading", "not answered")
)  # fmt: skip


def plain_text(cell: str) -> str:
    """A cell's text, with an editor's tags and entities turned into what they showed."""
    text = cell.replace("\r\n", "\n").replace("\r", "\n")
    if "<" in text and _SURELY_HTML.search(text):
        lines = _TAG.sub(_shown, _UNSEEN.sub("", text)).split("\n")
        text = "\n".join(line.strip() for line in lines if line.strip())
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text.replace("\xa0", " ").strip()


def _shown(tag: re.Match[str]) -> str:
    if tag[1]:
        return "\n"
    # 10<sup>3</sup> is not 103.
    return {"</td>": " ", "</th>": " ", "<sup>": "^"}.get(tag[0].lower(), "")


def parse_mark(cell: str) -> tuple[float | None, float | None]:
    """The score in a cell, if it is scored, and what it is out of, if it says."""
    text = one_line(unicodedata.normalize("NFKC", re.sub(r" ?½", ".5", cell))).lower().replace("−", "-")
    if text in _UNSCORED:
        return None, None
    match = _SCORE.fullmatch(text)
    if match is None:
        if _DATE.fullmatch(text):
            raise InputError(
                f"{quoted(cell)} is a date. A spreadsheet makes one of a score like 2/3: type only the 2."
            )
        raise InputError(f"{quoted(cell)} is not a score. Write a number, or leave it blank.")
    score, maximum = (
        float(part.replace(",", ".")) if part and part.strip("-") else None for part in match.groups()
    )
    return score, maximum


def parse_score(cell: str) -> float | None:
    return parse_mark(cell)[0]


def one_line(cell: str, length: int | None = None) -> str:
    """A cell on one line, cut to a length."""
    text = " ".join(cell.split())
    return text if length is None or len(text) <= length else text[: length - 1].rstrip() + "…"


def quoted(cell: str) -> str:
    """A user's text for a message."""
    return f"'{one_line(cell, 50)}'"
