"""Whether a response's relations run the same way as its source's, or the other way."""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from scoring.meaning.alignment import ALIKE, Alignment
from scoring.meaning.causes import causes
from scoring.meaning.kinship import kin, root
from scoring.meaning.passage import Passage
from scoring.meaning.relations import Relation, relations
from scoring.text.lexicon import lemma

# The encoder's cosine at which a word is taken for the source's, in telling which side it is on.
_NEAR = 0.6
_CAUSE_SHARE = 0.5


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
    counterparts = alignment.counterparts(_NEAR)
    kindred = alignment.counterparts(ALIKE)
    pairs = [
        pair
        for ours in (*relations(response), *causes(response))
        for pair in _pairs(theirs, ours, source, response, counterparts if ours.kind == "cause" else kindred)
    ]
    kept = [pair for pair in pairs if not pair.is_reversed]
    sources, responses = {pair.source for pair in kept}, {pair.response for pair in kept}
    return kept + [pair for pair in pairs if pair.source not in sources and pair.response not in responses]


def _pairs(
    theirs: list[Relation],
    ours: Relation,
    source: Passage,
    response: Passage,
    counterparts: Mapping[int, int],
) -> Iterator[Restated]:
    for relation in theirs:
        if not (sense := _sense(relation, ours, source, response, counterparts)):
            continue
        sides = Counter({source.roots[at] for at in relation.first})
        sides.subtract({source.roots[at] for at in relation.second})
        votes = [
            {at: sign * sides[source.roots[counterparts[at]]] for at in side if at in counterparts}
            for sign, side in ((1, ours.first), (-1, ours.second))
        ]
        tally = Counter(vote for side in votes for vote in side.values())
        for way in (1, -1):
            if all(way in side.values() for side in votes) and 2 * tally[-way] <= tally[way]:
                if ours.kind == "cause" and way != sense and not _restates_sides(relation, ours, tally):
                    continue
                words = [next(at for at, vote in side.items() if vote == way) for side in votes]
                yield Restated(relation, ours, way != sense, tuple((counterparts[at], at) for at in words))


def _restates_sides(theirs: Relation, ours: Relation, tally: Counter[int]) -> bool:
    """Students also write "because" before evidence, so a few shared words do not show a reversed cause."""
    longer = max(len(each.first) + len(each.second) for each in (theirs, ours))
    return not tally[1] and tally[-1] >= _CAUSE_SHARE * longer


def _sense(
    theirs: Relation, ours: Relation, source: Passage, response: Passage, counterparts: Mapping[int, int]
) -> int:
    """1 if they are about the same thing, -1 if they compare by opposite qualities, and otherwise 0."""
    if (theirs.kind, theirs.axis) != (ours.kind, ours.axis) or (theirs.is_loose and ours.is_loose):
        return 0
    if ours.kind == "transfer":
        given = {source.roots[counterparts[at]] for at in ours.topic if at in counterparts}
        return int(not given.isdisjoint(source.roots[at] for at in theirs.topic))
    if ours.kind == "comparison":
        one = lemma(source.words[theirs.topic[0]], "adjective")
        other = lemma(response.words[ours.topic[0]], "adjective")
        if root(one) == root(other) or root(other) in kin(one).alike or root(one) in kin(other).alike:
            return 1
        return -(root(other) in kin(one).opposite or root(one) in kin(other).opposite)
    return 1
