"""Relations that have a direction, read from a passage's words however its grammar turns them.

"A gives x to B", "B is given x by A" and "B takes x from A" are one relation, as are "A is denser than B"
and "B is less dense than A". They are read from words and not from the tree, which wrong tags mislead.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Literal

from msgspec import Struct

from scoring.meaning.kinship import kin
from scoring.meaning.passage import Passage
from scoring.meaning.syntax import SUBORDINATORS
from scoring.text.lexicon import lemma
from scoring.text.stopwords import NEGATORS, PREPOSITIONS

_JOINERS = (SUBORDINATORS - {"as"}) | {"and", "but", "which", "who"}
_DETERMINERS = frozenset("a an the some its his her their".split())
_GIVES = frozenset(
    "give hand pass send sell lend loan pay donate offer award transfer supply provide deliver lose "
    "teach show tell owe grant bring".split()
)
_TAKES = frozenset(
    "take receive get buy purchase borrow gain obtain accept steal learn absorb inherit".split()
)
_DEGREES = dict.fromkeys(("more", "higher", "greater", "larger", "bigger"), 1) | dict.fromkeys(
    ("less", "lower", "fewer", "smaller"), -1
)
# Verbs of two opposite ways that WordNet does not pair up.
_WAYS = {
    ("flow", 1): "take in,breathe in,take up,use up,absorb,inhale,consume,gain",
    ("flow", -1): "give off,give out,breathe out,let out,put out,release,emit,exhale,produce,lose",
    ("amount", 1): "go up,speed up,increase,raise,rise,grow",
    ("amount", -1): "go down,slow down,decrease,lower,reduce,fall,drop,shrink",
}
_POLES = {verb: way for way, verbs in _WAYS.items() for verb in verbs.split(",")}


class Relation(Struct, frozen=True, kw_only=True):
    """All by position in the passage."""

    kind: Literal["transfer", "comparison", "contrast", "cause"]
    first: tuple[int, ...]
    """The giver, the greater, what goes in or up, or the cause."""
    second: tuple[int, ...]
    links: tuple[int, ...]
    """The words that give it its direction."""
    topic: tuple[int, ...] = ()
    """What is given, or the quality that is compared."""
    axis: str = ""
    """Which two ways a contrast sets against each other, or "time" for a cause that is only earlier."""
    is_loose: bool = False
    """Whether its link has other senses too, as "when" has."""


def relations(passage: Passage) -> list[Relation]:
    found: list[Relation] = []
    for sentence in passage.sentences:
        clauses = [each for each in _clauses(passage, sentence) if NEGATORS.isdisjoint(_words(passage, each))]
        for clause in clauses:
            found += [*_transfers(passage, clause), *_comparisons(passage, clause)]
        found += _contrasts(passage, clauses)
    return [each for each in found if each.first and each.second]


def content_of(passage: Passage, positions: Sequence[int]) -> tuple[int, ...]:
    return tuple(sorted(set(positions).intersection(passage.content)))


def _words(passage: Passage, part: range) -> list[str]:
    return passage.words[part.start : part.stop]


def _clauses(passage: Passage, sentence: range) -> list[range]:
    cuts = [at for at in sentence[1:] if at in passage.pauses or passage.words[at] in _JOINERS]
    return [range(*pair) for pair in pairwise([sentence.start, *cuts, sentence.stop])]


def _phrases(passage: Passage, part: range) -> dict[str, list[int]]:
    """By the preposition that opens each, with "" for the words before any."""
    phrases: dict[str, list[int]] = {"": []}
    current = phrases[""]
    for at in part:
        if (word := passage.words[at]) in PREPOSITIONS - {"of"}:
            current = [] if word in phrases else phrases.setdefault(word, [])
        else:
            current.append(at)
    return phrases


def _transfers(passage: Passage, clause: range) -> Iterator[Relation]:
    words = passage.words
    for at in clause[1:]:
        verb = lemma(words[at], "verb")
        if verb not in _GIVES | _TAKES or words[at - 1] in _DETERMINERS:
            continue
        after = _phrases(passage, range(at + 1, clause.stop))
        subject, thing = list(range(clause.start, at)), after[""]
        helpers = {lemma(words[before], "verb") for before in subject[-2:]}
        is_passive = bool(helpers & {"be", "get"}) and not words[at].endswith("ing")
        agent = after.get("by", []) if is_passive else subject
        if verb in _TAKES:
            giver, receiver, thing = after.get("from", []), agent, subject if is_passive else thing
        elif "to" in after:
            giver, receiver, thing = agent, after["to"], subject if is_passive else thing
        elif is_passive:
            giver, receiver, thing = agent, subject, thing or after.get("with", [])
        elif "with" in after and verb in ("supply", "provide"):
            giver, receiver, thing = agent, thing, after["with"]
        else:  # "gives the vet a lamb"
            cut = next((n for n in range(1, len(thing)) if words[thing[n]] in _DETERMINERS), len(thing) - 1)
            giver, receiver, thing = agent, thing[:cut], thing[cut:]
        first, second, topic = (content_of(passage, each) for each in (giver, receiver, thing))
        yield Relation(kind="transfer", first=first, second=second, topic=topic, links=(at,))


def _comparisons(passage: Passage, clause: range) -> Iterator[Relation]:
    words = passage.words
    than = next((at for at in clause if words[at] == "than"), clause.start)
    degrees = [
        at
        for at in range(clause.start + 1, than)
        if words[at] in _DEGREES
        or (passage.tags[at] in ("JJR", "RBR") or _is_comparative(words[at], at, than))
    ]
    if not degrees:
        return
    at = degrees[0]
    qualifies = words[at] in _DEGREES and at + 1 in passage.content and at + 1 < than
    links = (at, at + 1) if qualifies else (at,)
    one = content_of(passage, [n for n in range(clause.start, than) if n not in links])
    other = content_of(passage, range(than + 1, clause.stop))
    first, second = (other, one) if qualifies and _DEGREES[words[at]] < 0 else (one, other)
    yield Relation(kind="comparison", first=first, second=second, topic=links[-1:], links=links)


def _is_comparative(word: str, at: int, than: int) -> bool:
    return at + 1 == than and word.endswith("er") and lemma(word, "adjective") != word


class _Pole(Struct, frozen=True):
    links: tuple[int, ...]
    axis: str
    sign: int
    things: tuple[int, ...]


def _contrasts(passage: Passage, clauses: Sequence[range]) -> Iterator[Relation]:
    """Two clauses side by side that go opposite ways: "takes in X and releases Y"."""
    for one, other in pairwise(clause for clause in clauses if content_of(passage, clause)):
        if passage.words[other.start] in SUBORDINATORS - {"while", "whereas"}:
            continue
        poles = [*_listed_poles(passage, one)][:1] + [*_listed_poles(passage, other)][:1]
        for up, down in combinations(poles or _opposite_poles(passage, one, other), 2):
            if up.axis == down.axis and up.sign != down.sign:
                first, second = (up.things, down.things)[:: up.sign]
                yield Relation(
                    kind="contrast", first=first, second=second, links=up.links + down.links, axis=up.axis
                )


def _listed_poles(passage: Passage, clause: range) -> Iterator[_Pole]:
    for at in clause:
        verb, particle = lemma(passage.words[at], "verb"), "".join(passage.words[at + 1 : at + 2])
        links = (at, at + 1) if f"{verb} {particle}" in _POLES else (at,)
        if way := _POLES.get(f"{verb} {particle}") or _POLES.get(verb):
            yield _Pole(links, *way, _things(passage, clause, links))


def _opposite_poles(passage: Passage, one: range, other: range) -> list[_Pole]:
    roots = passage.roots
    verbs = [[at for at in content_of(passage, part) if passage.tags[at][0] == "V"] for part in (one, other)]
    for at, to in ((at, to) for at in verbs[0] for to in verbs[1]):
        if roots[to] in kin(passage.words[at]).opposite:
            axis, sign = " ".join(sorted((roots[at], roots[to]))), 1 if roots[at] < roots[to] else -1
            return [
                _Pole((at,), axis, sign, _things(passage, one, (at,))),
                _Pole((to,), axis, -sign, _things(passage, other, (to,))),
            ]
    return []


def _things(passage: Passage, clause: range, verb: tuple[int, ...]) -> tuple[int, ...]:
    """The verb's object, or else its subject."""
    after = _phrases(passage, range(verb[-1] + 1, clause.stop))[""]
    return content_of(passage, after) or content_of(passage, range(clause.start, verb[0]))
