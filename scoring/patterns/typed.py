"""Regexes that people type: checked before they are kept, and run under a time limit."""

import math
import re
import time
import warnings
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import regex

from scoring.errors import InputError
from scoring.items import MAX_RESPONSE_CHARACTERS
from scoring.text.normal import NormalText
from scoring.text.tokens import Span

MAX_REGEX_CHARACTERS = 2_000
# Compiling has no time limit, and it unrolls each repeat's lower bound.
MAX_REPEATS = 1_000
SECONDS_FOR_ONE_RESPONSE = 0.25
_SECONDS_FOR_A_BATCH, _SECONDS_FOR_EACH_MORE = 1.0, 0.001

_UNRELATED = (
    "purple",
    "we went home early",
    "seven owls sang . nobody knew why",
    "it is not so~",
    "my 2 feet",
)
_RUNS_AWAY = (
    "This regex takes too long on some responses. "
    "Avoid a repeat inside a repeat, such as (a+)+, and several .* in a row."
)


class RegexError(InputError):
    def __init__(self, message: str, column: int | None = None) -> None:
        super().__init__(message if column is None else f"Column {column}: {message}")
        self.column = column
        """Where the fault is, counted from 1."""


def check_regex(source: str) -> None:
    """Refuse a regex that is malformed, blank, matches everything, or runs away."""
    if not source.strip():
        raise RegexError("Type a regex.")
    compiled = _compile(source)
    try:
        if (
            _search(compiled, "")
            or sum(bool(_search(compiled, text)) for text in _UNRELATED) >= len(_UNRELATED) - 1
        ):
            raise RegexError("This regex matches almost any response, so it cannot tell them apart.")
        for text in _hard_texts(source):
            _search(compiled, text)
    except TimeoutError:
        raise RegexError(_RUNS_AWAY) from None


def regex_rows(source: str, texts: Sequence[str]) -> tuple[list[bool], list[int]]:
    """Whether it matches each text, and the indexes of those on which it ran out of time."""
    compiled = _compile(source)
    deadline = time.thread_time() + _SECONDS_FOR_A_BATCH
    matched, undecided = [], []
    for index, text in enumerate(texts):
        try:
            matched.append(bool(_search(compiled, text)))
        except TimeoutError:
            matched.append(False)
            undecided.append(index)
        if time.thread_time() > deadline + index * _SECONDS_FOR_EACH_MORE:
            raise RegexError(f"{_RUNS_AWAY} Change or delete it: {source[:80]}")
    return matched, undecided


def regex_spans(source: str, text: NormalText) -> tuple[Span, ...]:
    """The typed words that the first match covers; all of them for a match made of look-aheads."""
    try:
        match = _search(_compile(source), text.text)
    except TimeoutError:
        return ()
    if not match or not text.tokens:
        return ()
    starts = accumulate((len(word) + 1 for word in text.words), initial=0)
    covered = [
        token
        for token, word, start in zip(text.tokens, text.words, starts, strict=False)
        if start < match.end() and start + len(word) > match.start()
    ] or text.tokens
    return (Span(covered[0].start, covered[-1].end),)


def _search(compiled: regex.Pattern[str], text: str) -> regex.Match[str] | None:
    return compiled.search(text, timeout=SECONDS_FOR_ONE_RESPONSE)


@lru_cache(maxsize=256)
def _compile(source: str) -> regex.Pattern[str]:
    if len(source) > MAX_REGEX_CHARACTERS:
        raise RegexError(f"A regex may have at most {MAX_REGEX_CHARACTERS:,} characters.")
    if flag := re.search(r"\(\?[a-zA-Z-]*x", source):
        raise RegexError("the x flag is not supported.", flag.start() + 1)
    if math.prod(max(int(low), 1) for low in re.findall(r"\{\s*(\d+)", source)) > MAX_REPEATS:
        raise RegexError(f"The counts in braces, multiplied together, may come to at most {MAX_REPEATS:,}.")
    try:
        # The standard syntax only: it leaves out recursion and fuzzy matching, and other tools can read it.
        with warnings.catch_warnings(action="ignore"):
            re.compile(source)
        return regex.compile(source, regex.IGNORECASE)
    except re.error as error:
        raise RegexError(f"{error.msg}.", (error.pos or 0) + 1) from None
    except regex.error as error:
        raise RegexError(f"This regex cannot be read: {error}.") from None
    except (RecursionError, OverflowError, ValueError):
        raise RegexError(
            "This regex is nested too deeply, or has a count or flag that cannot be used."
        ) from None


def _hard_texts(source: str) -> list[str]:
    """Long near misses made of the regex's own words, which is where backtracking explodes."""
    words = list(dict.fromkeys(re.findall(r"[^\W_]+", re.sub(r"\\.|\{[\d,]*\}", " ", source))))[:8]
    runs = [*words, *(f"{word} " for word in words), " ".join(words[:-1]) + " ", "e", "1", "the "]
    length = MAX_RESPONSE_CHARACTERS // 20
    return [
        f"{(run * length)[:length]} {ending}" for run in runs for ending in ("~", " ".join(words[-1:]) + "~")
    ]
