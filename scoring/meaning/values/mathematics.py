"""Whether a key is mathematics. Only then is SymPy loaded."""

import re
from typing import ClassVar

from msgspec.structs import replace

from scoring.meaning.values.asked import Asked, content, root
from scoring.meaning.values.mentions import Mention, Value
from scoring.meaning.values.notation import (
    FUNCTIONS,
    GREEK,
    INTERVAL,
    Names,
    as_inequality,
    pieces,
    stretches,
)
from scoring.meaning.values.units import Unit, unit_at
from scoring.patterns.scheme import ValueKind
from scoring.text.lexicon import frequencies
from scoring.text.stopwords import STOP_WORDS

ORDER = re.compile(r"(?:\b[Oo]|Θ|\b[Tt]heta) ?\(((?:[^()]|\([^()]{0,40}\)){1,60})\)")
_GROWTH = {
    "constant": "1",
    "logarithmic": "log n",
    "linearithmic": "n log n",
    "linear": "n",
    "quadratic": "n^2",
    "cubic": "n^3",
}
_SIGNED = re.compile(
    r"[+×*/÷^=<>≤≥≠√π]|\d[a-z]\b|\d ?\(|\) ?\(|\b[a-z] ?- ?\w\b|\d ?- ?[a-z]\b"
    r"|^-[a-z]\b|\w x \w|\d ?pi\b|\d - \d|\d[a-z]{2,3}$"
)
_CALLED = re.compile(rf"\b(?:{'|'.join(FUNCTIONS)}) ?[(\dxθ]")
_SPOKEN = re.compile(
    r"\b(?:divided by|multiplied by|times|squared)\b|\b[a-z] is (?:greater|less|at least|at most)"
)


class Growth:
    """An order of growth, as in O(n log n)."""

    kind: ValueKind = "expression"
    missing: ClassVar[str] = "It gives no order of growth."

    def __init__(self, inner: Value) -> None:
        self._inner = inner

    def mentions(self, text: str) -> list[Mention]:
        found = [(match, match[1]) for match in ORDER.finditer(text)]
        found = found or [
            (m, _GROWTH[m[0].lower()]) for m in re.finditer(rf"(?i)\b(?:{'|'.join(_GROWTH)})\b", text)
        ]
        if not found:
            return [replace(m, start=0, end=len(text)) for m in self._inner.mentions(_any_base(text))[-1:]]
        return [
            replace(mention, start=match.start(), end=match.end(), aside=False)
            for match, inner in found[:10]
            for mention in self._inner.mentions(_any_base(inner))[-1:]
        ]


def read_mathematics(key: str, asked: Asked) -> Value | None:
    if order := ORDER.fullmatch(key):
        inner = _algebra(_any_base(order[1]), Asked(""))
        return inner and Growth(inner)
    if interval := is_interval(key, asked):
        return _algebra(as_inequality(interval, "x"), asked)
    product = re.fullmatch(r"[a-z]{2,3}|\|\w\|", key) and asked.says(r"expression|simplif|expand|different")
    forced = asked.setting.kind == "expression" or bool(product and key not in STOP_WORDS)
    spoken = _SPOKEN.search(key) and asked.says(r"formula|equation|expression|inequality|solve|calculat")
    if not (forced or spoken or _SIGNED.search(key) or _CALLED.search(key)):
        return None
    # A slash or a plus between words is more often "or" or "and".
    if (
        not forced
        and not re.search(r"[\d=×÷*^π√]|\b[A-Za-z]\b", key)
        and not asked.says("formula|equation|calculat")
    ):
        return None
    return _algebra(key, asked)


def is_interval(key: str, asked: Asked) -> re.Match[str] | None:
    """`(2, 5)` is a point, unless the question says otherwise."""
    match = INTERVAL.fullmatch(key)
    plainly = match and (match[1] + match[4] in ("[)", "(]") or re.search("∞|inf", key))
    return match if plainly or asked.says(r"interval|domain|\brange of\b") else None


def _algebra(key: str, asked: Asked) -> Value | None:
    unit: Unit = ()
    for number in re.finditer(r"[\dπ)](?= [A-Za-z°])", key) if re.search("[π√]|sqrt|pi", key) else ():
        found, end = unit_at(key, number.end())
        if found and end == len(key) and (end - number.end() > 2 or key[-1] == "m"):
            unit, key = found, key[: number.end()]
    key = re.sub(
        r"^(?:[^\W\d]+ )+?(?:is|be|are) (?!(?:greater|less|at|equal|more))",
        lambda m: m[0] if asked.new_words(m[0]) else "",
        key,
    )
    names = _names(key)
    runs = list(stretches(key, names))
    rest = key
    for run in reversed(runs):
        rest = rest[: run[0].start] + " " + rest[run[-1].end :]
    if not runs or content(rest) or re.search(r"[^\w\s,]", rest) or len(names.words) > 8:
        return None
    if len(runs) > 1 and not all(any(piece.text in "=<>≤≥≠" for piece in run) for run in runs):
        return None
    from scoring.meaning.values.algebra import UnreadableError
    from scoring.meaning.values.expressions import Algebra

    try:
        return Algebra(key, names, asked, unit)
    except UnreadableError:
        return None


def _names(key: str) -> Names:
    """A key's variables. An English word such as "mass" is one, and "mgh" is three."""
    read = pieces(key, Names())
    spoken = {key[piece.start : piece.end].lower() for piece in read if piece.kind in ("sign", "function")}
    runs = [run for run in re.findall(r"[A-Za-z]+", key) if not any(run.lower() in s.split() for s in spoken)]
    runs = [run for run in runs if run.lower() not in (*FUNCTIONS, *GREEK, "and", "or")]
    long = [run for run in runs if len(run) > 3 and (run.lower() in frequencies())]
    words = (
        {run for run in runs if len(run) > 2 and run.lower() in frequencies() and content(run)}
        if long
        else set()
    )
    letters = {
        letter
        for run in set(runs) - words
        if not long or content(run)
        for letter in re.sub("|".join(FUNCTIONS) + "|pi", "", run)
    }
    if re.search(r"[\w)] x [\w(]", key) and not re.search(
        r"[^ ]x|x[^ ]|^x|x$|x [-+=<>]|[-+=<>] x", re.sub(r"[a-z]{3,}", "w", key)
    ):
        letters.discard("x")
    return Names(frozenset(letters), frozenset(root(word.lower()) for word in words))


def _any_base(text: str) -> str:
    return re.sub(r"(?i)log_?2|\blg|\bln", "log", text)
