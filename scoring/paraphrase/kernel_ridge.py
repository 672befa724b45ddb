"""A model of people's ratings: kernel ridge regression on everything that an assessment measures."""

from collections.abc import Sequence
from functools import cached_property
from typing import get_args

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

from scoring.arrays import Floats, check_shapes
from scoring.errors import damaged_model
from scoring.paraphrase.assessment import ParaphraseVerdict
from scoring.paraphrase.assessor import Measured

MAX_LANDMARKS = 3_000

# Chosen on the training and development files of STS-B and MSRP.
_PENALTY, _BLOCK_HEIGHT, _BLOCK_DECAY, _NAMED_DECAY = 1.2, 0.25, 1.0, 0.2
_BATCH = 1_000
_LEAST_SPREAD = 0.1

_Block = tuple[Floats, Floats]
"""Some columns of some rows, and the mean square of each row there."""


class KernelRidge(Struct, frozen=True, kw_only=True, dict=True):
    """Its columns are the named figures, then the blocks of vectors."""

    names: tuple[str, ...]
    blocks: tuple[int, ...]
    """The column at which each block of vectors starts."""
    centre: Floats
    spread: Floats
    landmarks: Floats
    """Standardised rows of training pairs. A new pair is rated by its kernel with them."""
    weights: Floats

    def __post_init__(self) -> None:
        width, count = self.centre.size, self.weights.size
        check_shapes((self.centre, (width,)), (self.spread, (width,)), (self.weights, (count,)))
        check_shapes((self.landmarks, (count, width)))
        edges = [0, *self.blocks, width]
        if not (self.spread > 0).all() or min(np.diff(edges)) <= 0 or edges[1] != len(self.names):
            raise ValueError("a regression's parts do not belong together")

    def predict(self, measured: Sequence[Measured]) -> Floats:
        batches = (
            self._landmark_kernel(measured[at : at + _BATCH]) @ self.weights
            for at in range(0, len(measured), _BATCH)
        )
        return np.concatenate([np.zeros(0), *batches])

    def _landmark_kernel(self, measured: Sequence[Measured]) -> Floats:
        rows = _rows(measured, self.names)
        if rows.shape[1] != self.centre.size:
            raise damaged_model("it was made for other vectors")
        return _kernel(_blocks((rows - self.centre) / self.spread, self.blocks), self._landmarks)

    @cached_property
    def _landmarks(self) -> list[_Block]:
        return _blocks(self.landmarks, self.blocks)


def fit_kernel_ridge(measured: Sequence[Measured], target: Floats) -> KernelRidge:
    """With few ratings it stays near 0, so the target should be a correction to some first guess."""
    names = tuple(_figures(measured[0]))
    blocks = tuple(np.cumsum([len(names), *map(len, measured[0].vectors[:-1])]).tolist())
    chosen = np.linspace(0, len(measured) - 1, min(len(measured), MAX_LANDMARKS)).astype(int)
    rows = _rows([measured[at] for at in chosen], names)
    named, *vectors = np.split(rows.std(axis=0), blocks)
    # A block of vectors is scaled as a whole, which keeps its geometry.
    scales = [np.full(len(block), np.sqrt(np.mean(block**2)) + 1e-4) for block in vectors]
    centre, spread = rows.mean(axis=0), np.concatenate([np.maximum(named, _LEAST_SPREAD), *scales])
    landmarks = ((rows - centre) / spread).astype(np.float16)
    ridge = KernelRidge(
        names=names,
        blocks=blocks,
        centre=centre,
        spread=spread,
        landmarks=landmarks,
        weights=np.zeros(len(rows)),
    )
    products = _PENALTY * _kernel(ridge._landmarks, ridge._landmarks) + 1e-3 * np.eye(len(rows))
    sums = np.zeros(len(rows))
    for at in range(0, len(measured), _BATCH):
        kernel = ridge._landmark_kernel(measured[at : at + _BATCH])
        products += kernel.T @ kernel
        sums += kernel.T @ target[at : at + _BATCH]
    return replace(ridge, weights=np.linalg.solve(products, sums))


def _blocks(rows: Floats, starts: tuple[int, ...]) -> list[_Block]:
    return [(block, np.mean(block**2, axis=1)) for block in np.split(rows.astype(float), starts, axis=1)]


def _kernel(rows: list[_Block], landmarks: list[_Block]) -> Floats:
    """A linear and a Gaussian kernel on the named figures, plus a Gaussian one on each block of vectors."""
    total = np.ones((len(rows[0][0]), len(landmarks[0][0])))
    for at, ((one, squares), (other, other_squares)) in enumerate(zip(rows, landmarks, strict=True)):
        products = one @ other.T / one.shape[1]
        distances = squares[:, None] + other_squares - 2 * products
        if at:
            total += _BLOCK_HEIGHT * np.exp(-_BLOCK_DECAY * distances)
        else:
            total += products + np.exp(-_NAMED_DECAY * distances)
    return total


def _rows(measured: Sequence[Measured], names: Sequence[str]) -> Floats:
    named = np.array([[figures.get(name, 0.0) for name in names] for figures in map(_figures, measured)])
    return np.hstack([named, [np.concatenate(each.vectors) for each in measured]])


def _figures(measured: Measured) -> dict[str, float]:
    assessment = measured.assessment
    scales = {name: getattr(assessment, name) for name in ("quality", "semantic", "lexical", "syntactic")}
    verdicts = {verdict: float(verdict == assessment.verdict) for verdict in get_args(ParaphraseVerdict)}
    indices = asdict(assessment.indices) | {
        "length_difference": np.log1p(assessment.indices.length_difference)
    }
    return measured.features | indices | scales | verdicts
