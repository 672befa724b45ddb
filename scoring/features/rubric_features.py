"""The design matrix of the linear model through which the scheme acts on a score.

| Columns | Hold |
|---|---|
| `INTERCEPT` | 1 |
| `LENGTH` | The log of the count of distinct on-topic words |
| `CENTROID` | The dot product of the response's embedding with the mean embedding |
| `RUBRIC_SCORE` to `SHARED` | The expected rubric score, from the ideas' probabilities and from `_GRADED` |
| The rest | Each idea's probability, each idea's similarity, and each mined or typed pattern |

The first `SHARED` columns mean the same for every item, so items can pool their weights. From `RUBRIC_SCORE`
on, columns are signed by `constraints`, and no weight may be negative.
"""

from collections import Counter
from typing import Self

import numpy as np
from msgspec import Struct, field

from scoring.arrays import Floats, check_shapes
from scoring.features.batches import Batch
from scoring.features.constraints import idea_signs, pattern_signs
from scoring.features.detector import Detector
from scoring.features.prior import expected_rubric_scores
from scoring.meaning.similarity import BY_ENCODER, BY_WORDS
from scoring.patterns.scheme import Scheme
from scoring.text.stopwords import STOP_WORDS
from scoring.text.tokens import STOP

_MEASURES = BY_WORDS + BY_ENCODER
# Each of these measures goes through the marking table in place of the ideas' probabilities.
_GRADED = ("new words", "phrases", *BY_ENCODER)

INTERCEPT, LENGTH, CENTROID, RUBRIC_SCORE = range(4)
SHARED = RUBRIC_SCORE + 1 + len(_GRADED)

# The means assumed of an item with no responses: about eight content words, and a middling score.
_USUAL_LENGTH, _USUAL_RUBRIC_SCORE = np.log(10), 0.5
_ON_TOPIC_RARITY = 200  # a word is on topic if more than one response in this many uses it


class RubricFeatures(Struct, frozen=True, kw_only=True):
    """Transforms a batch into the design matrix, with centred columns. It is fitted without any score."""

    detector: Detector | None = None
    """In a model that has no judge."""
    words: tuple[str, ...]
    """The content words of the item's authors and students. Others add no length, so padding can't."""
    centroid: Floats = field(name="typical")
    means: Floats = field(name="centre")

    def __post_init__(self) -> None:
        check_shapes((self.centroid, (self.centroid.size,)), (self.means, (self.means.size,)))

    @classmethod
    def fit_transform(cls, batch: Batch) -> tuple[Self, Floats]:
        """In the batch's own matrix, each response is left out of the word counts and of the centroid."""
        uses = Counter(word for text in batch.corpus.texts for word in set(text.words))

        def used_by(fewest: int) -> set[str]:
            used = {word for word, count in uses.items() if count >= fewest}
            return used.union(batch.scheme.terms) - STOP_WORDS - {STOP}

        fewest = 1 + len(batch) // _ON_TOPIC_RARITY
        vectors = [encoding.vector for encoding in batch.encodings]
        centroid = np.sum(vectors, axis=0) / len(vectors) if vectors else np.zeros(0)
        design = _columns(batch, None, used_by(fewest + 1), centroid)
        design[:, CENTROID] -= 1 / len(vectors) if vectors else 0
        means = design.mean(axis=0) if len(batch) else np.zeros(design.shape[1])
        if not len(batch):
            means[LENGTH], means[RUBRIC_SCORE:SHARED] = _USUAL_LENGTH, _USUAL_RUBRIC_SCORE
        means[INTERCEPT] = 0
        fitted = cls(words=tuple(sorted(used_by(fewest))), centroid=centroid, means=means)
        return fitted, design - means

    def transform(self, batch: Batch) -> Floats:
        return _columns(batch, self.detector, set(self.words), self.centroid) - self.means


def declared_columns(scheme: Scheme) -> Floats:
    """For each column after `SHARED`, 1 if a person said that it matters: misconceptions, pinned patterns."""
    wrong = idea_signs(scheme.ideas) < 0
    return np.array([*wrong, *[False] * len(wrong), *(pattern.pinned for pattern in scheme.patterns)], float)


def _columns(batch: Batch, detector: Detector | None, words: set[str], centroid: Floats) -> Floats:
    scheme, measures = batch.scheme, batch.findings.similarities.measures
    probabilities = detector.probabilities(scheme, measures) if detector else batch.findings.features
    shared = np.zeros((len(batch), SHARED))
    shared[:, INTERCEPT] = 1
    shared[:, LENGTH] = np.log([2 + len(words.intersection(text.words)) for text in batch.corpus.texts])
    if centroid.size:
        shared[:, CENTROID] = [encoding.vector @ centroid for encoding in batch.encodings]
    graded = {
        name: measures[:, :, at] for at, name in enumerate(_MEASURES[: measures.shape[2]]) if name in _GRADED
    }
    scores = expected_rubric_scores(scheme, np.stack([probabilities, *graded.values()]))
    shared[:, RUBRIC_SCORE:] = _USUAL_RUBRIC_SCORE
    shared[:, RUBRIC_SCORE : RUBRIC_SCORE + len(scores)] = batch.scale.to_fraction(scores).T
    signs = idea_signs(scheme.ideas)
    similarities = graded["distinctive words" if batch.encoder else "new words"]
    patterns = batch.readings.columns(scheme.patterns) * pattern_signs(scheme, scheme.patterns)
    return np.hstack([shared, probabilities * signs, similarities * signs, patterns])
