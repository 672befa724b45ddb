"""Features of the text alone, whatever the scheme: binary n-grams, codebook matches and the embedding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from msgspec import Struct, field
from scipy import sparse

from scoring.arrays import Floats, Integers, check_shapes
from scoring.features.batches import Batch
from scoring.features.codebook import Codebook
from scoring.features.terms import TermKind, correlations, fit_terms, term_matrix

_KINDS: tuple[TermKind, ...] = ("words", "pairs", "letters")
_MAX_TERMS = 20_000  # of each kind
_DROP_SINGLETONS_ABOVE = 200  # responses
# Each block's part in the kernel's distance, where a kind of term has 1.
_CODEBOOK_WEIGHT, _EMBEDDING_WEIGHT = 2.5, 1.5
_MEAN_SQUARED_DISTANCE = 0.8
_DENSE_SMOOTHING = 0.002
# A term's importance is divided by (smoothing + its document frequency) ** exponent.
_FREQUENCY_SMOOTHING, _FREQUENCY_EXPONENT = 5, 0.35


@dataclass(frozen=True)
class TextFeatures:
    """A row for each response. Columns are numbered through `terms` and on through `dense`."""

    terms: sparse.csr_array
    dense: Floats
    """The codebook's matches, then the embedding. No columns without the encoder."""

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, rows: Integers | slice) -> "TextFeatures":
        return TextFeatures(self.terms[rows], self.dense[rows])

    def variances(self) -> Floats:
        """Smoothed as if by one more row unlike the rest, so that a few like rows do not give zero."""
        rates = self.terms.sum(axis=0) / (len(self) + 1)
        return np.concatenate([rates * (1 - rates), self.dense.var(axis=0) + _DENSE_SMOOTHING / len(self)])

    def correlations(self, values: Floats) -> Floats:
        return np.concatenate([correlations(self.terms, values), correlations(self.dense, values)])

    def importances(self, dual: Floats) -> Floats:
        """The size of each column's primal weight, given a kernel regression's dual coefficients."""
        dual = dual.astype(np.float32)
        frequencies = (_FREQUENCY_SMOOTHING + self.terms.sum(axis=0)) ** _FREQUENCY_EXPONENT
        centred = self.dense - self.dense.mean(axis=0)
        return np.concatenate([
            np.linalg.norm(self.terms.T @ dual, axis=1) / frequencies,
            np.linalg.norm(centred.T @ dual, axis=1) / (centred.std(axis=0) + 1e-3),
        ])  # fmt: skip


class TextVectorizer(Struct, frozen=True):
    """Transforms a batch into `TextFeatures`. It is fitted without any score."""

    terms: dict[TermKind, Integers]
    codebook: Codebook | None = field(name="soft_classes")

    def __post_init__(self) -> None:
        check_shapes(*((self.terms[kind], (self.terms[kind].size,)) for kind in _KINDS))

    @classmethod
    def fit_transform(cls, batch: Batch) -> tuple[Self, TextFeatures]:
        fewest = 1 + (len(batch) > _DROP_SINGLETONS_ABOVE)
        keys, matrices = zip(*(fit_terms(batch.corpus, k, fewest, _MAX_TERMS) for k in _KINDS), strict=True)
        fitted = cls(dict(zip(_KINDS, keys, strict=True)), batch.codebook or Codebook.fit(batch.encodings))
        return fitted, fitted._features(batch, matrices)

    def transform(self, batch: Batch) -> TextFeatures:
        return self._features(batch, [term_matrix(batch.corpus, kind, self.terms[kind]) for kind in _KINDS])

    @property
    def term_count(self) -> int:
        return sum(map(len, self.terms.values()))

    def kernel_weights(self, relevance: Floats, variances: Floats, floor: float, power: float) -> Floats:
        """Each column's inverse squared length scale, in proportion to (relevance + floor) ** power.

        Relevance is measured against its block's mean, and each block has a fixed part in the mean distance.
        """
        sizes, parts = [len(self.terms[kind]) for kind in _KINDS], [1.0] * len(_KINDS)
        if self.codebook:
            sizes += [len(self.codebook.centres), len(self.codebook.mean)]
            parts += [_CODEBOOK_WEIGHT, _EMBEDDING_WEIGHT]
        blocks = np.repeat(np.arange(len(sizes)), sizes)
        means = np.bincount(blocks, relevance, len(sizes)) / np.maximum(sizes, 1)
        weights: Floats = (relevance / (means[blocks] + 1e-12) + floor) ** power
        weights[blocks > len(_KINDS)] = 1  # The embedding's axes mean nothing one by one.
        spreads = np.bincount(blocks, weights * variances, len(sizes)) + 1e-12
        weights *= (_MEAN_SQUARED_DISTANCE / 2 * np.array(parts) / sum(parts) / spreads)[blocks]
        return weights.astype(np.float32)

    def _features(self, batch: Batch, terms: Sequence[sparse.csr_array]) -> TextFeatures:
        dense = np.zeros((len(batch), 0), np.float32)
        if self.codebook:
            vectors = np.array([encoding.vector for encoding in batch.encodings])
            dense = np.hstack([self.codebook.transform(batch.encodings), vectors])
        # Landmarks are stored at half precision, and a response must be at no distance from itself.
        return TextFeatures(sparse.hstack(terms, format="csr"), dense.astype(np.float16).astype(np.float32))
