"""Cues: directions among the word pieces' vectors, learned from the scores by a one-layer network.

A response shows a cue as strongly as its best piece does, and the cues vote on each step of the scale. The
network errs in other ways than the kernel does, so their blend is better than either.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
from msgspec import Struct
from scipy import sparse

from scoring.models.arrays import Floats, Integers, check_shapes, sigmoid

_CUES = 192
_EPOCHS = 6
_BATCH = 32
_RATE = 5e-3
_DROPOUT = 0.5
_GAIN = 6
_MOST_PIECES = 400
_ROW_BITS = (1 << (_BATCH * (_MOST_PIECES + 1)).bit_length()) - 1


class Cues(Struct, frozen=True):
    directions: Floats
    votes: Floats
    bias: Floats

    def __post_init__(self) -> None:
        check_shapes((self.votes, (self.directions.shape[1], self.bias.size)), (self.bias, (self.bias.size,)))

    @classmethod
    def learn(cls, texts: Sequence[Floats], reached: Floats) -> Self:
        """From each response's pieces, and how far it reached each step of the scale. Adam on log loss."""
        random = np.random.default_rng(0)
        width, steps = texts[0].shape[1], reached.shape[1]
        rates = reached.mean(axis=0).clip(0.01, 0.99)
        starts = random.normal(0, 0.02, (width, _CUES)), random.normal(0.02, 0.02, (_CUES, steps))
        directions, votes, bias = weights = [
            w.astype(np.float32) for w in (*starts, np.log(rates / (1 - rates)))
        ]
        momenta, squares = ([np.zeros_like(w) for w in weights] for _ in range(2))
        parts = len(texts) // _BATCH + 1
        batches = [
            rows for _ in range(_EPOCHS) for rows in np.array_split(random.permutation(len(texts)), parts)
        ]
        # Every text ends in an empty piece, so that no cue is shown less than not at all.
        empty = np.zeros((1, width), np.float32)
        usual = np.zeros(_CUES, np.float32)
        for step, rows in enumerate(batches, start=1):
            batch = [texts[row][:_MOST_PIECES] for row in rows.tolist()]
            pieces = np.concatenate([part for text in batch for part in (text, empty)])
            shown, winners = _best(pieces @ (_GAIN * directions), [len(text) + 1 for text in batch])
            usual += (shown.mean(axis=0) - usual) * max(1 / step, 0.05)
            kept = random.random(shown.shape, np.float32) > _DROPOUT
            hidden = (shown - usual) * kept / (1 - _DROPOUT)
            errors = (sigmoid(hidden @ votes + bias) - reached[rows].astype(np.float32)) / len(rows)
            # Only the best piece of each response moves a cue.
            blame = (votes @ errors.T)[kept.T] * (_GAIN / (1 - _DROPOUT))
            layout = blame, winners.T[kept.T], np.r_[0, kept.sum(axis=0).cumsum()]
            pulls = sparse.csr_array(layout, (_CUES, len(pieces)))
            slopes = (pulls @ pieces).T, hidden.T @ errors, errors.sum(axis=0)
            rate = _RATE * min(1, 2.02 - 2 * step / len(batches)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for weight, momentum, square, slope in zip(weights, momenta, squares, slopes, strict=True):
                momentum += 0.1 * (slope - momentum)
                square += 0.01 * (slope**2 - square)
                weight -= rate * momentum / (np.sqrt(square) + 1e-8)
        return cls(_GAIN * directions, votes, bias - usual @ votes)

    def shares(self, texts: Iterator[Floats]) -> Floats:
        shown = np.array([(pieces @ self.directions).max(axis=0, initial=0) for pieces in texts], float)
        shares: Floats = sigmoid(shown @ self.votes + self.bias).mean(axis=1)
        return shares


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
