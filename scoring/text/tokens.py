"""Tokens that keep their offsets into what was typed."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from scoring.text.stopwords import STOP_WORDS

Kind = Literal["word", "number", "formula", "label", "stop"]
STOP = "."


class Span(Struct, frozen=True, gc=False, order=True):
    start: int
    end: int


class Token(Struct, frozen=True, gc=False):
    """`text` is in lower case, but a label is a capital, which keeps "bulb A" apart from "a bulb"."""

    text: str
    start: int
    end: int
    kind: Kind = "word"


_LETTER = r"[^\W\d_º]"
_LETTERS = rf"(?:{_LETTER}[\u0300-\u036f\u00ad\u200b]*)+"
_PIECE = re.compile(
    rf"""
      (?P<abbreviation> (?i: e\.g|i\.e|mrs?|dr|vs|approx|fig) \. | Ms\.
        | (?<![\w.]) (?: [A-Z](?:\.[A-Z]){{1,5}} | [a-z](?:\.[a-z]){{1,5}}(?=\.) | Ph\.D ) (?!\w) \.?
      )
    | (?P<ellipsis> \.{{2,}} (?=\w) )
    | (?P<formula>
          (?<!\w) (?:[A-Z][a-z]?\d*){{1,3}} (?:\+{{1,2}}|-(?!>)) (?!\w)
        | (?<=\d) [A-Z][a-z]? [+-] (?!\w)    # an ion: Na+, Cl-, NH4+
        | [a-z]{{1,2}} \+{{1,2}} (?!\w)
        | {_LETTER}{{1,3}} \d+ (?:{_LETTER}{{1,2}} \d* (?!{_LETTER}{{3}}))* \+? (?![.,]?\d|{_LETTER})
        | (?:[A-Z][a-z]?\d{{0,3}}){{2,12}} (?<=\d)
        | \d+ (?i:st|nd|rd|th) (?!\w)
        | -> | [=<>≤≥≠→+×÷]
      )
    | (?P<number>
          (?:(?<![\w.)\-–]) [-−–])?
          (?: \d{{1,3}}(?:,\d{{3}})+(?!\d) (?:\.\d+)? | \d+(?:[./]\d+)? | (?<![\w.])\.\d+ )
      )
    | (?P<word> {_LETTERS} (?: ['’‘`´"] (?i:s|t|re|ve|ll|d|m) (?!\w) )? | [%°º&] )
    | (?P<stop> [.!?;\n•]+ )
    """,
    re.VERBOSE,
)
_APOSTROPHES = str.maketrans(dict.fromkeys('’‘`´"', "'") | dict.fromkeys("\u00ad\u200b"))
_NEGATED = "do does did is are was were has have had could should would must need"
_SPELT_OUT = {
    **{verb + ending: f"{verb} not" for verb in _NEGATED.split() for ending in ("n't", "nt")},
    **dict.fromkeys(("can't", "cant", "cannot"), "can not"),
    **dict.fromkeys(("won't", "wont"), "will not"),
    **dict.fromkeys(("ain't", "aint"), "is not"),
    **{f"{word}'s": f"{word} is" for word in ("it", "he", "she", "that", "there", "what")},
    **{f"{word}s": f"{word} is" for word in ("that", "there", "what")},
    **dict.fromkeys(("dosen't", "dosent", "dosn't", "dosnt"), "does not"),
    **{"%": "percent", "°": "degrees", "º": "degrees", "&": "and", "im": "i am", "alot": "a lot"},
}
_CLITICS = {"re": "are", "ve": "have", "ll": "will", "d": "would", "m": "am", "t": "not"}
_AFTER_AN_ARTICLE = frozenset({"very", "really", "a"})


def tokenize(text: str) -> list[Token]:
    """Words, numbers, formulas and labels, with one "." between sentences and none at either end."""
    tokens: list[Token] = []
    articles = []
    at = 0
    for chunk in text.split(" "):
        for word, start, end, kind in _pieces(chunk):
            if end - start == 1 and word == "a":
                articles.append(len(tokens))
            elif kind == "stop" and (not tokens or tokens[-1].kind == "stop"):
                continue
            tokens.append(Token(word, at + start, at + end, kind))
        at += len(chunk) + 1
    if tokens and tokens[-1].kind == "stop":
        tokens.pop()
    for index in articles:
        if _is_label_a(text, tokens, index):
            tokens[index] = Token("A", tokens[index].start, tokens[index].end, "label")
    return tokens


def sentences(text: str) -> list[Span]:
    """Where each sentence lies, from its first token up to its closing mark."""
    spans = []
    start = None
    for token in tokenize(text):
        if start is None:
            start = token.start
        elif token.kind == "stop":
            spans.append(Span(start, token.start))
            start = None
    if start is not None:
        spans.append(Span(start, len(text.rstrip(".!?; \t\r\n"))))
    return spans


def kind_of(word: str) -> Kind:
    """The kind of a token, from its text."""
    if word.isalpha():
        return "label" if word.isupper() else "word"
    if word == STOP:
        return "stop"
    return "number" if word.lstrip("-")[:1].isdigit() and word[-1].isdigit() else "formula"


@lru_cache(maxsize=100_000)
def _pieces(chunk: str) -> tuple[tuple[str, int, int, Kind], ...]:
    if chunk.isascii() and chunk.isalpha() and len(chunk) > 1 and (word := chunk.lower()) not in _SPELT_OUT:
        return ((word, 0, len(chunk), "word"),)  # Most are plain words, which need no more.
    return tuple(
        (word, *piece.span(), kind_of(word))
        for piece in _PIECE.finditer(chunk)
        for word in _read(piece.lastgroup, piece[0]).split()
    )


def _read(group: str | None, typed: str) -> str:
    if group == "stop":
        return STOP
    if group == "ellipsis":
        return ""
    if group == "number":
        return _number(typed)
    if typed.rstrip(".") == "U.S":
        return "usa"  # Without its dots, it would be the pronoun.
    typed = typed.translate(_APOSTROPHES).lower()
    if typed in _SPELT_OUT:
        return _SPELT_OUT[typed]
    word, _, clitic = unicodedata.normalize("NFKC", typed).lower().replace(".", "").partition("'")
    if len(word) == 1 and "b" <= word <= "z" and word != "i":
        word = word.upper()
    return f"{word} {_CLITICS.get(clitic, '')}"


def _number(typed: str) -> str:
    """One spelling for each value: .50, 0.5 and 0.50 are all 0.5."""
    digits = typed.lstrip("-−–").replace(",", "")
    sign = "-" if typed[0] in "-−–" else ""
    if "." in digits:
        whole, fraction = digits.split(".")
        digits = f"{whole or 0}.{fraction}".rstrip("0").rstrip(".")
    return sign + digits


def _is_label_a(text: str, tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if index + 1 == len(tokens) or text[token.end] in ",):'’=":
        return True
    following = tokens[index + 1]
    if (
        following.kind == "stop"
        or following.text in "=<>≤≥≠+"
        or (following.text in STOP_WORDS and following.text not in _AFTER_AN_ARTICLE)
    ):
        return True
    starts_sentence = index == 0 or tokens[index - 1].kind in ("stop", "number")
    if text[token.start] != "A" or starts_sentence:
        return False
    previous = tokens[index - 1]
    return text[previous.end - 1].islower() and ":" not in text[previous.end : token.start]
