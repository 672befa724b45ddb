"""Finding strings of bare terms, and where exactly they start and end.

A string's evidence is that of its words, plus that of its two edges: a string seldom starts after "the", and
often after a full stop. The figures are rough log odds, chosen on the public training files.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats, Integers
from scoring.screening.screen import JOINERS, Screen, family, is_list, words_of
from scoring.screening.stretches import Stretch
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import STOP, Token

# What a word is to a sentence. Those before SIGN can be keywords. END follows each text.
TERM, NEGATOR, UNKNOWN, SIGN, FUNCTION, JOINER, FULL_STOP, END = range(8)
_NEVER = -1e4
_WEIGHT = np.array([0.65, 1.2, -0.4, -2.5, -5.0, -3.75, -3.75, _NEVER])
_STARTS_AFTER = np.array([-5.6, -5.6, -5.6, -4.3, -8.0, -6.5, -2.4, -3.3])
_ENDS_BEFORE = np.array([-4.2, -4.2, -4.2, -4.2, -4.2, -4.2, -0.6, 0.5])
_A_TERM, _IN_A_LIST = 1.4, 0.7
_MIN_WORDS, _MIN_WORDS_ALONE = 4, 5
_USUAL_LIST = 7
# What flags a string, and what withholds the score where the question asks for prose, or does not.
_FLAG_LIMIT, _WITHHOLD_PROSE_LIMIT, _WITHHOLD_LIMIT, _WITHHOLD_CAUTION = 1.2, 3.5, 6.5, 3
# For a word inside a string, for its first word and for its last: after punctuation, and by disorder.
_IN_MARK, _IN_CLAUSE_COMMA, _IN_REPEATED_JOINER, _IN_DISORDER = -2.0, -1.5, 1.0, 0.78
_START_MARK, _START_COMMA, _START_DISORDER = 1.6, -3.2, 0.4
_END_CAPITAL, _END_COMMA, _END_DISORDER = 2.5, -1.8, 0.8
_EDGE_NOT_A_TERM = -2.4
_ASKED_CHARACTERS = 300  # at the end of the prompt
_LISTS_ARE_USUAL_TEXTS, _LISTS_ARE_USUAL_SHARE = 5, 0.4

_NO_MARK, _COMMA, _OTHER_MARK = range(3)
_ORDERS_A_LIST = re.compile(r"(^|[.?,:\n]|\band|\bplease)\s*(list|name|write down)\b", re.IGNORECASE)
_INVITES_A_LIST = re.compile(r"\b(identify|which|what are|what \w+s are|give|state)\b", re.IGNORECASE)
_ASKS_FOR_MORE = re.compile(
    r"\b(describe|explain|discuss|justify|support|differences?)\b|(^|[.?,:\n]|and)\s*(why|how)\b",
    re.IGNORECASE,
)
_BETWEEN_ENTRIES = re.compile(r"[,;\n]+\s*(?:and |or )?|\b(?:and|or)\b")


def role(word: str, *, is_known: bool) -> int:
    """`is_known` says whether English or the item has the word."""
    if word in STOP_WORDS or word in NEGATORS:
        return NEGATOR if word in NEGATORS else JOINER if word in JOINERS else FUNCTION
    if family(word):
        return TERM if is_known else UNKNOWN
    return FULL_STOP if word == STOP else SIGN


class KeywordLists:
    def __init__(self, screen: Screen, caution: float) -> None:
        """`caution` raises the evidence needed, and that for withholding a score the most."""
        asked = screen.prompt[-_ASKED_CHARACTERS:]
        wants_prose = bool(_ASKS_FOR_MORE.search(asked))
        self._limit = _FLAG_LIMIT + caution
        self._plain = (
            _WITHHOLD_PROSE_LIMIT if wants_prose else _WITHHOLD_LIMIT
        ) + _WITHHOLD_CAUTION * caution
        self._allowance = _A_TERM * _honest_list(screen, "" if wants_prose else asked)

    def may_hold_one(self, roles: Integers, disorder: Floats, starts: Integers) -> list[bool]:
        """A sieve for texts laid end to end, which spares most the reading of their punctuation."""
        odds = _LogOdds.of(roles, disorder, np.full(len(roles), _NO_MARK))
        paired = (roles < SIGN) & (_rolled(roles, 1) < SIGN)
        odds.weights[paired] = np.maximum(odds.weights, _WEIGHT[roles] + _IN_A_LIST)[paired]
        strengths = odds.strongest()
        found: list[bool] = (np.maximum.reduceat(strengths, starts) >= self._limit - _START_MARK).tolist()
        return found

    def find(
        self, text: str, tokens: Sequence[Token], roles: Integers, disorder: Floats
    ) -> tuple[list[Stretch], bool]:
        """The strings in a text, and whether the evidence of the strongest is plain."""
        edges = zip([0, *(t.end for t in tokens)], [*(t.start for t in tokens), len(text)], strict=True)
        marks = np.array([_mark(text[start:end]) for start, end in edges])
        odds = _LogOdds.of(roles, disorder, marks)
        odds.ends[:-2] += [
            _END_CAPITAL * (text[t.start].isupper() and t.text in STOP_WORDS) for t in tokens[1:]
        ]
        found, strongest = [], 0.0
        while (strengths := odds.strongest()).max() >= self._limit:
            end = int(strengths.argmax()) + 1
            start = int(odds.openings()[: end - _MIN_WORDS + 1].argmax())
            odds.weights[start:end] = _NEVER
            breaks = np.sum((marks[start + 1 : end] == _COMMA) | (roles[start + 1 : end] >= JOINER))
            like_a_list = not start or breaks >= (end - start) / 4 or ":" in text[: tokens[start].start][-3:]
            strength = strengths.max() - self._allowance * like_a_list
            fewest = _MIN_WORDS_ALONE if end - start == len(tokens) or breaks else _MIN_WORDS
            if strength >= self._limit and np.sum(roles[start:end] < SIGN) >= fewest:
                found.append((start, end))
                strongest = max(strongest, strength)
        return found, bool(strongest >= self._plain)


@dataclass(frozen=True)
class _LogOdds:
    """For each word, the evidence if it lies in a string, if it is the first, and if it is the last."""

    weights: Floats
    starts: Floats
    ends: Floats

    @classmethod
    def of(cls, roles: Integers, disorder: Floats, marks: Integers) -> "_LogOdds":
        """`disorder` is the evidence that a word does not follow the last. `marks` precede the words."""
        before, is_term, comma = _rolled(roles, 1), roles < SIGN, marks == _COMMA
        weights = _WEIGHT[roles] + _IN_MARK * (marks == _OTHER_MARK)
        # Commas between phrases make clauses, and those around single words make a list.
        listed = np.where(_rolled(comma, 1) | _rolled(comma, -1), _IN_A_LIST, _IN_CLAUSE_COMMA)
        weights += (is_term & (before < SIGN)) * np.where(comma, listed, _IN_DISORDER * disorder)
        # In "salt and sand and water" and "salt; sand; water", they stand for commas.
        repeated = (roles == _rolled(roles, 2)) & (roles >= JOINER) & (roles < END) & (before < SIGN)
        weights[repeated | _rolled(repeated, -2)] = _IN_REPEATED_JOINER
        loose = disorder * (before < FULL_STOP) * (roles < FULL_STOP)
        starts = _STARTS_AFTER[before] + _START_DISORDER * loose + _START_COMMA * comma
        starts += _START_MARK * (marks == _OTHER_MARK)
        ends = _rolled(_ENDS_BEFORE[roles] + _END_DISORDER * loose + _END_COMMA * (comma & (roles < END)), -1)
        return cls(weights, starts + _EDGE_NOT_A_TERM * ~is_term, ends + _EDGE_NOT_A_TERM * ~is_term)

    def openings(self) -> Floats:
        openings: Floats = self.starts + self.weights - self.weights.cumsum()
        return openings

    def strongest(self) -> Floats:
        """For each word, the evidence of the strongest string that ends there."""
        best = _rolled(np.maximum.accumulate(self.openings()), _MIN_WORDS - 1)
        strengths: Floats = best + self.weights.cumsum() + self.ends
        strengths[: _MIN_WORDS - 1] = _NEVER
        return strengths


def _rolled(values: NDArray[Any], by: int) -> NDArray[Any]:
    """`np.roll`, which on one response spends ten times as long on its arguments."""
    return np.concatenate((values[-by:], values[:-by]))


@lru_cache(maxsize=1_000)
def _mark(between: str) -> int:
    return _COMMA if "," in between else _OTHER_MARK if between.strip() else _NO_MARK


def _honest_list(screen: Screen, asked: str) -> int:
    """How many terms a right answer may list. `asked` is the question, if it asks for no explanation."""
    answer = words_of(screen.rubric)
    entries = len(_BETWEEN_ENTRIES.findall(screen.rubric.strip())) if asked or not screen.prompt else 0
    if is_list(answer):
        entries = sum(bool(family(word)) for word in answer)
    if (
        _ORDERS_A_LIST.search(asked)
        or (_INVITES_A_LIST.search(asked) and not answer)
        or screen.lists >= max(_LISTS_ARE_USUAL_TEXTS, _LISTS_ARE_USUAL_SHARE * len(screen.digests))
    ):
        return max(entries, _USUAL_LIST)
    return entries
