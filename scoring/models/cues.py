"""Cues: directions among the word pieces' vectors, learned from the scores by a one-layer network.

A response shows a cue as strongly as its best piece does, and the cues vote on each step of the scale. The
network errs in other ways than the kernel does, so their blend is better than either.
"""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from msgspec import Struct
from scipy import sparse

from scoring.models.arrays import Floats, Integers, check_shapes, sigmoid

_CUES = 192
_EPOCHS = 8
_BATCH = 32
_RATE = 4e-3
_DROPOUT = 0.5
_GAIN = 6
_MOST_PIECES = 400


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
        batches = list(_batches(np.array([len(pieces) for pieces in texts]), random))
        usual = np.zeros(_CUES, np.float32)
        for step, rows in enumerate(batches, start=1):
            pieces = _padded([texts[row][:_MOST_PIECES] for row in rows])
            flat = pieces.reshape(-1, width)
            strengths = (flat @ directions).reshape(len(rows), -1, _CUES)
            best = strengths.argmax(axis=1)
            shown = np.take_along_axis(strengths, best[:, None], axis=1)[:, 0]
            usual += (shown.mean(axis=0) - usual) * max(1 / step, 0.05)
            kept = (random.random(shown.shape, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
            hidden = (shown - usual) * kept
            errors = (sigmoid(hidden @ votes + bias) - reached[rows].astype(np.float32)) / len(rows)
            # Only the best piece of each response moves a cue.
            winners = (best + pieces.shape[1] * np.arange(len(rows))[:, None]).T.ravel()
            blame = ((errors @ votes.T) * kept).T.ravel()
            pulls = sparse.csr_array((blame, winners, np.arange(_CUES + 1) * len(rows)), (_CUES, len(flat)))
            slopes = (pulls @ flat).T, hidden.T @ errors, errors.sum(axis=0)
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


def _batches(lengths: Integers, random: np.random.Generator) -> Iterator[Integers]:
    """Rows of roughly one length, which need little padding but still differ in score."""
    for _ in range(_EPOCHS):
        order = np.argsort(lengths * random.lognormal(0, 0.5, len(lengths)))
        batches = np.array_split(order, len(lengths) // _BATCH + 1)
        yield from (batches[at] for at in random.permutation(len(batches)))


def _padded(texts: Sequence[Floats]) -> Floats:
    """Every text gets at least one empty piece, so that no cue is shown less than not at all."""
    pieces = np.zeros((len(texts), max(map(len, texts)) + 1, texts[0].shape[1]), np.float32)
    for row, text in enumerate(texts):
        pieces[row, : len(text)] = _GAIN * text
    return pieces
