"""What the members of a model read, and what they learn from."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from threadpoolctl import ThreadpoolController

from scoring.arrays import Floats, Integers
from scoring.items import Item
from scoring.patterns.corpus import Corpus
from scoring.patterns.reading import Readings
from scoring.patterns.scheme import Scheme
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.vectors import Encoding


@dataclass(frozen=True, eq=False)
class Sheet:
    """Responses to one item, without their padding, as its scheme and the encoder read them."""

    item: Item
    readings: Readings
    encoder: Encoder | None = None
    encodings: Sequence[Encoding] = ()

    @property
    def scheme(self) -> Scheme:
        return self.readings.scheme

    @property
    def corpus(self) -> Corpus:
        return self.readings.corpus

    def __len__(self) -> int:
        return len(self.corpus)

    def to_scale(self, shares: Floats) -> Floats:
        scale = self.item.scale
        return scale.minimum + shares * (scale.maximum - scale.minimum)

    def to_shares(self, scores: Floats) -> Floats:
        """Scores as shares of the scale, from 0 to 1, in which items can be compared."""
        scale = self.item.scale
        return (scores - scale.minimum) / (scale.maximum - scale.minimum)


@dataclass(frozen=True, eq=False)
class Lesson:
    sheet: Sheet
    target: Floats
    """The mean of the raters' scores; NaN for an unscored response."""

    @cached_property
    def scored(self) -> Integers:
        return np.flatnonzero(~np.isnan(self.target))

    @cached_property
    def shares(self) -> Floats:
        """Of the scored responses alone."""
        return self.sheet.to_shares(self.target[self.scored])


def one_thread() -> AbstractContextManager[object]:
    """Keep linear algebra to one thread: its sums then never vary, and it never spins on a busy machine."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1)
    return limit


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  It brings a pool of its own.

    return ThreadpoolController().select(user_api="blas")
