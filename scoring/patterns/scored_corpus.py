"""An item's responses in normal form, with their scores and the word statistics that suggestions use."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from scoring.items import Scale
from scoring.patterns.corpus import Corpus

# Fewer top-scoring responses than this are too scarce to show what a good one says.
_ENOUGH_TOP = 15
# The top responses are at least one in 25, and need be no more than one in four, or three in all.
_ONE_IN_AT_LEAST, _ONE_IN_AT_MOST, _FEWEST_TOP = 25, 4, 3
_LENGTH_OFFSET = 5  # words, added before the logarithm
_CONTEXT_WINDOW = 3


class ScoredCorpus:
    def __init__(self, corpus: Corpus, scores: Sequence[float | None], scale: Scale) -> None:
        self.corpus = corpus
        self.scores: NDArray[np.float64] = np.array(scores, float)
        """NaN where there is none."""
        self.scored = ~np.isnan(self.scores)
        self.top = self._top(scale)

    def _top(self, scale: Scale) -> NDArray[np.bool_]:
        """The top score, and the next ones down while those are scarce, in the scale's upper half."""
        given = np.sort(self.scores[self.scored & (self.scores > scale.minimum)])[::-1]
        if not len(given):
            return np.zeros(len(self.scores), bool)
        count = self.scored.sum()
        enough = min(max(_ENOUGH_TOP, count // _ONE_IN_AT_LEAST), max(count // _ONE_IN_AT_MOST, _FEWEST_TOP))
        middle = min((scale.minimum + scale.maximum) / 2, given[0])
        top: NDArray[np.bool_] = self.scores >= max(given[min(enough, len(given)) - 1], middle)
        return top

    @cached_property
    def top_uses(self) -> Counter[str]:
        """How many top-scoring responses use each word."""
        return Counter(
            word for row in np.flatnonzero(self.top).tolist() for word in set(self.corpus.texts[row].words)
        )

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(word for text in self.corpus.texts for word in set(text.words))

    def correlations(self, hits: NDArray[np.bool_], *, beyond_length: bool = False) -> NDArray[np.float64]:
        """Pearson's r of each row of `hits` (anything by responses) with the score; 0 where undefined.

        Long responses score well and hold more of every word. `beyond_length` regresses length out.
        """
        if not self.scored.any():
            return np.zeros(len(hits))
        hits, centred = hits[:, self.scored], self.scores[self.scored] - self.scores[self.scored].mean()
        if beyond_length:
            lengths = np.log(np.diff(self.corpus.end_positions, prepend=-1)[self.scored] + _LENGTH_OFFSET)
            lengths -= lengths.mean()
            centred = centred - lengths * (lengths @ centred) / (lengths @ lengths + 1)
        spread = np.sqrt(hits.sum(axis=1) * (1 - hits.mean(axis=1)) * (centred @ centred))
        found: NDArray[np.float64] = hits @ centred / np.maximum(spread, 1e-9)
        return found

    def context_vector(self, forms: Sequence[str]) -> NDArray[np.float64]:
        """A unit vector of the words near the forms, by positive PMI (Church and Hanks, 1990) and count."""
        counts, base_rates = self._neighbours
        seen = np.zeros(len(base_rates))
        for word in (self.corpus.vocabulary[form] for form in forms if form in self.corpus.vocabulary):
            row = slice(*counts.indptr[word : word + 2])
            seen[counts.indices[row]] += counts.data[row]
        weights = np.log(np.maximum(seen / max(seen.sum(), 1) / base_rates, 1)) * np.sqrt(seen)
        vector: NDArray[np.float64] = weights / max(float(np.linalg.norm(weights)), 1e-9)
        return vector

    @cached_property
    def _neighbours(self) -> tuple[sparse.csr_array, NDArray[np.float64]]:
        """Counts of each word's neighbours within the window, those before it apart from those after."""
        ids, size = self.corpus.word_ids, len(self.corpus.vocabulary)
        sentence = np.cumsum(ids < 2)
        words, others = [], []
        for distance in range(1, _CONTEXT_WINDOW + 1):
            near = (sentence[distance:] == sentence[:-distance]) & (ids[:-distance] > 1)
            first, second = ids[:-distance][near], ids[distance:][near]
            words += [first, second]
            others += [second, first + size]
        rows, columns = np.concatenate(words), np.concatenate(others)
        counts = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(size, 2 * size))
        return counts, (np.bincount(columns, minlength=2 * size) + 1) / (len(columns) + 1)
