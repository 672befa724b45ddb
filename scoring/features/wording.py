"""How responses are worded, whatever the scheme: terms, soft classes and the encoder's vector."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from msgspec import Struct
from scipy import sparse

from scoring.arrays import Floats, Integers, check_shapes
from scoring.features.sheets import Sheet
from scoring.features.soft_classes import SoftClasses
from scoring.features.terms import TermKind, correlations, learn_terms, term_rows

_KINDS: tuple[TermKind, ...] = ("words", "pairs", "letters")
_MOST_TERMS = 20_000
_SOFT_SHARE, _VECTOR_SHARE = 2.5, 1.5
_MEAN_DISTANCE = 0.8


@dataclass(frozen=True)
class Wordings:
    """A row for each response. Columns are numbered through `terms` and on through `meanings`."""

    terms: sparse.csr_array
    meanings: Floats

    def __len__(self) -> int:
        return len(self.meanings)

    def __getitem__(self, rows: Integers | slice) -> "Wordings":
        return Wordings(self.terms[rows], self.meanings[rows])

    def variances(self) -> Floats:
        """As if one more row unlike the rest were there, so that a few like rows do not give zero."""
        shares = self.terms.sum(axis=0) / (len(self) + 1)
        return np.concatenate([shares * (1 - shares), self.meanings.var(axis=0) + 0.002 / len(self)])

    def correlations(self, values: Floats) -> Floats:
        return np.concatenate([correlations(self.terms, values), correlations(self.meanings, values)])

    def reliance(self, pulls: Floats) -> Floats:
        """How much a regression leans on each column, given the rows' pulls. Rare terms count less."""
        pulls = pulls.astype(np.float32)
        centred = self.meanings - self.meanings.mean(axis=0)
        return np.concatenate([
            np.linalg.norm(self.terms.T @ pulls, axis=1) / (5 + self.terms.sum(axis=0)) ** 0.35,
            np.linalg.norm(centred.T @ pulls, axis=1) / (centred.std(axis=0) + 1e-3),
        ])  # fmt: skip


class Vocabulary(Struct, frozen=True):
    """What turns a sheet into `Wordings`."""

    terms: dict[TermKind, Integers]
    soft_classes: SoftClasses | None

    def __post_init__(self) -> None:
        check_shapes(*((self.terms[kind], (self.terms[kind].size,)) for kind in _KINDS))

    @classmethod
    def learn(cls, sheet: Sheet) -> tuple[Self, Wordings]:
        fewest = 1 + (len(sheet) > 200)
        learned = {kind: learn_terms(sheet.corpus, kind, fewest, _MOST_TERMS) for kind in _KINDS}
        vocabulary = cls(
            {kind: keys for kind, (keys, _) in learned.items()}, SoftClasses.learn(sheet.encodings)
        )
        return vocabulary, vocabulary._wordings(sheet, [table for _, table in learned.values()])

    def read(self, sheet: Sheet) -> Wordings:
        return self._wordings(sheet, [term_rows(sheet.corpus, kind, self.terms[kind]) for kind in _KINDS])

    @property
    def term_count(self) -> int:
        return sum(map(len, self.terms.values()))

    def weights(self, strength: Floats, variances: Floats, floor: float, power: float) -> Floats:
        """Weights that grow with a column's strength, and give each kind its share of a distance.

        Every strength is first raised by `floor` times the mean for its kind.
        """
        sizes, shares = [len(self.terms[kind]) for kind in _KINDS], [1.0] * len(_KINDS)
        if self.soft_classes:
            sizes += [len(self.soft_classes.centres), len(self.soft_classes.mean)]
            shares += [_SOFT_SHARE, _VECTOR_SHARE]
        kinds = np.repeat(np.arange(len(sizes)), sizes)
        means = np.bincount(kinds, strength, len(sizes)) / np.maximum(sizes, 1)
        importance = (strength / (means[kinds] + 1e-12) + floor) ** power
        importance[kinds > len(_KINDS)] = 1  # The axes of the encoder's vector mean nothing one by one.
        spreads = np.bincount(kinds, importance * variances, len(sizes)) + 1e-12
        weights: Floats = importance * (_MEAN_DISTANCE / 2 * np.array(shares) / sum(shares) / spreads)[kinds]
        return weights.astype(np.float32)

    def _wordings(self, sheet: Sheet, tables: Sequence[sparse.csr_array]) -> Wordings:
        meanings = np.zeros((len(sheet), 0), np.float32)
        if self.soft_classes:
            vectors = np.array([encoding.vector for encoding in sheet.encodings])
            meanings = np.hstack([self.soft_classes.matches(sheet.encodings), vectors])
        # Landmarks are stored at half precision, and a response must be at no distance from itself.
        return Wordings(sparse.hstack(tables, format="csr"), meanings.astype(np.float16).astype(np.float32))
