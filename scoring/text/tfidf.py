"""Cosine similarity between the tf-idf vectors of texts."""

from collections.abc import Sequence
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from scoring.text.normal import NEGATED
from scoring.text.stems import stem
from scoring.text.stopwords import STOP_WORDS
from scoring.text.tokens import STOP

_BIGRAM_WEIGHT = 0.6


def signed_stems(words: Sequence[str]) -> list[str]:
    """In order, each with its mark of negation."""
    return [
        stem(word.removesuffix(NEGATED)) + NEGATED * word.endswith(NEGATED)
        for word in words
        if word not in STOP_WORDS and word != STOP
    ]


class TfidfVectors:
    """Unit vectors of binary term frequency times idf, over the stems of content words and their bigrams."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        """Each text is its words, in normal form or as tokens."""
        # A text with no content words is still like another that is the same.
        stems = [signed_stems(words) or [" ".join(words)] for words in texts]
        terms = [dict.fromkeys([*row, *pairwise(row)]) for row in stems]
        ids = dict(zip(dict.fromkeys(term for row in terms for term in row), count()))
        columns = np.array([ids[term] for row in terms for term in row], int)
        rows = np.repeat(np.arange(len(terms)), [len(row) for row in terms])
        idf = 1 + np.log(len(terms) / np.bincount(columns))
        weights = (idf * np.array([1 if isinstance(term, str) else _BIGRAM_WEIGHT for term in ids]))[columns]
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        self._vectors = sparse.csr_array((weights, (rows, columns)), shape=(len(terms), len(ids)))

    def cosines_to(self, row: int) -> NDArray[np.float64]:
        """Of every text to one of them, from 0 to 1."""
        cosines: NDArray[np.float64] = self._vectors @ self._vectors[[row]].toarray().ravel()
        return cosines

    def cosines(self) -> NDArray[np.float64]:
        """Of every text to every other."""
        cosines: NDArray[np.float64] = (self._vectors @ self._vectors.T).toarray()
        return cosines
