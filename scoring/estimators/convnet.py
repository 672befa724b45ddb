"""A convolutional network on word-piece vectors, with filters of width 1 and max pooling (Kim 2014).

The pooled activations give a logit for each threshold of the scale, directly and through a hidden layer. It
errs in other ways than the kernel does, so their blend is better than either. It is written in numpy because
`full` must install without PyTorch.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Annotated, NamedTuple, Self

import numpy as np
from msgspec import Meta, Struct, field
from scipy import sparse

from scoring.arrays import Floats, Integers, check_shapes, sigmoid
from scoring.features.codebook import Whitening, fit_whitening

SEEDS = 3
MAX_SCORES = 6_000
"""A network is fitted on no more, which bounds its time and memory."""

_COMPONENTS = 128
_HIDDEN = 64
_BATCH = 24
_LEARNING_RATE = 7e-3
_BETA1, _BETA2 = 0.9, 0.99
_STEADY_SHARE = 0.3  # of the steps, after which the learning rate falls linearly
_LAST_RATE = 0.014  # of the first
# The filters' weight decay. It is a prior, so with more scores than it was chosen on it weakens.
_WEIGHT_DECAY, _FULL_DECAY_UP_TO = 2, 2_000
_FILTER_GAIN = 6
_RUNNING_MEAN_RATE = 0.05
_FILTER_SD, _OUTPUT_MEAN, _OUTPUT_SD, _HIDDEN_SD, _HIDDEN_OUTPUT_SD = 0.02, 0.02, 0.02, 0.04, 0.07  # at first
# A piece's position is its distance from the start and from the end, on ramps this many pieces long.
_RAMPS, _RAMP_HEIGHT = np.array([8, 20, 50, 120], np.float32), 0.25
_MAX_PIECES = 400
_INPUT_STEP = np.float32(1 / 127)
_ROW_BITS = (1 << (_BATCH * (_MAX_PIECES + 1)).bit_length()) - 1


class NetworkSize(NamedTuple):
    filters: int
    epochs: int


SMALL, LARGE = NetworkSize(filters=128, epochs=4), NetworkSize(filters=256, epochs=6)


class HiddenLayer(Struct, frozen=True):
    weights: Floats
    bias: Floats
    output: Floats = field(name="votes")


class ConvNet(Struct, frozen=True):
    filters: Floats = field(name="directions")
    output: Floats = field(name="votes")
    bias: Floats
    positions: Floats | None = field(default=None, name="places")
    """The filters' weights on a piece's position. Models of format 1 have neither this nor `hidden`."""
    hidden: HiddenLayer | None = field(default=None, name="combinations")

    def __post_init__(self) -> None:
        filters, logits = self.filters.shape[1], self.bias.size
        check_shapes((self.output, (filters, logits)), (self.bias, (logits,)))
        if layer := self.hidden:
            size = layer.bias.size
            check_shapes((layer.weights, (filters, size)), (layer.bias, (size,)))
            check_shapes((layer.output, (size, logits)))

    @classmethod
    def fit(
        cls, texts: Sequence[Integers], targets: Floats, seed: int = 0, size: NetworkSize = SMALL
    ) -> Self:
        """AdamW (Loshchilov and Hutter 2019) on log loss, from `training_inputs` and ordinal targets."""
        random, targets = np.random.default_rng(seed), targets.astype(np.float32)
        parts = len(texts) // _BATCH + 1
        batches = [
            rows for _ in range(size.epochs) for rows in np.array_split(random.permutation(len(texts)), parts)
        ]
        base_rates = targets.mean(axis=0).clip(0.01, 0.99)
        network = Backpropagation(texts[0].shape[1], size.filters, base_rates, random)
        decay = _WEIGHT_DECAY * min(1, _FULL_DECAY_UP_TO / len(texts))
        means, squares = ([np.zeros_like(w) for w in network.weights] for _ in range(2))
        for step, rows in enumerate(batches, start=1):
            centring = max(1 / step, _RUNNING_MEAN_RATE)
            gradients = network.gradients([texts[row] for row in rows], targets[rows], centring)
            rate = _LEARNING_RATE * min(1, _LAST_RATE + (1 - step / len(batches)) / (1 - _STEADY_SHARE))
            network.weights[0] *= 1 - decay * rate
            rate *= (1 - _BETA2**step) ** 0.5 / (1 - _BETA1**step)
            for weight, mean, square, slope in zip(network.weights, means, squares, gradients, strict=True):
                mean += (1 - _BETA1) * (slope - mean)
                square += (1 - _BETA2) * (slope**2 - square)
                weight -= rate * mean / (np.sqrt(square) + 1e-8)
        return cls(*network.fields())

    def predict(self, texts: Iterable[Floats]) -> Floats:
        """As fractions of the scale."""
        fractions: Floats = sigmoid(self.logits(texts)).mean(axis=1)
        return fractions

    def logits(self, texts: Iterable[Floats]) -> Floats:
        pooled = np.array([self._activations(pieces).max(axis=0, initial=0) for pieces in texts], float)
        logits: Floats = pooled @ self.output + self.bias
        if layer := self.hidden:
            logits += np.maximum(pooled @ layer.weights + layer.bias, 0) @ layer.output
        return logits

    def _activations(self, pieces: Floats) -> Floats:
        found = pieces @ self.filters
        return found if self.positions is None else found + _positions(len(pieces)) @ self.positions


class ConvNetEnsemble(Struct, frozen=True):
    """Networks that differ in their seeds, on one layer of an encoder. They read packed word pieces."""

    whitening: Whitening
    networks: Annotated[tuple[ConvNet, ...], Meta(min_length=1)]

    @classmethod
    def fit(
        cls, texts: Sequence[Integers], targets: Floats, seeds: int = SEEDS, size: NetworkSize = SMALL
    ) -> Self | None:
        if not (whitening := fit_whitening(texts, _COMPONENTS)):
            return None
        inputs = training_inputs(whitening.pieces(texts))
        return cls(whitening, tuple(ConvNet.fit(inputs, targets, seed, size) for seed in range(seeds)))

    def predict(self, texts: Iterable[Integers]) -> Floats:
        pieces = list(self.whitening.pieces(texts))
        mean: Floats = np.mean([network.predict(pieces) for network in self.networks], axis=0)
        return mean


class Backpropagation:
    """The network's weights while they are being fitted."""

    def __init__(self, width: int, filters: int, base_rates: Floats, random: np.random.Generator) -> None:
        starts = (
            random.normal(0, _FILTER_SD, (filters, width)),
            random.normal(_OUTPUT_MEAN, _OUTPUT_SD, (filters, len(base_rates))),
            np.log(base_rates / (1 - base_rates)),
            random.normal(0, _HIDDEN_SD, (filters, _HIDDEN)),
            np.zeros(_HIDDEN),
            random.normal(0, _HIDDEN_OUTPUT_SD, (_HIDDEN, len(base_rates))),
        )
        self.weights = [start.astype(np.float32) for start in starts]
        self._running_mean = np.zeros(filters, np.float32)

    def gradients(self, texts: Sequence[Integers], targets: Floats, centring: float) -> list[Floats]:
        """Of a batch's mean loss, for each of the weights.

        Pooled activations are centred on a running mean, which first moves at the rate `centring`.
        """
        filters, output, bias, hidden_weights, hidden_bias, hidden_output = self.weights
        pieces = np.concatenate(texts) * _INPUT_STEP
        pooled, winners = _max_pool(pieces @ (_FILTER_GAIN * filters).T, list(map(len, texts)))
        self._running_mean += (pooled.mean(axis=0) - self._running_mean) * centring
        centred = pooled - self._running_mean
        hidden = np.maximum(centred @ hidden_weights + hidden_bias, 0)
        errors = (sigmoid(centred @ output + hidden @ hidden_output + bias) - targets) / len(texts)
        hidden_errors = errors @ hidden_output.T * (hidden > 0)
        # Only the piece that won the pooling moves a filter.
        pooled_errors = _FILTER_GAIN * (output @ errors.T + hidden_weights @ hidden_errors.T)
        layout = pooled_errors.ravel(), winners.T.ravel(), len(texts) * np.arange(len(filters) + 1)
        return [
            sparse.csr_array(layout, (len(filters), len(pieces))) @ pieces,
            centred.T @ errors,
            errors.sum(axis=0),
            centred.T @ hidden_errors,
            hidden_errors.sum(axis=0),
            hidden.T @ errors,
        ]

    def fields(self) -> tuple[Floats, Floats, Floats, Floats, HiddenLayer]:
        """Those of a `ConvNet`, with the gain folded into the filters and the centring into the biases."""
        filters, output, bias, hidden_weights, hidden_bias, hidden_output = self.weights
        filters, positions = np.split(_FILTER_GAIN * filters.T, [-2 * len(_RAMPS)])
        hidden = HiddenLayer(hidden_weights, hidden_bias - self._running_mean @ hidden_weights, hidden_output)
        return filters.copy(), output, bias - self._running_mean @ output, positions.copy(), hidden


@lru_cache(maxsize=512)
def _positions(count: int) -> Floats:
    from_start = np.minimum(np.arange(count, dtype=np.float32)[:, None] / _RAMPS, 1)
    positions: Floats = np.hstack([from_start, from_start[::-1]]) * _RAMP_HEIGHT
    return positions


def training_inputs(texts: Iterable[Floats]) -> list[Integers]:
    """Each text's pieces, of at most unit length, with their positions. To save memory a number takes a byte.

    Each ends in a row of zeros, which makes max pooling a ReLU too.
    """
    inputs: list[Integers] = []
    for pieces in (text[:_MAX_PIECES] for text in texts):
        inputs.append(np.zeros((len(pieces) + 1, pieces.shape[1] + 2 * len(_RAMPS)), np.int8))
        inputs[-1][:-1] = np.rint(np.hstack([pieces, _positions(len(pieces))]) / _INPUT_STEP)
    return inputs


def _max_pool(activations: Floats, lengths: list[int]) -> tuple[Floats, Integers]:
    """For each text and filter, the greatest activation among the text's rows, and that row.

    Positive floats sort as their bits do. With a row's number in the lowest bits, one maximum finds both,
    several times as fast as `argmax` down a column.
    """
    bits = activations.view(np.int32)
    bits &= ~_ROW_BITS
    bits |= np.arange(len(bits), dtype=np.int32)[:, None]
    best = np.array([bits[start:end].max(axis=0) for start, end in pairwise([0, *accumulate(lengths)])])
    return (best & ~_ROW_BITS).view(np.float32), best & _ROW_BITS
