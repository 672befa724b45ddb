"""Which stretches of a text are mathematics, cut into numbers, names, functions and signs."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from scoring.meaning.values.asked import root
from scoring.meaning.values.numerals import MAX_DIGITS, numerals
from scoring.text.stopwords import STOP_WORDS

FUNCTIONS = {
    "arcsin": "asin", "arccos": "acos", "arctan": "atan", "cosec": "csc", "sqrt": "", "cbrt": "", "exp": "",
    "sin": "sin", "cos": "cos", "tan": "tan", "sec": "sec", "csc": "csc", "cot": "cot", "log": "log",
    "abs": "Abs", "ln": "log",
}  # fmt: skip
"""Each with SymPy's name for it. Roots and `exp` are powers."""
GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "Δ", "theta": "θ", "lambda": "λ", "sigma": "σ",
    "omega": "ω", "rho": "ρ", "phi": "φ", "mu": "μ", "pi": "π",
}  # fmt: skip
RELATIONS = frozenset("=<>≤≥≠")

INTERVAL = re.compile(r"(?:\b[a-z] ?(?:∈|in) ?)?([\[(]) ?([^,()\[\]]{1,20}), ?([^,()\[\]]{1,20})([\])])")
# The letters that school science gives to quantities, so that a formula may be in either.
_LETTERS = {
    "force": "F", "mass": "m", "acceleration": "a", "velocity": "v", "speed": "vs", "time": "t",
    "distance": "dsx",
    "voltage": "V", "current": "I", "resistance": "R", "energy": "E", "power": "P", "work": "W",
    "height": "h",
    "length": "l", "width": "w", "base": "b", "radius": "r", "diameter": "d", "area": "A", "volume": "V",
    "density": "dρ", "frequency": "f", "wavelength": "λ", "charge": "Q", "pressure": "P", "momentum": "p",
    "gravity": "g", "weight": "W", "temperature": "T", "perimeter": "P", "circumference": "C",
}  # fmt: skip

_IS = r"(?:(?:is|are|must be|has to be) )?"
_MORE, _LESS = "(?:greater|more|bigger|larger)", "(?:less|smaller|fewer|lower)"
_SPOKEN = {
    "≥": rf"{_IS}(?:{_MORE} than or equal to|at least|(?:no|not) {_LESS} than)",
    "≤": rf"{_IS}(?:{_LESS} than or equal to|at most|(?:no|not) {_MORE} than)",
    ">": rf"{_IS}{_MORE} than|is above|exceeds",
    "<": rf"{_IS}{_LESS} than|is below",
    "≠": r"is not equal to|does not equal",
    "=": rf"{_IS}equal to|equals",
    "+": "plus", "-": "minus|negative", "×": "times|multiplied by", "/": "divided by|over|per(?: unit)?",
    "^": "(?:raised )?to the power(?: of)?", "^ 2": "squared", "^ 3": "cubed",
    "sqrt": "(?:the )?(?:square )?root(?: of)?",
}  # fmt: skip
_MEANINGS = list(_SPOKEN)
_PIECE = re.compile(
    "(?i:" + "|".join(rf"\b(?P<s{at}>{words})\b" for at, words in enumerate(_SPOKEN.values())) + ")"
    r"|(?P<number>\d+(?:\.\d+)?|(?<![\w.])\.\d+)"
    r"|(?P<log>log_\(?(?P<base>[2-9]|10)\)?|log(?P<bare>2|10)(?=\())"
    r"|(?P<letters>[^\W\d_]+(?:_\(?\w\)?|'(?!\w))?)|(?P<sign>=[<>]"
    r"|[-+×*/÷^=<>≤≥≠()\[\]{}|√∛±\ufffd]|!(?= ?[-+×*/=()]))|\S|\n"
)
_SIGNS = {"*": "×", "÷": "/", "=<": "≤", "=>": "≥", "√": "sqrt", "∛": "cbrt"}
_QUANTITIES = ("gpe", "epe", "ke", "pe", "ek", "ep", "sa", "bmi")
"""Names of several letters, where they are the subject of a formula."""
_KNOWN = re.compile("|".join([*FUNCTIONS, *GREEK, r".(?:_.+|')?"]), re.IGNORECASE)


class Lexeme(Struct, frozen=True):
    text: str
    kind: Literal["number", "name", "function", "sign", "word"]
    start: int
    end: int


class Names(Struct, frozen=True):
    """The variables of a key, by which a response is read."""

    letters: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    """Those of an equation in words, such as "speed = distance / time"."""


def stretches(text: str, names: Names) -> Iterator[list[Lexeme]]:
    """Each run of mathematics between words and punctuation."""
    run: list[Lexeme] = []
    for piece in [*pieces(text, names), Lexeme("", "word", len(text), len(text))]:
        if piece.kind != "word":
            run.append(piece)
            continue
        while run and (run[0].text in RELATIONS or run[0].text in ")]"):
            run.pop(0)
        while run and run[-1].text in ("(", "["):
            run.pop()
        if run and run[-1].text == ")" and all(other.text != "(" for other in run):
            run.pop()
        if any(other.kind != "sign" or other.text == "\ufffd" for other in run):
            yield run
        run = []


def as_inequality(interval: re.Match[str], variable: str) -> str:
    """`(4, ∞)` is `4 < x`."""
    opening, low, high, closing = interval.groups()
    above = "" if re.search("∞|inf", low) else f"{low} {'<' if opening == '(' else '≤'} "
    below = "" if re.search("∞|inf", high) else f" {'<' if closing == ')' else '≤'} {high}"
    return above + variable + below


def pieces(text: str, names: Names) -> list[Lexeme]:
    found: list[Lexeme] = []
    spoken = {n.start: n for n in numerals(text) if n.form in ("words", "mixed") and n.value is not None}
    done = 0
    for match in _PIECE.finditer(text):
        start, end = match.span()
        if start < done:
            continue
        if (numeral := spoken.get(start)) and not re.search(r"\d-", text[start : numeral.end]):
            found.append(Lexeme(str(numeral.value), "number", start, done := numeral.end))
        elif match[0] == "of" and found and found[-1].kind == "number" and "/" in found[-1].text:
            found.append(Lexeme("×", "sign", start, end))
        elif match["letters"]:
            found += _letters(match, names, found[-1] if found else None)
        else:
            found += [Lexeme(part, _kind(part, match), start, end) for part in _meaning(match).split()]
    return list(_with_powers(_with_times(_joined(found, names), names)))


def _meaning(match: re.Match[str]) -> str:
    if match["log"]:
        return f"log_{match['base'] or match['bare']}"
    if match.lastgroup and match.lastgroup[1:].isdigit():
        return _MEANINGS[int(match.lastgroup[1:])]
    return "\ufffd" if len(match[0]) > MAX_DIGITS else _SIGNS.get(match[0], match[0].strip() or ".")


def _kind(part: str, match: re.Match[str]) -> Literal["number", "function", "sign", "word"]:
    if not match.lastgroup:
        return "word"
    return "function" if part.partition("_")[0] in FUNCTIONS else "number" if part[-1].isdigit() else "sign"


def _letters(match: re.Match[str], names: Names, last: Lexeme | None) -> list[Lexeme]:
    """A run of letters is a word, a variable with a long name, or letters and functions side by side."""
    typed, (start, end), text = match[0], match.span(), match.string
    if root(typed.lower()) in names.words:
        return [Lexeme(root(typed.lower()), "name", start, end)]
    if typed.lower() in _QUANTITIES and text[end:].lstrip().startswith("="):
        return [Lexeme(typed.upper(), "name", start, end)]
    letter = next((each for each in _LETTERS.get(typed.lower(), "") if each in names.letters), "")
    if letter and len(names.letters) > 2 and re.search(r"=|equals|times|divided|[×*/÷]| x ", text):
        return [Lexeme(letter, "name", start, end)]
    parts = []
    for part in _KNOWN.finditer(typed):
        name = part[0].lower() if len(part[0]) > 1 and "_" not in part[0] else re.sub("[()]", "", part[0])
        name = name if name in names.letters or name.swapcase() not in names.letters else name.swapcase()
        kind: Literal["function", "name"] = "function" if name in FUNCTIONS else "name"
        parts.append(Lexeme(GREEK.get(name, name), kind, start + part.start(), start + part.end()))
    letters = names.letters | _initials(names.words).keys()
    known = all(
        p.kind == "function" or p.text in letters or p.text.lower() in letters or not p.text.isascii()
        for p in parts
    )
    operated = bool(last and last.kind in ("sign", "function") and last.text not in "()[]|")
    operates = bool(
        re.compile(r" ?[-+×*/÷^=<>≤≥]| (?:squared|cubed|plus|minus|times|equals)\b").match(text, end)
    )
    glued = bool(last and last.end == start and last.kind != "word" and last.text not in "([")
    if typed.lower() in STOP_WORDS or typed == "s":
        ends = bool(last and last.kind == "name" and known and not re.compile(r" \w").match(text, end))
        is_maths = (
            ends
            or glued
            or (operates and (known or len(typed) == 1))
            or (known and (operated or typed == text or text[start - 1 : end + 1] == f"({typed})"))
        )
    else:
        is_maths = known or len(parts) == 1 or (len(parts) <= 3 and (glued or operated or operates))
    return parts if is_maths else [Lexeme(typed.lower(), "word", start, end)]


def _joined(found: list[Lexeme], names: Names) -> list[Lexeme]:
    """In an equation in words, "the change in speed" is one variable, and an initial stands for its word."""
    if not names.words:
        return found
    initials = _initials(names.words)
    joined: list[Lexeme] = []
    for piece in found:
        if piece.kind == "word" and piece.text in (
            "the",
            "of",
            "in",
            "its",
            "taken",
            "travelled",
            "traveled",
        ):
            continue
        word = initials.get(piece.text) or initials.get(piece.text.lower())
        if piece.kind == "name" and piece.text not in names.letters and word:
            joined.append(replace(piece, text=word))
        elif piece.text == "is" and joined and joined[-1].kind == "name":
            joined.append(replace(piece, text="=", kind="sign"))
        else:
            joined.append(piece)
    return joined


@lru_cache(maxsize=100)
def _initials(words: frozenset[str]) -> dict[str, str]:
    """The word that each letter stands for, where it can stand for only one."""
    usual = {root(word): letters for word, letters in _LETTERS.items()}
    pairs = {(letter, word) for word in words for letter in word[0] + usual.get(word, "").replace("x", "")}
    letters = [letter for letter, _ in pairs]
    return {letter: word for letter, word in pairs if letters.count(letter) == 1}


def _with_times(found: list[Lexeme], names: Names) -> list[Lexeme]:
    """An x between two operands is a multiplication sign, unless it is a variable of the key."""
    for at in range(1, len(found) - 1):
        last, piece, following = found[at - 1 : at + 2]
        between = (last.kind in ("number", "name") or last.text == ")") and (
            following.kind in ("number", "name", "function") or following.text == "("
        )
        spaced = last.end < piece.start and piece.end < following.start
        signs = spaced and (following.kind == "number" or "x" not in names.letters)
        if piece.text in ("x", "X") and between and (signs or not names.letters & {"x", "X"}):
            found[at] = replace(piece, text="×", kind="sign")
    return found


def _with_powers(found: list[Lexeme]) -> Iterator[Lexeme]:
    """A digit straight after a letter is an exponent that was not raised: x2."""
    for last, piece in zip([None, *found], found, strict=False):
        if last and last.kind == "name" and last.end == piece.start and piece.text in tuple("23456789"):
            yield Lexeme("^", "sign", piece.start, piece.start)
        yield piece
