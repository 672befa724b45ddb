"""A codebook of an item's word pieces: PCA whitening, then spherical k-means (Coates and Ng 2012).

A response's features are the greatest cosine similarity of any of its pieces with each centre.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from msgspec import Struct
from scipy import sparse

from scoring.arrays import Floats, check_shapes
from scoring.pretrained.vectors import Encoding, unit_rows

_CENTRES = 512
_COMPONENTS = 192
_SAMPLE_PIECES = 10_000
_MIN_PIECES = 8
_KMEANS_ROUNDS = 3
_SHRINKAGE = 0.3  # of the mean variance, added to each before whitening


class Codebook(Struct, frozen=True, dict=True):
    mean: Floats
    whitening: Floats
    """Evens out the directions in which pieces vary, so that the shared topic hides no difference."""
    centres: Floats

    def __post_init__(self) -> None:
        components = self.centres.shape[1]
        check_shapes((self.whitening, (len(self.mean), components)), (self.mean, (self.mean.size,)))
        check_shapes((self.centres, (len(self.centres), components)))

    @classmethod
    def fit(cls, encodings: Sequence[Encoding]) -> Self | None:
        pieces = _sample(encodings)
        if len(pieces) < _MIN_PIECES:
            return None
        mean = pieces.mean(axis=0)
        pieces -= mean
        variances, axes = np.linalg.eigh(pieces.T @ pieces / len(pieces))
        whitening = (axes / np.sqrt(variances.clip(0) + _SHRINKAGE * variances.mean() + 1e-6))[
            :, -_COMPONENTS:
        ]
        centres = _cluster(unit_rows(pieces @ whitening))
        return cls(mean, whitening.astype(np.float16), centres.astype(np.float16))

    def pieces(self, encodings: Iterable[Encoding]) -> Iterator[Floats]:
        """Each text's whitened word pieces. Text by text, so that no sum depends on the batch."""
        return (unit_rows((encoding.tokens - self.mean) @ self._working[0]) for encoding in encodings)

    def transform(self, encodings: Iterable[Encoding]) -> Floats:
        return np.array(
            [(pieces @ self._working[1]).max(axis=0, initial=0) for pieces in self.pieces(encodings)]
        )

    @cached_property
    def _working(self) -> tuple[Floats, Floats]:
        return self.whitening.astype(np.float32), self.centres.T.astype(np.float32, order="C")


def _sample(encodings: Sequence[Encoding]) -> Floats:
    """Word pieces from all the texts, shuffled."""
    random = np.random.default_rng(0)
    share = _SAMPLE_PIECES / max(sum(len(encoding.packed) for encoding in encodings), 1)
    drawn = [encoding.packed[random.random(len(encoding.packed)) < share] for encoding in encodings]
    pieces = random.permutation(np.concatenate(drawn or [np.zeros((0, 1), np.int8)]))
    return unit_rows(pieces.astype(np.float32))


def _cluster(points: Floats) -> Floats:
    """A few rounds of spherical k-means: the centres need only cover the points."""
    centres = points[: min(_CENTRES, len(points) // 2)]
    for _ in range(_KMEANS_ROUNDS):
        nearest = (points @ centres.T).argmax(axis=1)
        ones = np.ones(len(points), np.float32)
        members = sparse.csr_array((ones, (nearest, np.arange(len(points)))), (len(centres), len(points)))
        centres = unit_rows(members @ points + 1e-3 * centres)
    return centres
