"""A prompt, a passage or a rubric, which is stored as plain text, set with its lists and tables."""

import re
from itertools import groupby

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

register = template.Library()

_BULLET = re.compile(r"[-*•] +")
_CELLS = " | "
_HEADING = re.compile(r"(score:? *\d+|\d+ *(points?|marks?)):?|.{1,40}:", re.IGNORECASE)


@register.filter
def typeset(text: str) -> SafeString:
    blocks = (_block(kind, list(lines)) for kind, lines in groupby(text.splitlines(), _kind) if kind)
    return format_html('<div class="typeset">{}</div>', format_html_join("", "{}", zip(blocks)))


def _kind(line: str) -> str:
    if _BULLET.match(line):
        return "list"
    if _CELLS in line:
        return "table"
    if _HEADING.fullmatch(line.strip()):
        return "heading"
    return "text" if line.strip() else ""


def _block(kind: str, lines: list[str]) -> SafeString:
    if kind == "list":
        return format_html("<ul>{}</ul>", _each("<li>{}</li>", [_BULLET.sub("", line, 1) for line in lines]))
    # A bar in one line alone may be anything, such as a program's "a | b".
    if kind == "table" and len(lines) > 1:
        rows = _each("<tr>{}</tr>", [_each("<td>{}</td>", line.split(_CELLS)) for line in lines])
        return format_html('<div class="scroll"><table>{}</table></div>', rows)
    return format_html('<p class="{}">{}</p>', "label" if kind == "heading" else "prose", "\n".join(lines))


def _each(html: str, texts: list[str]) -> SafeString:
    return format_html_join("", html, zip(texts))
