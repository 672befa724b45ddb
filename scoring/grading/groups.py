"""Which responses belong together, which to grade next, and which were graded unlike their twins."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import islice

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.screening.kinds import Flag
from scoring.text.forms import is_exact
from scoring.text.likeness import Likeness, signed_stems
from scoring.text.normal import NEGATED, NormalText

MAX_WORDINGS = 8
MAX_CHARACTERS = 1500
"""These two keep a group to what can be read at a glance."""

_ALIKE = 0.25
_SAME_ANSWER = 0.35
_TWINS = 0.85
_MOST_CLASHES = 500
_MEANING = 0.6


class Kinship:
    """How alike each two responses are, from 0 to 1."""

    def __init__(
        self,
        typed: Sequence[str],
        texts: Sequence[NormalText],
        vectors: Floats | None,
        flags: Sequence[Sequence[Flag]],
    ) -> None:
        """`texts` are without padding. `vectors` are the encoder's, if there is one."""
        self._lengths = list(map(len, typed))
        self._flags = _numbered(frozenset(flag.kind for flag in row) for row in flags)
        # She sees one text for a wording, so nothing may differ that could matter: not "Co" and "CO".
        self.wordings = _numbered(
            " ".join((text[:1].lower() + text[1:]).split()).rstrip(".") for text in map(str.strip, typed)
        )
        """The same number for responses that differ only in spacing, a first capital or a closing stop."""
        # A "not", a number or a label is a small change of wording, and a large one of meaning.
        self._crucial = _numbered(
            tuple(word for word in text.words if word.endswith(NEGATED) or is_exact(word)) for text in texts
        )
        self._stems = [signed_stems(text.words) for text in texts]
        self._worded = self._table = Likeness([text.words for text in texts]).table()
        if vectors is not None:
            # Answers to one question all point much the same way. Most of that is taken out.
            own = vectors - 0.7 * vectors.mean(axis=0)
            own /= np.maximum(np.linalg.norm(own, axis=1, keepdims=True), 1e-9)
            self._table = (1 - _MEANING) * self._worded + _MEANING * (own @ own.T).clip(0, 1)
        blank = np.array([any(flag.kind == "blank" for flag in row) for row in flags])
        self._table[(self.wordings[:, None] == self.wordings) | (blank[:, None] & blank)] = 1
        self._reach = self._table**3

    def most_telling(self, doubts: Floats, open_: Booleans, graded: Booleans) -> int:
        """The open response whose score would clear up the most doubt, about itself and those like it."""
        unknown = doubts * ~graded * (1 - 0.7 * self._reach[:, graded].max(axis=1, initial=0))
        return int(np.where(open_, unknown * np.sqrt(self._reach @ unknown), -1).argmax())

    def gather(self, first: int, among: Booleans) -> list[list[int]]:
        """A response and those most like it, as from `by_wording`. A flagged one never hides among others."""
        alike = among & (self._table[first] >= _ALIKE) & (self._flags == self._flags[first])
        sets = self.by_wording(first, alike)[:MAX_WORDINGS]
        fitting = np.cumsum([self._lengths[rows[0]] for rows in sets]) <= MAX_CHARACTERS
        return sets[: max(fitting.sum(), 1)]

    def by_wording(self, first: int, among: Booleans) -> list[list[int]]:
        """The responses in sets of one wording, from that of `first` to the least like it."""
        rows = np.flatnonzero(among)
        rows = rows[np.lexsort((-self._table[first, rows], rows != first))]
        wordings = self.wordings[rows]
        return [rows[wordings == wording].tolist() for wording in dict.fromkeys(wordings.tolist())]

    def nearest(self, row: int, among: Booleans) -> int | None:
        """The other response most like this one, if any gives much the same answer."""
        alike = self._table[row] * among
        alike[row] = 0
        return int(alike.argmax()) if alike.max() >= _SAME_ANSWER else None

    def clashes(self, scores: Floats) -> list[list[int]]:
        """Twins with different scores, the higher one first and the most alike first. NaN is no score."""
        same = (self._crucial[:, None] == self._crucial) & (self._flags[:, None] == self._flags)
        pairs = np.argwhere(same & (self._worded >= 0.5) & (scores[:, None] > scores))
        pairs = pairs[np.argsort(-self._table[tuple(pairs.T)], kind="stable")]
        return list(islice((pair for pair in pairs.tolist() if self._are_twins(*pair)), _MOST_CLASHES))

    def _are_twins(self, one: int, other: int) -> bool:
        """Nearly the same wording, or the same with a word more. A word changed may be the whole point."""
        if (
            self.wordings[one] == self.wordings[other]
            or min(self._table[one, other], self._worded[one, other]) >= _TWINS
        ):
            return True
        short, long = sorted((self._stems[one], self._stems[other]), key=len)
        rest = iter(long)
        return (
            len(short) >= 4
            and len(long) - len(short) <= 1 + len(short) // 10
            and all(stem in rest for stem in short)
        )

    def clusters(self, among: Booleans) -> list[list[int]]:
        """Sets of two or more that give much the same answer, largest first, each led by a typical one."""
        left, found = among.copy(), []
        near = self._table * (self._table >= _SAME_ANSWER)
        while left.any():
            lead = int(((near @ left) * left).argmax())
            members = left & (near[lead] > 0)
            if members.sum() < 2:
                break
            found.append([row for rows in self.by_wording(lead, members) for row in rows])
            left &= ~members
        return sorted(found, key=len, reverse=True)


def _numbered(keys: Iterable[Hashable]) -> Integers:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
