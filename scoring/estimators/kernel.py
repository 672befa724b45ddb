"""A Gaussian (RBF) kernel with a weight for each column, between responses and a fixed set of landmarks."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from msgspec import Struct, field
from scipy import sparse

from scoring.arrays import Floats, Integers, check_shapes
from scoring.features.text_features import TextFeatures

MAX_LANDMARKS = 2_000
_CHUNK, _TERM_CHUNK = 1_000, 200  # responses at a time, which bounds the memory used
_COMMON_RARITY, _COMMON_USES = 25, 20  # a common term is in over one landmark in 25, and in over 20


class Landmarks(Struct, frozen=True, kw_only=True, dict=True):
    """The features of the scored responses that a model keeps. Their terms are a CSR matrix's arrays."""

    term_count: int
    starts: Integers
    columns: Integers
    dense: Floats = field(name="meanings")

    def __post_init__(self) -> None:
        check_shapes((self.dense, (self.starts.size - 1, self.dense.shape[1])))
        # The sparse routines trust their indexes.
        self._terms.check_format()

    @classmethod
    def of(cls, text: TextFeatures) -> Self:
        terms = text.terms
        return cls(
            term_count=terms.shape[1],
            starts=terms.indptr.astype(np.int32),
            columns=terms.indices.astype(np.min_scalar_type(terms.shape[1])),
            dense=text.dense.astype(np.float16),
        )

    def __len__(self) -> int:
        return len(self.dense)

    def squared_norms(self, weights: Floats) -> Floats:
        return _squared_norms(TextFeatures(self._terms, self.dense.astype(np.float32)), weights)

    def kernel(
        self, text: TextFeatures, weights: Floats, squared_norms: Floats, dtype: type[np.floating[Any]]
    ) -> Floats:
        """Responses by landmarks. In double precision no row varies with its batch."""
        kernel = np.empty((len(text), len(self)), dtype)
        for start in range(0, len(text), _CHUNK):
            chunk = text[start : start + _CHUNK] if len(text) > _CHUNK else text
            dense = (chunk.dense * weights[self.term_count :]).astype(dtype)
            products = dense @ (self._double if dtype is np.float64 else self._single)
            for at in range(0, len(chunk), _TERM_CHUNK):
                rows = slice(at, at + _TERM_CHUNK)
                products[rows] += self._term_products(chunk.terms[rows], weights)
            products -= _squared_norms(chunk, weights).astype(dtype)[:, None] / 2
            products -= squared_norms.astype(dtype) / 2
            np.exp(np.minimum(products, 0, out=products), out=kernel[start : start + _CHUNK])
        return kernel

    def _term_products(self, terms: sparse.csr_array, weights: Floats) -> Floats:
        places, common, rare = self._by_term
        values = weights[terms.indices].astype(np.float32)
        weighted = sparse.csr_array((values, terms.indices, terms.indptr), terms.shape)
        products: Floats = (weighted @ rare).toarray()
        products += weighted[:, places] @ common
        return products

    @property
    def _terms(self) -> sparse.csr_array:
        ones = np.ones(self.columns.size, np.float32)
        return sparse.csr_array(
            (ones, self.columns.astype(np.int32), self.starts), (len(self), self.term_count)
        )

    @cached_property
    def _by_term(self) -> tuple[Integers, Floats, sparse.csr_array]:
        """Common terms are far quicker to multiply as a dense matrix, and rare ones as a sparse one."""
        by_term = self._terms.T.tocsr()
        uses = np.diff(by_term.indptr)
        is_common = uses > max(len(self) // _COMMON_RARITY, _COMMON_USES)
        rare = by_term.copy()
        rare.data[np.repeat(is_common, uses)] = 0
        rare.eliminate_zeros()
        return np.flatnonzero(is_common), by_term[is_common].toarray(), rare

    @cached_property
    def _single(self) -> Floats:
        return self.dense.T.astype(np.float32)

    @cached_property
    def _double(self) -> Floats:
        return self.dense.T.astype(np.float64)


def _squared_norms(text: TextFeatures, weights: Floats) -> Floats:
    term_weights, dense_weights = np.split(weights.astype(np.float64), [text.terms.shape[1]])
    squared: Floats = text.terms @ term_weights + np.square(text.dense) @ dense_weights
    return squared
