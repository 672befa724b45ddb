"""What estimators predict from, and what they are fitted to."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.features.codebook import Codebook
from scoring.items import Item, Scale
from scoring.meaning.table import FindingsTable
from scoring.patterns.corpus import Corpus
from scoring.patterns.reading import Readings
from scoring.patterns.scheme import Scheme
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.vectors import Encoding

_MAX_THRESHOLDS = 4


@dataclass(frozen=True, eq=False)
class BasePieces:
    """For each text, its word pieces by each of `deep`'s base models. An item's folds share them."""

    pieces: dict[str, tuple[Integers, ...]] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass(frozen=True, eq=False)
class Batch:
    """Responses to one item, without their padding: normalised, matched, encoded and judged."""

    item: Item
    findings: FindingsTable
    encoder: Encoder | None = None
    encodings: Sequence[Encoding] = ()
    base_pieces: BasePieces = field(default_factory=BasePieces)
    codebook: Codebook | None = None
    """One that the item's folds share. Without it, each fits its own."""

    @property
    def scale(self) -> Scale:
        return self.item.scale

    @property
    def readings(self) -> Readings:
        return self.findings.readings

    @property
    def scheme(self) -> Scheme:
        return self.readings.scheme

    @property
    def corpus(self) -> Corpus:
        return self.readings.corpus

    def __len__(self) -> int:
        return len(self.corpus)


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """An item's responses outside one fold, or all of them."""

    batch: Batch
    target: Floats
    """The mean of the raters' scores; NaN for an unscored response."""
    fold: int | None = None
    """The fold that is left out."""
    held_out: int = 0
    """How many of the item's scored responses that fold has."""

    @cached_property
    def scored(self) -> Integers:
        """The rows that have a target."""
        return np.flatnonzero(~np.isnan(self.target))

    @cached_property
    def fractions(self) -> Floats:
        """The targets of those rows, as fractions of the scale."""
        return self.batch.scale.to_fraction(self.target[self.scored])

    @cached_property
    def ordinal_targets(self) -> Floats:
        """Those rows by thresholds: how far each passes each, from 0 to 1. A fine scale gets a few."""
        count = min(len(self.batch.scale.points) - 1, _MAX_THRESHOLDS)
        targets: Floats = np.clip(self.fractions[:, None] * count - np.arange(count), 0, 1)
        return targets
