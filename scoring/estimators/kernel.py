"""How alike responses are to a fixed set of landmarks, under weights on the columns of their wordings."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from msgspec import Struct
from scipy import sparse

from scoring.arrays import Floats, Integers, check_shapes
from scoring.features.wording import Wordings

MAX_LANDMARKS = 2_000
_BATCH = 1_000


class Landmarks(Struct, frozen=True, kw_only=True, dict=True):
    """The wordings of scored responses. Their terms are held as the rows of a sparse table are."""

    term_count: int
    starts: Integers
    columns: Integers
    meanings: Floats

    def __post_init__(self) -> None:
        check_shapes((self.meanings, (self.starts.size - 1, self.meanings.shape[1])))
        # The sparse routines trust their indexes.
        self._terms.check_format()

    @classmethod
    def of(cls, wordings: Wordings) -> Self:
        terms = wordings.terms
        return cls(
            term_count=terms.shape[1],
            starts=terms.indptr.astype(np.int32),
            columns=terms.indices.astype(np.min_scalar_type(terms.shape[1])),
            meanings=wordings.meanings.astype(np.float16),
        )

    def __len__(self) -> int:
        return len(self.meanings)

    def lengths(self, weights: Floats) -> Floats:
        """Each landmark's squared length."""
        return _lengths(Wordings(self._terms, self.meanings.astype(np.float32)), weights)

    def likeness(
        self, wordings: Wordings, weights: Floats, lengths: Floats, precision: type[np.floating[Any]]
    ) -> Floats:
        """A Gaussian kernel, responses by landmarks. In double precision no row varies with its batch."""
        alike = np.empty((len(wordings), len(self)), precision)
        for start in range(0, len(wordings), _BATCH):
            batch = wordings[start : start + _BATCH] if len(wordings) > _BATCH else wordings
            meanings = (batch.meanings * weights[self.term_count :]).astype(precision)
            products = meanings @ (self._double if precision is np.float64 else self._single)
            products += self._term_products(batch.terms, weights)
            products -= _lengths(batch, weights).astype(precision)[:, None] / 2
            products -= lengths.astype(precision) / 2
            np.exp(np.minimum(products, 0, out=products), out=alike[start : start + _BATCH])
        return alike

    def _term_products(self, terms: sparse.csr_array, weights: Floats) -> Floats:
        places, common, rare = self._by_term
        values = weights[terms.indices].astype(np.float32)
        weighted = sparse.csr_array((values, terms.indices, terms.indptr), terms.shape)
        products: Floats = weighted[:, places] @ common + (weighted @ rare).toarray()
        return products

    @cached_property
    def _terms(self) -> sparse.csr_array:
        ones = np.ones(self.columns.size, np.float32)
        return sparse.csr_array(
            (ones, self.columns.astype(np.int32), self.starts), (len(self), self.term_count)
        )

    @cached_property
    def _by_term(self) -> tuple[Integers, Floats, sparse.csr_array]:
        """Common terms are far quicker to multiply as a dense table, and rare ones as a sparse one."""
        by_term = self._terms.T.tocsr()
        uses = np.diff(by_term.indptr)
        is_common = uses > max(len(self) // 25, 20)
        rare = by_term.copy()
        rare.data[np.repeat(is_common, uses)] = 0
        rare.eliminate_zeros()
        return np.flatnonzero(is_common), by_term[is_common].toarray(), rare

    @cached_property
    def _single(self) -> Floats:
        return self.meanings.T.astype(np.float32)

    @cached_property
    def _double(self) -> Floats:
        return self.meanings.T.astype(np.float64)


def _lengths(wordings: Wordings, weights: Floats) -> Floats:
    term_weights, meaning_weights = np.split(weights.astype(np.float64), [wordings.terms.shape[1]])
    squared: Floats = wordings.terms @ term_weights + np.square(wordings.meanings) @ meaning_weights
    return squared
