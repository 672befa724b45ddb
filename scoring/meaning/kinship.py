"""How WordNet relates two words, as far as a paraphrase needs: the same, near, broader or opposite."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from scoring.patterns.relatedness import meaning
from scoring.text.forms import is_exact
from scoring.text.lexicon import lemma, parts_of_speech
from scoring.text.stems import stem
from scoring.text.wordnet import Sense, SenseId, antonyms, derivations, sense, senses

# Rare senses make almost any two words kin.
_SENSES = 3
_NUMBER_NAMES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_NUMBERS = dict(zip(_NUMBER_NAMES.split(), [*range(20), *range(20, 100, 10)], strict=True))


class Kin(Struct, frozen=True):
    """The roots of a word's relatives."""

    alike: frozenset[str] = frozenset()
    """Synonyms, and the same root as another part of speech."""
    broader: frozenset[str] = frozenset()
    opposite: frozenset[str] = frozenset()
    kinds: frozenset[SenseId] = frozenset()
    """For a term or a name, what it is one of. Others of that kind are its rivals, not its synonyms."""


@lru_cache(maxsize=200_000)
def root(word: str) -> str:
    """What a word's forms share, irregular ones included: "ate" and "eating", "mice" and "mouse"."""
    return str(_NUMBERS[word]) if word in _NUMBERS else stem(lemma(word, "verb"))


@lru_cache(maxsize=50_000)
def kin(word: str) -> Kin:
    if is_exact(word):
        return Kin()
    meanings = [meaning(word, pos, _SENSES) for pos in parts_of_speech(word)]
    common = [sense(found) for each in meanings for found in each.senses]
    # WordNet gives opposites to few words. "Chilly" has none of its own, but "cold", which it is like, has.
    leaders = [sense(found.similar[0]) for found in common if len(found.similar) == 1]
    opposite = _roots(
        other for own in {word, *(found.words[0] for found in leaders)} for other in antonyms(own)
    )
    opposite |= _names(found for other in antonyms(word) for found in senses(other)[:1])
    alike = _roots(derivations(word)) | _names(common) | _names(leaders)
    broader = _names(sense(parent) for each in meanings for parent in each.parents)
    is_term = parts_of_speech(word) == ("noun",) and len(common) < _SENSES
    kinds = meanings[0].parents if is_term else frozenset()
    return Kin(alike - opposite, broader - opposite, opposite - {root(word)}, kinds)


def _names(found: Iterable[Sense]) -> frozenset[str]:
    return _roots(word for each in found for word in each.words)


def _roots(words: Iterable[str]) -> frozenset[str]:
    return frozenset(root(word) for word in words if word.isalpha())
