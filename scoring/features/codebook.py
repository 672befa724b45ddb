"""A codebook of an item's word pieces: PCA whitening, then spherical k-means (Coates and Ng 2012).

A response's features are the greatest cosine similarity of any of its pieces with each centre.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct, field
from scipy import sparse

from scoring.arrays import Floats, Integers, check_shapes
from scoring.pretrained.vectors import Encoding, unit_rows

_CENTRES = 512
_COMPONENTS = 192
_SAMPLE_PIECES = 10_000
_MIN_PIECES = 8
_KMEANS_ROUNDS = 3
_SHRINKAGE = 0.3  # of the mean variance, added to each before whitening


class Whitening(Struct, frozen=True, dict=True):
    """Evens out the directions in which pieces vary, so that the shared topic hides no difference."""

    mean: Floats
    axes: Floats = field(name="whitening")

    def __post_init__(self) -> None:
        check_shapes((self.axes, (len(self.mean), self.axes.shape[1])), (self.mean, (self.mean.size,)))

    def pieces(self, texts: Iterable[Integers]) -> Iterator[Floats]:
        """Each text's packed word pieces, whitened. Text by text, so that no sum depends on the batch."""
        return (unit_rows((unit_rows(text.astype(np.float32)) - self.mean) @ self._axes) for text in texts)

    @cached_property
    def _axes(self) -> Floats:
        return self.axes.astype(np.float32)


class Codebook(Whitening, frozen=True, dict=True):
    centres: Floats

    def __post_init__(self) -> None:
        super().__post_init__()
        check_shapes((self.centres, (len(self.centres), self.axes.shape[1])))

    @classmethod
    def fit(cls, encodings: Sequence[Encoding]) -> Self | None:
        texts = [encoding.packed for encoding in encodings]
        if not (whitening := fit_whitening(texts, _COMPONENTS)):
            return None
        centres = _cluster(*whitening.pieces([_sample(texts)]))
        return cls(whitening.mean, whitening.axes, centres.astype(np.float16))

    def transform(self, encodings: Sequence[Encoding]) -> Floats:
        for _ in self.whiten([encoding for encoding in encodings if encoding not in self._matches]):
            pass
        return np.array([self._matches[encoding] for encoding in encodings])

    def whiten(self, encodings: Sequence[Encoding]) -> Iterator[Floats]:
        """Their `pieces`. Each is matched on the way, so that `transform` need not whiten it again."""
        for encoding, pieces in zip(encodings, self.pieces(each.packed for each in encodings), strict=True):
            if encoding not in self._matches:
                self._matches[encoding] = (pieces @ self._centres).max(axis=0, initial=0)
            yield pieces

    @cached_property
    def _matches(self) -> WeakKeyDictionary[Encoding, Floats]:
        """Training keeps each encoding for all its folds."""
        return WeakKeyDictionary()

    @cached_property
    def _centres(self) -> Floats:
        return self.centres.T.astype(np.float32, order="C")


def fit_whitening(texts: Sequence[Integers], components: int) -> Whitening | None:
    """From each text's packed word pieces. None if there are next to none."""
    if len(pieces := _sample(texts)) < _MIN_PIECES:
        return None
    mean, axes = _principal_axes(unit_rows(pieces.astype(np.float32)), components)
    return Whitening(mean, axes.astype(np.float16))


def _sample(texts: Sequence[Integers]) -> Integers:
    """Word pieces from all the texts, shuffled."""
    random = np.random.default_rng(0)
    share = _SAMPLE_PIECES / max(sum(map(len, texts)), 1)
    drawn = [text[random.random(len(text)) < share] for text in texts]
    return random.permutation(np.concatenate(drawn or [np.zeros((0, 1), np.int8)]))


def _principal_axes(pieces: Floats, components: int) -> tuple[Floats, Floats]:
    """The pieces' mean, and the axes along which they vary most, each divided by its deviation."""
    mean = pieces.mean(axis=0)
    centred = pieces - mean
    variances, axes = np.linalg.eigh(centred.T @ centred / len(pieces))
    deviations = np.sqrt(variances.clip(0) + _SHRINKAGE * variances.mean() + 1e-6)
    return mean, (axes / deviations)[:, -components:]


def _cluster(points: Floats) -> Floats:
    """A few rounds of spherical k-means: the centres need only cover the points."""
    centres = points[: min(_CENTRES, len(points) // 2)]
    for _ in range(_KMEANS_ROUNDS):
        nearest = (points @ centres.T).argmax(axis=1)
        ones = np.ones(len(points), np.float32)
        members = sparse.csr_array((ones, (nearest, np.arange(len(points)))), (len(centres), len(points)))
        centres = unit_rows(members @ points + 1e-3 * centres)
    return centres
