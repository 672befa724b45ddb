"""The columns of a score's linear trend, through which the scheme speaks.

The first `SHARED` columns mean the same for every item, so that items can pool their weights. The rest are
the item's own ideas and patterns. From `MARKS` on no weight may be negative, and a misconception's columns
are turned over: an idea can only raise a score, and a misconception only lower it.
"""

from collections import Counter
from typing import Self

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats, check_shapes
from scoring.features.detector import BY_ENCODER, BY_WORDS, Detector
from scoring.features.measures import measure
from scoring.features.prior import credit, expected_marks
from scoring.features.sheets import Sheet
from scoring.patterns.scheme import Scheme
from scoring.text.stopwords import STOP_WORDS
from scoring.text.tokens import STOP

_MEASURES = BY_WORDS + BY_ENCODER
# Each of these goes through the marking table in place of the prior's credit.
_GRADED = ("new words", "phrases", *BY_ENCODER)

CONSTANT, SUBSTANCE, TYPICALITY, MARKS = range(4)
SHARED = MARKS + 1 + len(_GRADED)

# What is assumed of an item with no responses: about eight content words, and middling marks.
_USUAL_SUBSTANCE, _USUAL_MARKS = np.log(10), 0.5


class Trend(Struct, frozen=True, kw_only=True):
    """What turns a sheet into the columns, each measured from its mean. It is learned without any score."""

    detector: Detector
    words: tuple[str, ...]
    """The content words of the item's authors and students. Others add no substance, so padding can't."""
    typical: Floats
    """The mean of the responses' vectors."""
    centre: Floats

    def __post_init__(self) -> None:
        check_shapes((self.typical, (self.typical.size,)), (self.centre, (self.centre.size,)))

    @classmethod
    def learn(cls, sheet: Sheet, detector: Detector) -> tuple[Self, Floats]:
        """With the sheet's own columns, in which no response counts toward what it is compared with."""
        uses = Counter(word for text in sheet.corpus.texts for word in set(text.words))

        def used_by(fewest: int) -> set[str]:
            used = {word for word, count in uses.items() if count >= fewest}
            return used.union(sheet.scheme.terms) - STOP_WORDS - {STOP}

        fewest = 1 + len(sheet) // 200
        vectors = [encoding.vector for encoding in sheet.encodings]
        typical = np.sum(vectors, axis=0) / len(vectors) if vectors else np.zeros(0)
        table = _columns(sheet, detector, used_by(fewest + 1), typical)
        table[:, TYPICALITY] -= 1 / len(vectors) if vectors else 0
        centre = table.mean(axis=0) if len(sheet) else np.zeros(table.shape[1])
        if not len(sheet):
            centre[SUBSTANCE], centre[MARKS:SHARED] = _USUAL_SUBSTANCE, _USUAL_MARKS
        centre[CONSTANT] = 0
        trend = cls(detector=detector, words=tuple(sorted(used_by(fewest))), typical=typical, centre=centre)
        return trend, table - centre

    def table(self, sheet: Sheet) -> Floats:
        return _columns(sheet, self.detector, set(self.words), self.typical) - self.centre


def declared(scheme: Scheme) -> Floats:
    """1 for each of an item's own columns that is there to be obeyed: misconceptions and pinned patterns."""
    wrong = [idea.misconception for idea in scheme.ideas]
    return np.array([*wrong, *[False] * len(wrong), *(pattern.pinned for pattern in scheme.patterns)], float)


def _columns(sheet: Sheet, detector: Detector, words: set[str], typical: Floats) -> Floats:
    scheme, measures = sheet.scheme, measure(sheet)
    credits = credit(detector, scheme, measures)
    shared = np.zeros((len(sheet), SHARED))
    shared[:, CONSTANT] = 1
    shared[:, SUBSTANCE] = np.log([2 + len(words.intersection(text.words)) for text in sheet.corpus.texts])
    if typical.size:
        shared[:, TYPICALITY] = [encoding.vector @ typical for encoding in sheet.encodings]
    graded = {
        name: measures[:, :, at] for at, name in enumerate(_MEASURES[: measures.shape[2]]) if name in _GRADED
    }
    marks = expected_marks(scheme, np.stack([credits, *graded.values()]))
    shared[:, MARKS:] = _USUAL_MARKS
    shared[:, MARKS : MARKS + len(marks)] = sheet.to_shares(marks).T
    wrong = {idea.id for idea in scheme.ideas if idea.misconception}
    signs = np.array([-1 if idea.id in wrong else 1 for idea in scheme.ideas])
    ways = np.array([-1 if pattern.lowers or pattern.idea in wrong else 1 for pattern in scheme.patterns])
    nearness = graded["telling words" if sheet.encoder else "new words"]
    return np.hstack(
        [shared, credits * signs, nearness * signs, sheet.readings.columns(scheme.patterns) * ways]
    )
