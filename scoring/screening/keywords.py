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
_FEWEST_WORDS, _FEWEST_ALONE = 4, 5
_USUAL_LIST = 7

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


class Keywords:
    def __init__(self, screen: Screen, caution: float) -> None:
        """`caution` raises the evidence needed, and that for withholding a score the most."""
        asked = screen.prompt[-300:]
        wants_prose = bool(_ASKS_FOR_MORE.search(asked))
        self._limit = 1.2 + caution
        self._plain = (3.5 if wants_prose else 6.5) + 3 * caution
        self._allowance = _A_TERM * _honest_list(screen, "" if wants_prose else asked)

    def may_hold_one(self, roles: Integers, disorder: Floats, starts: Integers) -> list[bool]:
        """A sieve for texts laid end to end, which spares most the reading of their punctuation."""
        clues = _Clues.of(roles, disorder, np.full(len(roles), _NO_MARK))
        paired = (roles < SIGN) & (_rolled(roles, 1) < SIGN)
        clues.weights[paired] = np.maximum(clues.weights, _WEIGHT[roles] + _IN_A_LIST)[paired]
        strengths = clues.strongest()
        found: list[bool] = (np.maximum.reduceat(strengths, starts) >= self._limit - 1.6).tolist()
        return found

    def strings(
        self, text: str, tokens: Sequence[Token], roles: Integers, disorder: Floats
    ) -> tuple[list[Stretch], bool]:
        """The strings in a text, and whether the evidence of the strongest is plain."""
        edges = zip([0, *(t.end for t in tokens)], [*(t.start for t in tokens), len(text)], strict=True)
        marks = np.array([_mark(text[start:end]) for start, end in edges])
        clues = _Clues.of(roles, disorder, marks)
        clues.ends[:-2] += [2.5 * (text[t.start].isupper() and t.text in STOP_WORDS) for t in tokens[1:]]
        found, strongest = [], 0.0
        while (strengths := clues.strongest()).max() >= self._limit:
            end = int(strengths.argmax()) + 1
            start = int(clues.openings()[: end - _FEWEST_WORDS + 1].argmax())
            clues.weights[start:end] = _NEVER
            breaks = np.sum((marks[start + 1 : end] == _COMMA) | (roles[start + 1 : end] >= JOINER))
            like_a_list = not start or breaks >= (end - start) / 4 or ":" in text[: tokens[start].start][-3:]
            strength = strengths.max() - self._allowance * like_a_list
            fewest = _FEWEST_ALONE if end - start == len(tokens) or breaks else _FEWEST_WORDS
            if strength >= self._limit and np.sum(roles[start:end] < SIGN) >= fewest:
                found.append((start, end))
                strongest = max(strongest, strength)
        return found, bool(strongest >= self._plain)


@dataclass(frozen=True)
class _Clues:
    """For each word, the evidence if it lies in a string, if it is the first, and if it is the last."""

    weights: Floats
    starts: Floats
    ends: Floats

    @classmethod
    def of(cls, roles: Integers, disorder: Floats, marks: Integers) -> "_Clues":
        """`disorder` is the evidence that a word does not follow the last. `marks` precede the words."""
        before, is_term, comma = _rolled(roles, 1), roles < SIGN, marks == _COMMA
        weights = _WEIGHT[roles] - 2.0 * (marks == _OTHER_MARK)
        # Commas between phrases make clauses, and those around single words make a list.
        listed = np.where(_rolled(comma, 1) | _rolled(comma, -1), _IN_A_LIST, -1.5)
        weights += (is_term & (before < SIGN)) * np.where(comma, listed, 0.78 * disorder)
        # In "salt and sand and water" and "salt; sand; water", they stand for commas.
        repeated = (roles == _rolled(roles, 2)) & (roles >= JOINER) & (roles < END) & (before < SIGN)
        weights[repeated | _rolled(repeated, -2)] = 1.0
        loose = disorder * (before < FULL_STOP) * (roles < FULL_STOP)
        starts = _STARTS_AFTER[before] + 0.4 * loose - 3.2 * comma + 1.6 * (marks == _OTHER_MARK)
        ends = _rolled(_ENDS_BEFORE[roles] + 0.8 * loose - 1.8 * (comma & (roles < END)), -1)
        return cls(weights, starts - 2.4 * ~is_term, ends - 2.4 * ~is_term)

    def openings(self) -> Floats:
        openings: Floats = self.starts + self.weights - self.weights.cumsum()
        return openings

    def strongest(self) -> Floats:
        """For each word, the evidence of the strongest string that ends there."""
        best = _rolled(np.maximum.accumulate(self.openings()), _FEWEST_WORDS - 1)
        strengths: Floats = best + self.weights.cumsum() + self.ends
        strengths[: _FEWEST_WORDS - 1] = _NEVER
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
        or screen.lists >= max(5, 0.4 * len(screen.digests))
    ):
        return max(entries, _USUAL_LIST)
    return entries
