"""Spelling repair toward an item's own vocabulary. A real word is never changed into another.

Candidates lie within a few edits by optimal string alignment distance, and rules on their length and sound
decide whether the difference is a slip.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice, pairwise
from string import ascii_lowercase
from typing import Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from scoring.text.lexicon import frequencies, inflections, is_word
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import Token, tokenize
from scoring.text.variants import spelling_key

MAX_VOCABULARY = 5_000
MAX_SLIPS = 3
_LONGEST_WORD = 40
_COMMON_WORDS = 1_500
_AUTHORED_USES = 3  # an author's word counts as this many students' uses
_USES_OF_A_TERM = 4
_MAX_CANDIDATES = 8
_TWO_SLIPS_FROM, _THREE_SLIPS_FROM = 5, 9  # letters
_FUNCTION_WORDS = STOP_WORDS | NEGATORS
_SOFT = re.compile(r"c(?=[eiy])|z")
_DOUBLED = re.compile(r"(.)(?=\1)")
_HARD, _SILENT = str.maketrans("cq", "kk"), str.maketrans("", "", "aeiouyh")

# Technical terms are often missing from the word lists, and differ from a rival by such an affix alone.
_RIVAL_PREFIXES = (
    ("endo", "exo", "ecto", "meso"), ("hyper", "hypo"), ("inter", "intra", "extra"), ("micro", "macro"),
    ("homo", "hetero"), ("pre", "post"), ("sub", "super"), ("mono", "di", "tri", "poly"), ("in", "ex", "de"),
    ("eu", "pro"), ("", "un", "non", "in", "im", "ir", "dis", "de", "anti"),
)  # fmt: skip
_RIVAL_SUFFIXES = (
    ("ase", "ose"),
    ("ate", "ite", "ide"),
    ("ane", "ene", "yne", "anol"),
    ("phobic", "philic"),
    ("plast", "phyll", "plasm"),
    ("some", "zyme"),
)


class Speller:
    """`vocabulary` holds the item's words, likeliest first; `terms` those that its authors wrote.

    A vocabulary entry such as "bulb A" says that "bulb" takes letter labels, and one such as "non-metal"
    that its authors write as two words what others write as one.
    """

    def __init__(self, vocabulary: Sequence[str], terms: Iterable[str]) -> None:
        self.vocabulary = tuple(vocabulary)
        self.terms = frozenset(terms)
        self.labelled = frozenset(entry.removesuffix(" A") for entry in vocabulary if entry.endswith(" A"))
        own = [*vocabulary, *sorted(self.terms)]
        self._targets = [
            word for word in dict.fromkeys([*own, *_common()]) if word.isalpha() and word.islower()
        ]
        self._own = frozenset(own) | _FUNCTION_WORDS
        self._spellings = _spellings(self.terms, vocabulary)
        self.known = frozenset(word for word in (*self._targets, *self._own) if not self._as_authored(word))
        self.repair = lru_cache(maxsize=50_000)(self._repair)
        self._of_like_length = cache(self._by_length)

    @classmethod
    def learn(cls, authored: Iterable[str], responses: Iterable[str]) -> Self:
        """From the rubric, prompt and passage, and from what students wrote."""
        return cls.from_tokens(map(tokenize, authored), map(tokenize, responses))

    @classmethod
    def from_tokens(cls, authored: Iterable[list[Token]], responses: Iterable[list[Token]]) -> Self:
        terms: set[str] = set()
        compounds: set[str] = set()
        uses: Counter[str] = Counter()
        labelled: Counter[str] = Counter()
        for tokens in authored:
            terms.update(token.text for token in tokens if token.kind != "stop")
            labelled.update(_labelled(tokens) * _AUTHORED_USES)
            compounds.update(_compounds(tokens))
        for tokens in responses:
            uses.update({token.text for token in tokens if token.kind == "word"})
            labelled.update(_labelled(tokens))
        inflected = {form for term in terms for form in inflections(term) if len(term) > 3}
        ranked = sorted(
            terms | inflected | set(uses),
            key=lambda word: (-uses[word] - _AUTHORED_USES * (word in terms), word),
        )
        sure = terms | inflected | {word for word in uses if uses[word] > 1 and is_word(word)}
        # A word that several students share, and that is near no other, is a term that the lists lack.
        for word in ranked:
            if (
                uses[word] >= _USES_OF_A_TERM
                and len(word) > 3
                and word not in sure
                and not _resembles(word, sure)
            ):
                sure.add(word)
        labels = sorted(f"{word} A" for word, count in labelled.items() if count >= _AUTHORED_USES)
        return cls(
            [word for word in ranked if word in sure][:MAX_VOCABULARY] + labels + sorted(compounds), terms
        )

    def joins(self, first: str, second: str) -> bool:
        """Whether two tokens are one word that was split: "temper ature", "m rna", "dog house"."""
        whole = (first + second).lower()
        if whole not in self._own or not whole.isalpha() or first in NEGATORS or second in NEGATORS:
            return False
        if second.isupper():
            return second not in self.terms and first not in self.labelled and not whole.endswith("s")
        if first not in self.known or second not in self.known:
            return first not in self.terms or whole in self.terms
        return whole in self.terms and not {first, second} <= self.terms and not {first, second} & STOP_WORDS

    def _repair(self, word: str) -> tuple[str, ...]:
        """The word or words that were meant."""
        if authored := self._as_authored(word):
            return authored
        if word in self.known or not 3 <= len(word) <= _LONGEST_WORD or not word.isalpha() or is_word(word):
            return (word,)
        near = process.extract(
            word,
            self._within_reach(word),
            scorer=OSA.distance,
            score_cutoff=_max_distance(word),
            limit=_MAX_CANDIDATES,
        )
        if len(near) > 1:
            near.sort(key=lambda found: (found[1], _phonetic_key(found[0]) != _phonetic_key(word)))
        parts = self._split(word)
        target, distance, _ = next((found for found in near if _is_slip(word, *found[:2])), ("", 0, 0))
        if not target:
            return parts or (word,)
        # "notconnected" is near one word, but a lost "not" would reverse the meaning.
        if parts and (distance > 1 or parts[0] in NEGATORS):
            return parts
        if distance > 1 and (
            target not in self._own
            or (_phonetic_key(word) != _phonetic_key(target) and _has_nearer_word(word))
        ):
            return (word,)
        return (target,)

    def _as_authored(self, word: str) -> tuple[str, ...]:
        """The authors' own spelling of it, if that is another."""
        if word in self.terms or not self._spellings:
            return ()
        authored = self._spellings.get(spelling_key(word), ())
        return () if authored == (word,) else authored

    def _within_reach(self, word: str) -> list[str]:
        """A quick sieve: each slip adds at most one letter, and loses at most one."""
        targets, letters = self._of_like_length(len(word), reach := _max_distance(word))
        own = _letters(word)
        gained = np.flatnonzero(np.bitwise_count(letters & (own ^ 0xFFFFFFFF)) <= reach)
        near: list[str] = targets[gained[np.bitwise_count(~letters[gained] & own) <= reach]].tolist()
        return near

    def _by_length(self, length: int, reach: int) -> tuple[NDArray[np.object_], NDArray[np.uint32]]:
        targets, letters, lengths = self._shapes
        near = np.abs(lengths - length) <= reach
        return targets[near], letters[near]

    @cached_property
    def _shapes(self) -> tuple[NDArray[np.object_], NDArray[np.uint32], NDArray[np.int32]]:
        return (
            np.array(self._targets, object),
            np.fromiter(map(_letters, self._targets), np.uint32),
            np.fromiter(map(len, self._targets), np.int32),
        )

    def _split(self, word: str) -> tuple[str, ...]:
        for cut in range(len(word) - 2, 1, -1):
            parts = word[:cut], word[cut:]
            if self._own.issuperset(parts) and all(
                len(part) > 3 or part in _FUNCTION_WORDS or part in self.terms for part in parts
            ):
                return parts
        return ()


def _spellings(terms: frozenset[str], vocabulary: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The authors' words and compounds with their inflections, by spelling key."""
    compounds = (entry.split("-") for entry in vocabulary if re.fullmatch(r"[^\W\d]+-[^\W\d]+", entry))
    spellings: dict[str, tuple[str, ...]] = {
        spelling_key(first.lower() + form): (first, form)
        for first, second in compounds
        for form in inflections(second)
    }
    words = sorted(term for term in terms if len(term) > 2)
    for word in [*(form for term in words for form in sorted(inflections(term))), *words]:
        spellings[spelling_key(word)] = (word,)
    return spellings


def _compounds(tokens: list[Token]) -> list[str]:
    """Neighbours that are also written as one word: "sea water", "non-metal", "X-ray"."""
    return [
        f"{first.text}-{second.text}"
        for first, second in pairwise(tokens)
        if second.start == first.end + 1
        and second.kind == "word"
        and first.text.isalpha()
        and len(second.text) > 2
        and _FUNCTION_WORDS.isdisjoint((first.text, second.text))
        and (first.text in ("non", "X") or is_word(first.text.lower() + second.text))
        and (first.kind != "label" or first.text in "EXT")
    ]


def _labelled(tokens: list[Token]) -> list[str]:
    return [
        first.text
        for first, second in pairwise(tokens)
        if second.kind == "label"
        and second.text in "ABCD"
        and first.kind == "word"
        and first.text not in _FUNCTION_WORDS
    ]


def _resembles(word: str, others: set[str]) -> bool:
    """Whether it may be a misspelling or a piece of one of them."""
    near = process.extract(word, others, scorer=OSA.distance, score_cutoff=_max_distance(word), limit=None)
    if any(_is_slip(word, other, distance) for other, distance, _ in near):
        return True
    return any(other.startswith(word) or other.endswith(word) or word[:-3] == other for other in others)


@cache
def _common() -> list[str]:
    return [
        *sorted(_FUNCTION_WORDS),
        *(word for word in islice(frequencies(), _COMMON_WORDS) if len(word) > 3),
    ]


@lru_cache(maxsize=20_000)
def _letters(word: str) -> int:
    """A bit for each letter that the word has."""
    return sum({1 << (ord(letter) % 32) for letter in word})


def _max_distance(word: str) -> int:
    return 1 if len(word) < _TWO_SLIPS_FROM else 2 if len(word) < _THREE_SLIPS_FROM else MAX_SLIPS


def _is_slip(typed: str, target: str, distance: float) -> bool:
    swapped = distance == 1 and sorted(typed) == sorted(target)
    if len(target) <= 5 and target not in frequencies() and sum(map(target.count, "aeiou")) < 2:
        return swapped  # an abbreviation, where each letter counts: mRNA and rRNA, NADH and NADPH
    if _are_rivals(typed, target):
        return False
    sounds_alike = _phonetic_key(typed) == _phonetic_key(target)
    if len(typed) <= 4:
        return swapped or (sounds_alike and len(typed) == 4) or (len(target) == 5 and typed[0] == target[0])
    if distance == 1:
        return typed[0] == target[0] or len(typed) > 5 or swapped or sounds_alike
    if sounds_alike:
        return len(target) > 3
    return (len(typed) >= 7 and typed[0] == target[0]) if distance == 2 else typed[:4] == target[:4]


def _are_rivals(one: str, other: str) -> bool:
    one, other = one.removesuffix("s"), other.removesuffix("s")
    return not _without_affixes(one).isdisjoint(_without_affixes(other)) and one != other


@lru_cache(maxsize=20_000)
def _without_affixes(word: str) -> frozenset[tuple[tuple[str, ...], str]]:
    """What is left of a word without each rival affix that it has, with that affix's group."""
    starts = [
        (group, word[len(a) :])
        for group in _RIVAL_PREFIXES
        if word.startswith(group)
        for a in group
        if word.startswith(a)
    ]
    ends = [
        (group, word[: -len(a)])
        for group in _RIVAL_SUFFIXES
        if word.endswith(group)
        for a in group
        if word.endswith(a)
    ]
    return frozenset(starts + ends)


@lru_cache(maxsize=20_000)
def _phonetic_key(word: str) -> str:
    """The consonants as they sound, since it is mostly vowels and double letters that children get wrong."""
    word = _SOFT.sub("s", word.replace("ph", "f").replace("tion", "sion")).replace("ck", "k")
    return "*" * (word[0] in "aeiou") + _DOUBLED.sub("", word.translate(_HARD)).translate(_SILENT)


def _has_nearer_word(word: str) -> bool:
    """Whether one keystroke gives an English word from outside the item, which was more likely meant."""
    sides = [(word[:cut], word[cut + skip :]) for cut in range(1, len(word) + 1) for skip in (0, 1)]
    nearby = [start + letter + end for start, end in sides for letter in ("", *ascii_lowercase)]
    return not frequencies().keys().isdisjoint(nearby)
