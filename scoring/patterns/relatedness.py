"""How closely two words are related in WordNet: the seven levels of Ramachandran et al. (2015, 3.1.1)."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Self

from msgspec import Struct

from scoring.patterns.scheme import Reason
from scoring.text.lexicon import Pos, frequencies, inflections, lemma
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import tokenize
from scoring.text.wordnet import Sense, SenseId, antonyms, depth, derivations, sense, senses

# Noun parents this near the top (entity, object, whole, attribute) and these verbs relate nearly anything.
_GENERIC_DEPTH = 3
_GENERIC_WORDS = frozenset(
    "artifact instrumentality organism person part thing act activity action state condition "
    "be have make change do".split()
) | {"living thing", "body part"}
# A gloss word commoner than this says nothing of the meaning.
_COMMON_IN_GLOSSES = 100_000_000
_KINDS_OF_CHANGE = frozenset({"change state", "change integrity"})
_SHARED_GLOSS_WORDS = 3
COMMON_SENSES = 4


class Level(IntEnum):
    DISTINCT = 0
    OVERLAP = 1
    COMMON_PARENT = 2
    PART_OR_WHOLE = 3
    BROADER_OR_NARROWER = 4
    SYNONYM = 5
    EXACT = 6


class Meaning(Struct, frozen=True):
    """Some senses of a word, with their neighbours."""

    word: str
    forms: frozenset[str]
    senses: frozenset[SenseId]
    similar: frozenset[SenseId]
    parents: frozenset[SenseId]
    parts: frozenset[SenseId]
    opposites: frozenset[str]
    gloss: frozenset[str]

    @classmethod
    def of(cls, word: str, pos: Pos | None, chosen: Sequence[Sense]) -> Self:
        return cls(
            word=lemma(word, pos),
            forms=inflections(word, pos),
            senses=frozenset(each.id for each in chosen),
            similar=frozenset(other for each in chosen for other in each.similar),
            parents=frozenset(p for each in chosen for p in each.parents if not _is_generic(sense(p))),
            parts=frozenset(part for each in chosen for part in each.parts),
            opposites=antonyms(word, pos),
            gloss=frozenset().union(*map(gloss_words, chosen)),
        )


@lru_cache(maxsize=50_000)
def meaning(word: str, pos: Pos | None = None, commonest: int | None = None) -> Meaning:
    """A word in all its senses, or in its few commonest."""
    return Meaning.of(word, pos, senses(word, pos)[:commonest])


def relatedness(word: str, other: str, pos: Pos | None = None) -> Level:
    """The closest relation between any senses of two words, as the given part of speech."""
    return relate(meaning(word, pos), meaning(other, pos))[0]


def relate(head: Meaning, other: Meaning) -> tuple[Level, Reason | None]:
    """The level, and what `other` is to `head`. Opposites are distinct, though they share a parent."""
    if other.word in head.forms or head.word in other.forms:
        return Level.EXACT, None
    if other.word in head.opposites or head.word in other.opposites:
        return Level.DISTINCT, None
    if head.senses & other.senses or head.similar & other.senses:
        return Level.SYNONYM, "synonym"
    if head.parents & other.senses:
        return Level.BROADER_OR_NARROWER, "broader"
    if head.senses & other.parents:
        return Level.BROADER_OR_NARROWER, "narrower"
    if head.parts & other.senses:
        return Level.PART_OR_WHOLE, "part"
    if head.senses & other.parts:
        return Level.PART_OR_WHOLE, "whole"
    if head.parents & other.parents:
        return Level.COMMON_PARENT, "sibling"
    if (
        other.word in head.gloss
        or head.word in other.gloss
        or len(head.gloss & other.gloss) >= _SHARED_GLOSS_WORDS
    ):
        return Level.OVERLAP, "definition"
    return Level.DISTINCT, None


@lru_cache(maxsize=50_000)
def are_rival_changes(word: str, other: str) -> bool:
    """Whether two words name different changes of state, such as melting and freezing.

    WordNet seldom lists these as opposites, and students and encoders alike put them in the same places.
    """
    one, two = (_changes_of_state(each) for each in (word, other))
    return bool(one and two) and one.isdisjoint(two) and relatedness(word, other) < Level.BROADER_OR_NARROWER


def _changes_of_state(word: str) -> set[SenseId]:
    verbs = {word} if senses(word, "verb") else derivations(word, "noun")
    return {
        each.id
        for verb in verbs
        for each in senses(verb, "verb")[:COMMON_SENSES]
        for parent in each.parents
        if any(sense(above).words[0] in _KINDS_OF_CHANGE for above in (parent, *sense(parent).parents))
    }


@lru_cache(maxsize=50_000)
def gloss_words(of: Sense) -> frozenset[str]:
    words = {token.text for token in tokenize(of.gloss)} - STOP_WORDS - NEGATORS
    return frozenset(
        lemma(word) for word in words if frequencies().get(word, 0) < _COMMON_IN_GLOSSES and len(word) > 2
    )


def _is_generic(parent: Sense) -> bool:
    near_the_top = parent.topic.startswith("noun") and depth(parent) <= _GENERIC_DEPTH
    return near_the_top or parent.words[0] in _GENERIC_WORDS
