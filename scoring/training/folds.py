"""Dealing scored responses into the folds of cross-validation."""

import hashlib
from collections.abc import Sequence

import numpy as np

from scoring.arrays import Integers

FOLDS = 5
NO_FOLD = -1
_TEN_FOLDS = range(200, 501)
# Students give the same short answer by themselves. The same long one is a copy, and would flatter the model.
_COPY_LENGTH = 100


def assign_folds(scores: Sequence[float], texts: Sequence[str], count: int = FOLDS) -> Integers:
    """Stratified group k-fold, with no seed: every score is spread evenly, and copies stay together."""
    folds = np.zeros(len(scores), int)
    copies: dict[str, int] = {}
    dealt = 0
    for row in sorted(range(len(scores)), key=lambda row: (scores[row], shuffle_key(f"{row} {texts[row]}"))):
        words = " ".join(texts[row].lower().split())
        if words not in copies or len(words) < _COPY_LENGTH:
            copies[words] = dealt % count
            dealt += 1
        folds[row] = copies[words]
    return folds


def fold_count(scored: int) -> int:
    """With a few hundred scores, leaving out a fifth understates a model enough to change its verdict."""
    return 2 * FOLDS if scored in _TEN_FOLDS else FOLDS


def shuffle_key(text: str) -> bytes:
    """Sorting by this shuffles texts in the same way on every machine."""
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
