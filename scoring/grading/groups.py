"""Which responses belong together, which to grade next, and which were graded unlike a near duplicate."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import islice

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.meaning.values.identities import Identities
from scoring.screening.kinds import Flag
from scoring.text.forms import is_exact
from scoring.text.normal import NEGATED, NormalText
from scoring.text.tfidf import TfidfVectors, signed_stems

MAX_WORDINGS = 8
MAX_CHARACTERS = 1500
"""These two keep a group to what can be read at a glance."""

# The least similarity at which two responses are grouped, count as one answer, and should share a score.
_SAME_GROUP = 0.25
_SAME_ANSWER = 0.35
_NEAR_DUPLICATE = 0.85
_MIN_LEXICAL_FOR_CLASH = 0.5

_MAX_CLASHES = 500
_MIN_STEMS_TO_EXTEND, _STEMS_FOR_AN_EXTRA = 4, 10
_INFLUENCE_POWER = 3
_EXPLAINED_BY_GRADED = 0.7  # of a response's uncertainty, if one just like it is graded
_MEAN_REMOVED = 0.7
_EMBEDDING_WEIGHT = 0.6


class ResponseSimilarity:
    """Pairwise similarity from 0 to 1: a blend of the cosines of tf-idf vectors and of embeddings."""

    def __init__(
        self,
        typed: Sequence[str],
        texts: Sequence[NormalText],
        vectors: Floats | None,
        flags: Sequence[Sequence[Flag]],
        values: Identities,
    ) -> None:
        """`texts` are without padding. `vectors` are the encoder's, if there is one."""
        self._lengths = list(map(len, typed))
        self._flags = _factorize(frozenset(flag.kind for flag in row) for row in flags)
        # She sees one text for a wording, so nothing may differ that could matter: not "Co" and "CO".
        self.wordings = _factorize(
            (" ".join((text[:1].lower() + text[1:]).split()).rstrip("."), value)
            for text, value in zip(map(str.strip, typed), values.each, strict=True)
        )
        """The same number for responses that differ only in spacing, a first capital or a closing stop."""
        # A "not", a number or a label is a small change of wording, and a large one of meaning.
        self._negations_and_values = _factorize(
            (tuple(word for word in text.words if word.endswith(NEGATED) or is_exact(word)), value)
            for text, value in zip(texts, values.each, strict=True)
        )
        self._stems = [signed_stems(text.words) for text in texts]
        self._lexical = self._similarity = TfidfVectors([text.words for text in texts]).cosines()
        if vectors is not None:
            # Answers to one question all point much the same way. Most of that is taken out.
            own = vectors - _MEAN_REMOVED * vectors.mean(axis=0)
            own /= np.maximum(np.linalg.norm(own, axis=1, keepdims=True), 1e-9)
            self._similarity = (1 - _EMBEDDING_WEIGHT) * self._lexical + _EMBEDDING_WEIGHT * (
                own @ own.T
            ).clip(0, 1)
        # A response that gives a value goes only with those that give an equal one.
        value = _factorize(values.each)
        equal, valued = value[:, None] == value, np.array([each is not None for each in values.each])
        self._similarity = self._similarity * equal
        self.equal_values: Booleans = equal & valued & values.whole
        """Which pairs give one value as their whole answer."""
        self._similarity = np.maximum(self._similarity, self.equal_values * np.float32(_NEAR_DUPLICATE))
        self.blank = blank = np.array([any(flag.kind == "blank" for flag in row) for row in flags])
        self._similarity[(self.wordings[:, None] == self.wordings) | (blank[:, None] & blank)] = 1
        self._influence = self._similarity**_INFLUENCE_POWER

    def most_informative(self, uncertainty: Floats, open_: Booleans, graded: Booleans) -> int:
        """Density-weighted uncertainty sampling: the open response whose score would tell most."""
        unknown = (
            uncertainty
            * ~graded
            * (1 - _EXPLAINED_BY_GRADED * self._influence[:, graded].max(axis=1, initial=0))
        )
        return int(np.where(open_, unknown * np.sqrt(self._influence @ unknown), -1).argmax())

    def gather(self, first: int, among: Booleans, *, closely: bool) -> list[list[int]]:
        """A response and those most like it, as from `by_wording`. A flagged one never hides among others."""
        alike = (
            among & (self._similarity[first] > _SAME_GROUP * closely) & (self._flags == self._flags[first])
        )
        sets = self.by_wording(first, alike)[:MAX_WORDINGS]
        fitting = np.cumsum([self._lengths[rows[0]] for rows in sets]) <= MAX_CHARACTERS
        return sets[: max(fitting.sum(), 1)]

    def by_wording(self, first: int, among: Booleans) -> list[list[int]]:
        """The responses in sets of one wording, from that of `first` to the least like it."""
        rows = np.flatnonzero(among)
        rows = rows[np.lexsort((-self._similarity[first, rows], rows != first))]
        wordings = self.wordings[rows]
        return [rows[wordings == wording].tolist() for wording in dict.fromkeys(wordings.tolist())]

    def nearest(self, row: int, among: Booleans) -> int | None:
        """The other response most like this one, if any gives much the same answer."""
        alike = self._similarity[row] * among
        alike[row] = 0
        return int(alike.argmax()) if alike.max() >= _SAME_ANSWER else None

    def clashes(self, scores: Floats) -> list[list[int]]:
        """Near duplicates with different scores, the higher first and the closest first. NaN is no score."""
        same = (self._negations_and_values[:, None] == self._negations_and_values) & (
            self._flags[:, None] == self._flags
        )
        pairs = np.argwhere(same & (self._lexical >= _MIN_LEXICAL_FOR_CLASH) & (scores[:, None] > scores))
        pairs = pairs[np.argsort(-self._similarity[tuple(pairs.T)], kind="stable")]
        return list(
            islice((pair for pair in pairs.tolist() if self._are_near_duplicates(*pair)), _MAX_CLASHES)
        )

    def _are_near_duplicates(self, one: int, other: int) -> bool:
        """Nearly the same wording, or the same with a word more. A word changed may be the whole point."""
        if (
            self.wordings[one] == self.wordings[other]
            or min(self._similarity[one, other], self._lexical[one, other]) >= _NEAR_DUPLICATE
        ):
            return True
        short, long = sorted((self._stems[one], self._stems[other]), key=len)
        rest = iter(long)
        return (
            len(short) >= _MIN_STEMS_TO_EXTEND
            and len(long) - len(short) <= 1 + len(short) // _STEMS_FOR_AN_EXTRA
            and all(stem in rest for stem in short)
        )

    def clusters(self, among: Booleans) -> list[list[int]]:
        """Sets of two or more that give much the same answer, largest first, each led by a typical one."""
        left, found = among.copy(), []
        near = self._similarity * (self._similarity >= _SAME_ANSWER)
        while left.any():
            lead = int(((near @ left) * left).argmax())
            members = left & (near[lead] > 0)
            if members.sum() < 2:
                break
            found.append([row for rows in self.by_wording(lead, members) for row in rows])
            left &= ~members
        return sorted(found, key=len, reverse=True)


def _factorize(keys: Iterable[Hashable]) -> Integers:
    """The same number for equal keys."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
