"""Whether a response's relations run the same way as its source's, or the other way."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats
from scoring.meaning.alignment import ALIKE, Alignment
from scoring.meaning.causes import causes
from scoring.meaning.kinship import kin, root
from scoring.meaning.relations import Relation, relations
from scoring.text.lexicon import lemma

# On the scale of `Alignment.nearness`: for what is given, and for a cause or an effect as a whole.
_SAME_THING = 0.6
_SAME_SIDE, _MARGIN = 0.45, 0.1


class Restated(Struct, frozen=True):
    source: Relation
    response: Relation
    is_reversed: bool
    witnesses: tuple[tuple[int, int], ...]
    """For each side, a word of the source and its counterpart in the response."""


def restated_relations(alignment: Alignment) -> list[Restated]:
    """A source may go both ways, so a relation is reversed only if it restates none as it stands."""
    source, response = alignment.source.passage, alignment.response.passage
    theirs = [*relations(source), *causes(source)]
    if not theirs:
        return []
    pairs = [
        pair
        for ours in (*relations(response), *causes(response))
        for relation in theirs
        if (sense := _sense(alignment, relation, ours))
        for pair in _restated(alignment, relation, ours, sense)
    ]
    kept = [pair for pair in pairs if not pair.is_reversed]
    sources, responses = {pair.source for pair in kept}, {pair.response for pair in kept}
    return kept + [pair for pair in pairs if pair.source not in sources and pair.response not in responses]


def _restated(alignment: Alignment, theirs: Relation, ours: Relation, sense: int) -> Iterator[Restated]:
    # Vectors bring every word of a sentence near its neighbours, which can hide what WordNet shows.
    measures = (alignment.kinship, alignment.nearness) if ours.kind == "cause" else ()
    if any(_has_crossed_sides(alignment, words, theirs, ours) for words in measures):
        yield Restated(theirs, ours, is_reversed=True, witnesses=())
        return
    roots, counterparts = alignment.source.passage.roots, alignment.counterparts(ALIKE)
    sides = Counter({roots[at] for at in theirs.first})
    sides.subtract({roots[at] for at in theirs.second})
    votes = [
        {at: sign * sides[roots[counterparts[at]]] for at in side if at in counterparts}
        for sign, side in ((1, ours.first), (-1, ours.second))
    ]
    tally = Counter(vote for side in votes for vote in side.values())
    # Students also write "because" before evidence, so a few shared words do not show a reversed cause.
    for way in (1,) if ours.kind == "cause" else (1, -1):
        if all(way in side.values() for side in votes) and 2 * tally[-way] <= tally[way]:
            words = [next(at for at, vote in side.items() if vote == way) for side in votes]
            yield Restated(theirs, ours, way != sense, tuple((counterparts[at], at) for at in words))


def _has_crossed_sides(alignment: Alignment, words: Floats, theirs: Relation, ours: Relation) -> bool:
    """Whether each side as a whole restates the other's opposite number, and not its own."""

    def nearness(one: tuple[int, ...], other: tuple[int, ...]) -> float:
        rows = np.searchsorted(alignment.source.positions, one)
        block = words[np.ix_(rows, np.searchsorted(alignment.response.positions, other))]
        return float(block.max(axis=0).mean() + block.max(axis=1).mean()) / 2

    if not (theirs.first and theirs.second and ours.first and ours.second):
        return False
    crossed = min(nearness(theirs.first, ours.second), nearness(theirs.second, ours.first))
    straight = max(nearness(theirs.first, ours.first), nearness(theirs.second, ours.second))
    return crossed >= _SAME_SIDE and crossed - straight >= _MARGIN


def _sense(alignment: Alignment, theirs: Relation, ours: Relation) -> int:
    """1 if they are about the same thing, -1 if they compare by opposite qualities, and otherwise 0."""
    source, response = alignment.source.passage, alignment.response.passage
    if (theirs.kind, theirs.axis) != (ours.kind, ours.axis) or (theirs.is_loose and ours.is_loose):
        return 0
    if ours.kind == "transfer":
        counterparts = alignment.counterparts(_SAME_THING)
        given = {source.roots[counterparts[at]] for at in ours.topic if at in counterparts}
        return int(not given.isdisjoint(source.roots[at] for at in theirs.topic))
    if ours.kind == "comparison":
        one = lemma(source.words[theirs.topic[0]], "adjective")
        other = lemma(response.words[ours.topic[0]], "adjective")
        if root(one) == root(other) or root(other) in kin(one).alike or root(one) in kin(other).alike:
            return 1
        return -(root(other) in kin(one).opposite or root(one) in kin(other).opposite)
    return 1
