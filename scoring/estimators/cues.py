"""Cues: directions among the word pieces' vectors, learned from the scores by a small network.

A response shows a cue as strongly as its best piece does. The cues vote on each step of the scale, alone and
in combinations. The network errs in other ways than the kernel does, so their blend is better than either.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
from msgspec import Struct
from scipy import sparse

from scoring.arrays import Floats, Integers, check_shapes, sigmoid

_CUES, _COMBINATIONS = 128, 64
_EPOCHS = 6
_BATCH = 24
_RATE = 4.5e-3
_KEPT = np.float32(0.7)
_GAIN = 6
# A piece's place is its distance from the start and from the end, on ramps this many pieces long.
_RAMPS = np.array([8, 20, 50, 120], np.float32)
_MOST_PIECES = 400
_ROW_BITS = (1 << (_BATCH * (_MOST_PIECES + 1)).bit_length()) - 1


class Combinations(Struct, frozen=True):
    """A hidden layer over the cues."""

    weights: Floats
    bias: Floats
    votes: Floats


class Cues(Struct, frozen=True):
    directions: Floats
    votes: Floats
    bias: Floats
    places: Floats | None = None
    """What a piece's place adds to each cue. Models of format 1 have neither this nor combinations."""
    combinations: Combinations | None = None

    def __post_init__(self) -> None:
        cues, steps = self.directions.shape[1], self.bias.size
        check_shapes((self.votes, (cues, steps)), (self.bias, (steps,)))
        if layer := self.combinations:
            size = layer.bias.size
            check_shapes((layer.weights, (cues, size)), (layer.bias, (size,)), (layer.votes, (size, steps)))

    @classmethod
    def learn(cls, texts: Iterable[Floats], reached: Floats) -> Self:
        """From each response's pieces, and how far it reached each step of the scale. Adam on log loss."""
        random = np.random.default_rng(0)
        texts, reached = [_placed(text[:_MOST_PIECES]) for text in texts], reached.astype(np.float32)
        parts = len(texts) // _BATCH + 1
        batches = [
            rows for _ in range(_EPOCHS) for rows in np.array_split(random.permutation(len(texts)), parts)
        ]
        network = _Network(texts[0].shape[1], reached.mean(axis=0).clip(0.01, 0.99), random)
        momenta, squares = ([np.zeros_like(w) for w in network.weights] for _ in range(2))
        for step, rows in enumerate(batches, start=1):
            slopes = network.slopes([texts[row] for row in rows.tolist()], reached[rows], step)
            rate = _RATE * min(1, 2.02 - 2 * step / len(batches)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for weight, momentum, square, slope in zip(
                network.weights, momenta, squares, slopes, strict=True
            ):
                momentum += 0.1 * (slope - momentum)
                square += 0.01 * (slope**2 - square)
                weight -= rate * momentum / (np.sqrt(square) + 1e-8)
        directions, votes, bias, mixing, mixed_bias, mixed_votes = network.weights
        directions, places = np.split(_GAIN * directions.T, [-2 * len(_RAMPS)])
        combinations = Combinations(mixing, mixed_bias - network.usual @ mixing, mixed_votes)
        return cls(directions.copy(), votes, bias - network.usual @ votes, places.copy(), combinations)

    def shares(self, texts: Iterable[Floats]) -> Floats:
        shown = np.array([self._strengths(pieces).max(axis=0, initial=0) for pieces in texts], float)
        logits = shown @ self.votes + self.bias
        if layer := self.combinations:
            logits += np.maximum(shown @ layer.weights + layer.bias, 0) @ layer.votes
        shares: Floats = sigmoid(logits).mean(axis=1)
        return shares

    def _strengths(self, pieces: Floats) -> Floats:
        strengths = pieces @ self.directions
        return strengths if self.places is None else strengths + _places(len(pieces)) @ self.places


class _Network:
    """The weights while they are being learned."""

    def __init__(self, width: int, rates: Floats, random: np.random.Generator) -> None:
        self._random = random
        starts = (
            random.normal(0, 0.02, (_CUES, width)),
            random.normal(0.02, 0.02, (_CUES, len(rates))),
            np.log(rates / (1 - rates)),
            random.normal(0, 0.04, (_CUES, _COMBINATIONS)),
            np.zeros(_COMBINATIONS),
            random.normal(0, 0.07, (_COMBINATIONS, len(rates))),
        )
        self.weights = [start.astype(np.float32) for start in starts]
        self.usual = np.zeros(_CUES, np.float32)
        """The running mean of each cue, from which it is measured."""

    def slopes(self, texts: Sequence[Floats], reached: Floats, step: int) -> list[Floats]:
        """Of the loss on one batch, for each of the weights. Some cues are dropped at random."""
        directions, votes, bias, mixing, mixed_bias, mixed_votes = self.weights
        pieces = np.concatenate(texts)
        shown, winners = _best(pieces @ (_GAIN * directions).T, list(map(len, texts)))
        self.usual += (shown.mean(axis=0) - self.usual) * max(1 / step, 0.05)
        kept = self._random.random(shown.shape, np.float32) < _KEPT
        cues = (shown - self.usual) * kept / _KEPT
        mixed = np.maximum(cues @ mixing + mixed_bias, 0)
        errors = (sigmoid(cues @ votes + mixed @ mixed_votes + bias) - reached) / len(texts)
        mixed_errors = errors @ mixed_votes.T * (mixed > 0)
        # Only the best piece of each response moves a cue.
        blame = (votes @ errors.T + mixing @ mixed_errors.T)[kept.T] * (_GAIN / _KEPT)
        layout = blame, winners.T[kept.T], np.r_[0, kept.sum(axis=0).cumsum()]
        return [
            sparse.csr_array(layout, (_CUES, len(pieces))) @ pieces,
            cues.T @ errors,
            errors.sum(axis=0),
            cues.T @ mixed_errors,
            mixed_errors.sum(axis=0),
            mixed.T @ errors,
        ]


@lru_cache(maxsize=512)
def _places(count: int) -> Floats:
    from_start = np.minimum(np.arange(count, dtype=np.float32)[:, None] / _RAMPS, 1)
    places: Floats = np.hstack([from_start, from_start[::-1]]) / 4
    return places


def _placed(pieces: Floats) -> Floats:
    """With their places, and then an empty piece, so that no cue is shown less than not at all."""
    placed = np.zeros((len(pieces) + 1, pieces.shape[1] + 2 * len(_RAMPS)), np.float32)
    placed[:-1] = np.hstack([pieces, _places(len(pieces))])
    return placed


def _best(strengths: Floats, lengths: list[int]) -> tuple[Floats, Integers]:
    """For each text and cue, the greatest strength among the text's rows, and that row.

    Positive floats sort as their bits do. With a row's number in the lowest bits, one maximum finds both,
    several times as fast as `argmax` down a column.
    """
    bits = strengths.view(np.int32)
    bits &= ~_ROW_BITS
    bits |= np.arange(len(bits), dtype=np.int32)[:, None]
    best = np.array([bits[start:end].max(axis=0) for start, end in pairwise([0, *accumulate(lengths)])])
    return (best & ~_ROW_BITS).view(np.float32), best & _ROW_BITS
