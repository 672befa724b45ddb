"""A space of latent semantic analysis (Deerwester and others, 1990). `paraphrase.lsa` builds one."""

import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from scoring.arrays import Floats
from scoring.pretrained.vectors import unit_rows

_UNKNOWN_WEIGHT = 9.0


class LsaSpace:
    """A unit vector for each term, and its inverse document frequency as its weight."""

    def __init__(self, terms: Iterable[str], directions: Floats, weights: Floats, corpus: str = "") -> None:
        self.rows = {term: row for row, term in enumerate(terms)}
        self.directions = directions
        self.weights = weights
        self.corpus = corpus
        """The digest of the user's corpus, if one went into the space."""

    def weight(self, term: str) -> float:
        return float(self.weights[self.rows[term]]) if term in self.rows else _UNKNOWN_WEIGHT

    def direction(self, term: str) -> Floats:
        """A term from outside the space, such as a name or a number, is like itself and nothing else."""
        if term in self.rows:
            return np.asarray(self.directions[self.rows[term]], np.float32)
        return _own_direction(term, self.directions.shape[1])

    def vector(self, terms: Iterable[str]) -> Floats:
        """Of unit length, or zero for no terms."""
        total = np.zeros((1, self.directions.shape[1]), np.float32)
        for term in dict.fromkeys(terms):
            total += self.weight(term) * self.direction(term)
        vector: Floats = unit_rows(total)[0]
        return vector


@lru_cache(maxsize=5_000)
def _own_direction(term: str, dimensions: int) -> Floats:
    signs = np.random.PCG64(zlib.crc32(term.encode(errors="replace"))).random_raw(dimensions) % 2
    return np.asarray((signs * 2.0 - 1) / dimensions**0.5, np.float32)
