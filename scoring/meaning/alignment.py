"""Which words of a response stand for which words of its source."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.meaning.kinship import kin, root
from scoring.meaning.passage import Passage
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.lsa_space import LsaSpace
from scoring.pretrained.vectors import unit_rows

SAME, ALIKE, BROADER = 1.0, 0.85, 0.7


class Content:
    """A passage's content words, each with a weight and a vector, and a vector for the whole."""

    def __init__(
        self, passage: Passage, space: LsaSpace | None = None, encoder: Encoder | None = None
    ) -> None:
        """With no space, all words weigh the same and only WordNet relates them."""
        self.passage = passage
        self.positions = passage.content
        self.roots = [passage.roots[at] for at in self.positions]
        self.weights = np.array([space.weight(term) if space else 1.0 for term in self.roots])
        self.owners = np.searchsorted([part.stop for part in passage.sentences], self.positions, "right")
        """The number of each word's sentence."""
        self.lsa = space.vector(self.roots) if space else np.zeros(1)
        if encoder:
            encoding = encoder.encode([passage.clean])[0]
            self.vector: Floats = encoding.vector
            self.vectors = _pooled(encoding.tokens, encoder.offsets(passage.clean), passage)
        else:
            self.vector = self.lsa
            self.vectors = np.array(
                [space.direction(term) if space else self.lsa for term in self.roots]
            ).reshape(-1, len(self.lsa))

    def share(self, credit: Floats | Booleans) -> float:
        """The mean of a figure for each word, with rare words counting most."""
        return float(self.weights @ credit / self.weights.sum()) if self.positions else 0.0

    def by_sentence(self, credit: Floats) -> list[float]:
        """`share` for each sentence that has three content words or more."""
        sums, weights = (
            np.bincount(self.owners, self.weights * credit),
            np.bincount(self.owners, self.weights),
        )
        return list((sums / np.maximum(weights, 1e-9))[np.bincount(self.owners) >= 3])


class Alignment:
    """Each matrix has a row for a content word of the source, and a column for one of the response."""

    def __init__(
        self,
        source: Content,
        response: Content,
        rejected: Collection[tuple[str, str]] = (),
        *,
        both_ways: bool = True,
    ) -> None:
        """`rejected` holds pairs of a head word and an alternative that a teacher ruled out for it.

        Without `both_ways` only the source's words are looked up in WordNet, which is slow at a new word.
        """
        self.source, self.response, self.both_ways = source, response, both_ways
        refusals = [(root(head), root(alternative)) for head, alternative in rejected]
        self.same = _related(source, response, lambda word: [root(word)])
        self._allowed = self.same | ~_related(
            source, response, lambda word: [other for head, other in refusals if head == root(word)]
        )
        self.alike = self._either_way(lambda word: kin(word).alike) & self._allowed
        self.opposite = self._either_way(lambda word: kin(word).opposite) & ~self.same
        self.generalised = _related(source, response, lambda word: kin(word).broader) & self._allowed
        self.specialised = self._backward(lambda word: kin(word).broader) & self._allowed

    @cached_property
    def kinship(self) -> Floats:
        """From WordNet alone."""
        related = np.where(
            self.alike & ~self.opposite, ALIKE, BROADER * (self.generalised | self.specialised)
        )
        return np.where(self.same, SAME, related)

    @cached_property
    def cosines(self) -> Floats:
        cosines: Floats = self.source.vectors @ self.response.vectors.T * self._allowed
        return cosines

    @cached_property
    def nearness(self) -> Floats:
        nearness: Floats = np.maximum(self.kinship, self.cosines)
        return nearness

    @cached_property
    def kept(self) -> Floats:
        """For each word of the source, how near the response comes to it."""
        return np.asarray(self.nearness.max(axis=1, initial=0))

    @cached_property
    def grounded(self) -> Floats:
        """For each word of the response, how near the source comes to it."""
        return np.asarray(self.nearness.max(axis=0, initial=0))

    def counterparts(self, at_least: float) -> dict[int, int]:
        """The position in the source of the word that each word of the response stands for, if any."""
        return {
            self.response.positions[column]: self.source.positions[self.nearness[:, column].argmax()]
            for column in np.flatnonzero(self.grounded >= at_least).tolist()
        }

    def _either_way(self, relatives: Callable[[str], Iterable[str]]) -> Booleans:
        return _related(self.source, self.response, relatives) | self._backward(relatives)

    def _backward(self, relatives: Callable[[str], Iterable[str]]) -> Booleans:
        return (
            _related(self.response, self.source, relatives).T if self.both_ways else np.zeros_like(self.same)
        )


def _related(one: Content, other: Content, relatives: Callable[[str], Iterable[str]]) -> Booleans:
    columns = defaultdict(list)
    for column, term in enumerate(other.roots):
        columns[term].append(column)
    related = np.zeros((len(one.positions), len(other.positions)), bool)
    for row, at in enumerate(one.positions):
        for term in columns.keys() & relatives(one.passage.words[at]):
            related[row, columns[term]] = True
    return related


def _pooled(pieces: Floats, offsets: list[tuple[int, int]], passage: Passage) -> Floats:
    """For each content word, the direction of its word pieces together."""
    starts = [start for start, _ in offsets]
    spans = [passage.clean_spans[at] for at in passage.content]
    sums = np.vstack([np.zeros((1, pieces.shape[1]), np.float32), pieces.cumsum(axis=0)])
    first, last = (
        np.searchsorted(starts, [s.start for s in spans]),
        np.searchsorted(starts, [s.end for s in spans]),
    )
    return unit_rows(sums[last] - sums[first])
