"""One way to write mathematics, whatever it was typed in, with a map back to what was typed.

`3×10⁸`, `3 \\times 10^{8}` and `3×10^8` all read `3×10^8`, and `CO₂` reads `CO_2`.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec import Struct

from scoring.text.tokens import Span

UNREADABLE = "\ufffd"
"""Stands for LaTeX that is unknown or past the limits."""

_MACROS = "[dt]?frac|sqrt|times|cdot|div|pi|[lg]eq?|neq|pm|text|mathrm|ce|left|infty|circ|theta|rightarrow"
_LATEX = re.compile(
    r"\\\((?P<round>.{1,2000}?)\\\) | \\\[(?P<square>.{1,2000}?)\\\]"
    r"| \$\$?(?P<dollar>[^$\s](?:[^$]{0,2000}[^$\s])?)\$\$?(?!\d)"
    # Canvas writes an equation image so in a report's text.
    r"| \[LaTeX:\ (?P<image>.{1,2000}?)\]\ ?\(\S*equation_images\S*\)",
    re.VERBOSE | re.DOTALL,
)
_BARE_LATEX = re.compile(rf"\\(?:{_MACROS})(?![a-z])|[\^_]\{{")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿˣ"
_UNUSUAL = re.compile(
    r"(?=[-+*<>!=\x80-\U0010ffff])"  # so that prose is passed over quickly
    rf"(?:[{_RAISED}]+(?:[⁄/][₀-₉]+)?|[₀-₉]+|(?<=[\w)])\*\*(?=\s?[-(\d])|[<>!]=|=/=|\+/-|-+>|[^\x00-\x7f])"
)
_SIGNS = {
    **dict.fromkeys("−–‐‑‒", "-"),
    **dict.fromkeys("·⋅∙✕✖⨯∗", "×"),
    **dict.fromkeys("º˚∘", "°"),
    **dict.fromkeys("‘’´′", "'"),
    **dict.fromkeys("“”″", '"'),
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", ""),
    **dict.fromkeys("⟶➔➝➜⇒", "→"),
    **{"⁄": "/", "∕": "/", "⩽": "≤", "⩾": "≥", "≦": "≤", "≧": "≥", "∆": "Δ", "∶": ":"},
    **{"♯": "#"},
    **{"İ": "I", "ı": "i"},  # These match "i" where case is ignored, but do not turn into it.
    **{"<=": "≤", ">=": "≥", "!=": "≠", "=/=": "≠", "+/-": "±", "**": "^"},
}  # fmt: skip


class Plain(Struct, frozen=True):
    typed: str
    text: str
    starts: Sequence[int]
    ends: Sequence[int]
    """Where each character of `text` came from in `typed`."""

    def span(self, start: int, end: int) -> Span:
        return Span(self.starts[start], self.ends[end - 1])

    def rewritten(self, pattern: re.Pattern[str], rewrite: Callable[[re.Match[str]], str]) -> "Plain":
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for match in pattern.finditer(self.text):
            start, end = match.span()
            new = rewrite(match)
            parts += [self.text[done:start], new]
            starts += [*self.starts[done:start], *[self.starts[start]] * len(new)]
            ends += [*self.ends[done:start], *[self.ends[end - 1]] * len(new)]
            done = end
        if not parts:
            return self
        text = "".join(parts) + self.text[done:]
        return Plain(self.typed, text, [*starts, *self.starts[done:]], [*ends, *self.ends[done:]])


@lru_cache(maxsize=16)  # Each idea asks about the same response.
def plain(typed: str) -> Plain:
    read = Plain(typed, typed, range(len(typed)), range(1, len(typed) + 1))
    read = read.rewritten(_LATEX, lambda match: _from_latex(match[match.lastgroup or 0]))
    if ("\\" in read.text or "{" in read.text) and _BARE_LATEX.search(read.text):
        read = read.rewritten(
            re.compile(r".+"), lambda line: _from_latex(re.sub(r"(?<!\\)%", r"\\%", line[0]))
        )
    return read.rewritten(_UNUSUAL, _usual)


def _from_latex(source: str) -> str:
    from scoring.meaning.values.latex import from_latex  # Few items need it.

    return from_latex(source)


def _usual(match: re.Match[str]) -> str:
    typed = match[0]
    if typed in _SIGNS:
        return _SIGNS[typed]
    if typed.endswith(">"):
        return "→"
    usual = "".join(_SIGNS.get(letter, letter) for letter in unicodedata.normalize("NFKC", typed))
    if "/" in usual and usual[0].isdigit():
        return f" {usual}" if match.string[match.start() - 1 : match.start()].isdigit() else usual
    if typed[0] in _RAISED:
        return f"^({usual})" if re.search(r".[-+].|\d[nx]", usual) else f"^{usual}"
    if "₀" <= typed[0] <= "₉":
        return f"_{usual}"
    return str(int(typed)) if typed.isdecimal() else usual
