"""Changes of meaning that leave most words in place, to which vectors are blind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

import numpy as np
from msgspec import Struct

from scoring.meaning.alignment import ALIKE, SAME, Alignment
from scoring.meaning.directions import Restated, restated_relations
from scoring.meaning.kinship import kin
from scoring.meaning.negation import Denial, denials
from scoring.meaning.passage import Passage
from scoring.meaning.quantities import changed_numbers
from scoring.meaning.roles import Role

_NEAR = 0.55
_SWAP_REACH = 25
_FEW_NEW_WORDS = 3

_ARTICLES = frozenset({"a", "an", "the"})
_PLAIN_DENIALS = frozenset({"not", "no", "never", "nothing"})
_EVEN_HANDED = frozenset({"and", "or", "with", "be", "is", "are", "equal", "like", "as"})

Kind = Literal["swap", "cause", "number", "opposite", "negation", "rival"]
_Part = tuple[str, str]
"""A role's name, and the source's root for its verb."""


class Conflict(Struct, frozen=True):
    kind: Kind
    source: tuple[int, ...]
    response: tuple[int, ...]
    """Positions of the words at odds."""
    in_source: bool = False
    """For a negation, whether it is the source that denies."""
    is_plain: bool = False
    """Whether both texts spell out a relation and it runs the other way."""


def find_conflicts(alignment: Alignment) -> list[Conflict]:
    """Two turns can cancel: "air carries sound slower than water" is "water carries it faster than air"."""
    source, response = alignment.source.passage, alignment.response.passage
    swaps = list(_swaps(alignment, SAME)) or list(_swaps(alignment, _NEAR))
    opposites = list(_opposites(alignment))
    negations = list(_negations(alignment))
    compares = "than" in source.words or "than" in response.words
    if swaps and len(opposites) + len(negations) == 1 and (opposites or compares):
        swaps, opposites, negations = [], [], []
    numbers = [Conflict("number", (theirs,), (ours,)) for theirs, ours in changed_numbers(source, response)]
    denied = [{at for denial in denials(text) for at in denial.scope[:2]} for text in (source, response)]
    softened = [c for c in opposites if (c.source[0] in denied[0]) != (c.response[0] in denied[1])]
    if softened:  # "not cold" for "warm"
        opposites, negations = [c for c in opposites if c not in softened], negations[len(softened) :]
    restated = restated_relations(alignment)
    swaps, opposites = ([c for c in some if not _is_only_wording(c, restated)] for some in (swaps, opposites))
    turned = [_turned(p) for p in restated if p.is_reversed and (p.source.kind == "cause" or not negations)][
        :1
    ]
    if turned and turned[0].kind != "cause":
        swaps, opposites = [], [c for c in opposites if c.source != turned[0].source]
    return [*swaps, *turned, *numbers, *negations, *opposites, *_rivals(alignment)]


def _is_only_wording(conflict: Conflict, restated: list[Restated]) -> bool:
    """Whether it comes of telling a relation from its other end, as "takes from" does for "gives to"."""
    for theirs, ours in ((pair.source, pair.response) for pair in restated if not pair.is_reversed):
        if conflict.kind == "opposite":
            if conflict.source[0] in theirs.links and conflict.response[0] in ours.links:
                return True
        elif theirs.kind != "cause" and all({*s} & {*conflict.source} for s in (theirs.first, theirs.second)):
            return True
    return False


def _turned(pair: Restated) -> Conflict:
    if pair.source.kind == "cause":
        return Conflict("cause", pair.source.links, pair.response.links)
    theirs, ours = zip(*sorted(pair.witnesses), strict=True)
    if pair.source.kind == "comparison" and ours[0] < ours[1]:  # Only the word that compares has changed.
        return Conflict("opposite", pair.source.links[:1], pair.response.links[:1], is_plain=True)
    return Conflict("swap", theirs, tuple(sorted(ours)), is_plain=True)


def _swaps(alignment: Alignment, likeness: float) -> Iterator[Conflict]:
    """Two things of which each has taken the other's role. Loosely matched verbs must be one verb."""
    source, response = alignment.source.passage, alignment.response.passage
    own = dict(enumerate(source.roots))
    things = {at: source.roots[other] for at, other in alignment.counterparts(ALIKE).items()}
    if len(set(things.values())) < 2:
        return
    verbs = {at: source.roots[other] for at, other in alignment.counterparts(likeness).items()}
    before = _parts(source, source.roles, own, own)
    # Parsing is slow, and a thing can only take a role that another had.
    had_role = any(source.roots[role.word] in things.values() for role in source.roles)
    after = _parts(response, response.roles if had_role else (), things, verbs)
    moves: dict[tuple[_Part, _Part], tuple[int, int]] = {}
    for thing in sorted(before.keys() & after.keys()):
        for lost in sorted(before[thing].keys() - after[thing].keys()):
            for gained in sorted(after[thing].keys() - before[thing].keys()):
                moves[lost, gained] = before[thing][lost], after[thing][gained]
                one_verb = lost[1] == gained[1] or not (lost[1] and gained[1])
                if (gained, lost) in moves and (one_verb or likeness == SAME):
                    places = [
                        tuple(sorted(pair))
                        for pair in zip(moves[lost, gained], moves[gained, lost], strict=True)
                    ]
                    if all(last - first <= _SWAP_REACH for first, last in places):
                        yield Conflict("swap", places[0], places[1])
                        return


def _parts(
    passage: Passage, roles: Iterable[Role], things: Mapping[int, str], verbs: Mapping[int, str]
) -> dict[str, dict[_Part, int]]:
    """The parts that each thing plays, and where."""
    parts: dict[str, dict[_Part, int]] = defaultdict(dict)
    content = set(passage.content)
    for role in roles:
        if role.word in things and role.word in content:
            verb = "" if role.verb is None else verbs.get(role.verb, passage.roots[role.verb])
            parts[things[role.word]][role.name, verb] = role.word
    # Where the tags mislead the parser, a word's neighbours still show its place.
    for sentence in passage.sentences:
        line = [at for at in sentence if passage.words[at] not in _ARTICLES]
        terms = ["", *(passage.roots[at] for at in line), ""]
        for at, before, after in zip(line, terms, terms[2:], strict=False):
            listed = at in passage.pauses and at + 1 in passage.pauses
            if at in things and at in content and not listed and _EVEN_HANDED.isdisjoint((before, after)):
                parts[things[at]][f"after {before}", after] = at
    return parts


def _opposites(alignment: Alignment) -> Iterator[Conflict]:
    """A word that is gone from the response, with its opposite new there."""
    matched = alignment.kinship >= ALIKE
    gone, new = ~matched.any(axis=1), ~alignment.same.any(axis=0)
    pairs = alignment.opposite & np.outer(gone, new)
    for row in np.flatnonzero(pairs.any(axis=1)):
        column = pairs[row].argmax()
        yield Conflict(
            "opposite", (alignment.source.positions[row],), (alignment.response.positions[column],)
        )


def _rivals(alignment: Alignment) -> Iterator[Conflict]:
    """A term that is gone, with another of its kind in its place: meiosis for mitosis, France for Spain."""
    source, response, related = alignment.source, alignment.response, alignment.kinship > 0
    gone = [source.positions[row] for row in np.flatnonzero(~related.any(axis=1))]
    by_kind = {kind: at for at in gone for kind in kin(source.passage.words[at]).kinds}
    new = [response.positions[column] for column in np.flatnonzero(~related.any(axis=0))]
    for at in new if by_kind and (alignment.both_ways or len(new) <= _FEW_NEW_WORDS) else ():
        if shared := by_kind.keys() & kin(response.passage.words[at]).kinds:
            yield Conflict("rival", (by_kind[min(shared)],), (at,))


def cancelled_negations(alignment: Alignment) -> list[Conflict]:
    """Those that `find_conflicts` takes to be the source's own denials in quite other words."""
    counterparts, words = alignment.counterparts(_NEAR), alignment.response.passage.words
    added, lost = _unshared_denials(alignment)
    return [
        _added(denial, counterparts)
        for denial in added
        if lost and words[denial.word] in _PLAIN_DENIALS and counterparts.keys() & denial.scope[:3]
    ]


def _negations(alignment: Alignment) -> Iterator[Conflict]:
    """Something that both texts speak of, and only one denies."""
    counterparts = alignment.counterparts(_NEAR)
    added, lost = _unshared_denials(alignment)
    # A denial on each side, in quite different words, is most likely the same one.
    for denial in added[len(lost) :]:
        yield _added(denial, counterparts)
    for denial in lost[len(added) :]:
        if about := [at for at, other in counterparts.items() if other in denial.scope[:2]]:
            yield Conflict("negation", (denial.word, *denial.scope[:1]), tuple(about[:1]), in_source=True)


def _added(denial: Denial, counterparts: Mapping[int, int]) -> Conflict:
    about = [counterparts[at] for at in denial.scope if at in counterparts]
    return Conflict("negation", tuple(about[:1]), (denial.word, *denial.scope[:1]))


def _unshared_denials(alignment: Alignment) -> tuple[list[Denial], list[Denial]]:
    """Those that only the response has, and those that only the source has."""
    source, response = denials(alignment.source.passage), denials(alignment.response.passage)
    counterparts = alignment.counterparts(_NEAR)
    roots = alignment.source.passage.roots

    def shared(theirs: Denial, ours: Denial) -> bool:
        denied = {roots[at] for at in theirs.scope}
        return any(at in counterparts and roots[counterparts[at]] in denied for at in ours.scope)

    added = [ours for ours in response if not any(shared(theirs, ours) for theirs in source)]
    lost = [theirs for theirs in source if not any(shared(theirs, ours) for ours in response)]
    return added, lost
