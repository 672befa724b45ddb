"""The students' own words that might stand for a head word, beyond those that WordNet vouches for.

None counts until a person accepts it. A word is offered if it is close to the head by the encoder or WordNet,
has similar contexts (distributional similarity), and seldom shares a sentence with it.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from scoring.arrays import Floats
from scoring.patterns.classes import phrase_forms
from scoring.patterns.relatedness import COMMON_SENSES, Level, are_rival_changes, meaning, relate
from scoring.patterns.scheme import Alternative, Reason, Tag, WordClass
from scoring.patterns.scored_corpus import ScoredCorpus
from scoring.pretrained.encoder import Encoder
from scoring.text.forms import is_exact
from scoring.text.lexicon import frequencies, inflections, is_word, lemma, parts_of_speech
from scoring.text.stopwords import LIGHT_WORDS, NEGATORS, STOP_WORDS
from scoring.text.tokens import tokenize
from scoring.text.wordnet import antonyms, senses, synonyms

PARTICLES = frozenset({"up", "down", "out", "off", "away", "in", "together", "apart"})
_NOT_CONTENT = STOP_WORDS | NEGATORS | LIGHT_WORDS
_CANDIDATE_WORDS, _CANDIDATE_PHRASES, _SHORTLIST, _NEAREST_SPELLINGS = 600, 60, 25, 12
_RESPONSES_FOR_PHRASES = 5_000
# From this many responses on, a candidate must occur in `_MIN_USES` of them.
_FEW_RESPONSES, _MIN_USES = 200, 3
_USES_OF_A_TERM = 20
_FEWEST_TO_CENTRE = 20
# A misspelling has one slip for this many letters, up to a limit. A short word has many innocent neighbours.
_LETTERS_PER_SLIP, _MAX_SLIPS, _SHORT_WORD = 4, 3, 4
_MISSPELLING_SIMILARITY, _SLIP_COST = 2.0, 0.1
_SHARED_STEM = 5  # letters
_MIN_SHARE_OF_SENSES = 0.4
# Where few responses use the head, its contexts say little, so the encoder's cosine must say more.
_DOUBT_USES, _DOUBT_OF_MEANING, _BENEFIT_OF_CONTEXT = 10, 0.2, 0.25
# What a WordNet level and a shared part of speech add to a cosine, and the least spelling match that adds.
_LEVEL_WEIGHT, _SAME_TAG_WEIGHT, _MIN_SPELLING_SIMILARITY = 1 / 8, 0.2, 0.6
_MAX_COOCCURRENCE = 0.3
# The encoder takes opposites for near synonyms, and WordNet links few of those that compare.
_MORE = frozenset(
    "more most large big high great long far fast many much good strong increase warm hot".split()
)
_LESS = frozenset("less least small little tiny low short few slow bad weak decrease cool cold".split())
# Rarer nouns than this are terms, and two terms that have the same contexts are two different answers.
_EVERYDAY_FREQUENCY = 8_000_000
_OTHER_THINGS = ("broader", "part", "whole", "sibling")


class _Thresholds(NamedTuple):
    """The least cosine similarities: of the encoder's vectors, of the context vectors, and of their sum."""

    meaning: float
    context: float
    both: float
    context_without_encoder: float


_SAME_STEM = _Thresholds(0.6, 0.1, 0, 0.1)
_RELATED = _Thresholds(0.2, 0.12, 0.48, 0.25)
_UNRELATED = _Thresholds(0.35, 0.18, 0.65, 0.45)
_MIN_CONTEXT_OF_REAL_WORD_SLIP = 0.2


class StudentWords:
    def __init__(self, sample: ScoredCorpus, prompt: str, encoder: Encoder | None) -> None:
        self._given = {lemma(token.text) for token in tokenize(prompt)}
        self._sample = sample
        self._encoder = encoder
        self._similar = cache(self._search)

    def similar_to(self, word_class: WordClass, tag: Tag) -> list[tuple[float, Alternative]]:
        """Misspellings and stand-ins for a head, each with its similarity, the most similar first."""
        # "How long" asks for a time, and is nothing like "how big".
        is_measure = any(each.reason == "wording" for each in word_class.alternatives)
        return self._similar(replace(word_class, alternatives=()), tag, is_measure)

    def _search(self, word_class: WordClass, tag: Tag, is_measure: bool) -> list[tuple[float, Alternative]]:
        if is_exact(word_class.head) or word_class.head in _NOT_CONTENT:
            return []
        stand_ins = self._stand_ins(word_class, tag) if self._candidates and not is_measure else []
        return sorted([*self._misspellings(word_class), *stand_ins], key=lambda pair: -pair[0])

    def similarities(self, head: str, words: Sequence[str], tag: Tag | None) -> list[float]:
        """How well each word or phrase could stand for the head, for choosing among a few."""
        cosine = self._vectors(words) @ self._vectors([head])[0]
        return [
            float(cosine[at])
            + relate(meaning(head, tag), meaning(word, tag))[0] * _LEVEL_WEIGHT
            + _SAME_TAG_WEIGHT * (tag in parts_of_speech(word.split()[0]))
            + OSA.normalized_similarity(head, word, score_cutoff=_MIN_SPELLING_SIMILARITY)
            for at, word in enumerate(words)
        ]

    def _misspellings(self, word_class: WordClass) -> list[tuple[float, Alternative]]:
        """Slips that spelling repair left alone, because they are far off, frequent or real words."""
        head, found = word_class.head, []
        reach = min(len(head) // _LETTERS_PER_SLIP, _MAX_SLIPS)
        context = self._sample.context_vector(word_class.forms)
        for word, slips, _ in process.extract(
            head, self._words, scorer=OSA.distance, score_cutoff=reach, limit=_NEAREST_SPELLINGS
        ):
            if (
                word in word_class.forms
                or word[0] != head[0]
                or (len(head) <= _SHORT_WORD and self._sample.uses[word] < _MIN_USES)
            ):
                continue
            if is_word(word) or parts_of_speech(word):
                swapped = sorted(word) == sorted(head)
                rare = frequencies().get(word, 0) < _EVERYDAY_FREQUENCY and lemma(word) == word
                likely = swapped or (len(head) > _SHORT_WORD and rare)
                if (
                    slips > 1
                    or not likely
                    or self._sample.context_vector([word]) @ context < _MIN_CONTEXT_OF_REAL_WORD_SLIP
                ):
                    continue
            elif process.extractOne(word, self._known, scorer=OSA.distance, score_cutoff=slips - 1):
                continue
            similarity = _MISSPELLING_SIMILARITY - slips * _SLIP_COST
            found.append((similarity, Alternative(text=word, forms=(word,), reason="misspelling")))
        return found

    def _stand_ins(self, word_class: WordClass, tag: Tag) -> list[tuple[float, Alternative]]:
        head, sample = word_class.head, self._sample
        cosine = self._candidate_vectors @ self._vectors([head])[0]
        context = self._candidate_contexts @ sample.context_vector(word_class.forms)
        doubt = _DOUBT_USES / (_DOUBT_USES + sum(sample.uses[form] for form in word_class.forms))
        found = []
        for at in np.argsort(-(cosine + context))[:_SHORTLIST]:
            word = self._candidates[at]
            if word in word_class.forms or head in word.split() or _are_opposed(head, word, tag):
                continue
            reason = self._reason(
                head,
                word,
                tag,
                cosine[at] - _DOUBT_OF_MEANING * doubt,
                context[at] + _BENEFIT_OF_CONTEXT * doubt,
            )
            if reason and self._cooccurrence(word, word_class.forms) <= _MAX_COOCCURRENCE:
                pos = (_main_tag(word) if reason == "wording" else tag) or tag
                text = word if " " in word or word.endswith("est") else lemma(word, pos)
                alternative = Alternative(text=text, forms=phrase_forms(text, pos), reason=reason)
                found.append((float(cosine[at] + context[at]), alternative))
        return found

    def _reason(self, head: str, word: str, tag: Tag, cosine: float, context: float) -> Reason | None:
        def reaches(least: _Thresholds) -> bool:
            if not self._encoder:
                return context >= least.context_without_encoder
            return cosine >= least.meaning and context >= least.context and cosine + context >= least.both

        same_stem = Prefix.similarity(head, word) >= max(_SHARED_STEM, len(head) // 2)
        if same_stem and (cosine >= _SAME_STEM.meaning or not self._encoder):
            another_thing = _main_tag(head) == _main_tag(word) == "noun" and not word.startswith(head)
            return "wording" if reaches(_SAME_STEM) and not another_thing else None
        if not _is_mainly(word, tag):
            return None
        level, reason = relate(meaning(head, tag, COMMON_SENSES), meaning(word, tag, COMMON_SENSES))
        # A student can repeat the prompt's words without knowing anything.
        if level < Level.SYNONYM and lemma(word) in self._given:
            return None
        # A broader noun, or one of the same kind, is a vaguer answer or a different one.
        if tag == "noun" and (reason in _OTHER_THINGS or (level < Level.SYNONYM and _is_person(word))):
            return None
        if level >= Level.BROADER_OR_NARROWER:
            return reason if reaches(_RELATED) else None
        if (
            tag == "noun"
            and max(frequencies().get(each, 0) for each in (head, lemma(word, tag))) < _EVERYDAY_FREQUENCY
        ):
            return None
        return "context" if reaches(_UNRELATED) and (self._encoder or level > Level.DISTINCT) else None

    def _cooccurrence(self, word: str, forms: Collection[str]) -> float:
        """The share of a word's sentences that also hold one of the head's forms."""
        corpus = self._sample.corpus
        own, heads = (
            corpus.sentences_with(corpus.positions(frozenset(words))) for words in (word.split()[:1], forms)
        )
        return (own & heads).bit_count() / max(own.bit_count(), 1)

    @cached_property
    def _words(self) -> list[str]:
        common_first = (word for word, _ in self._sample.uses.most_common())
        plain = (word for word in common_first if word.isalpha() and not is_exact(word))
        return [
            word
            for word in plain
            if _NOT_CONTENT.isdisjoint((word, lemma(word, "verb"), word.removesuffix("s")))
        ]

    @cached_property
    def _known(self) -> list[str]:
        return [word for word in self._words if is_word(word) or self._sample.uses[word] >= _USES_OF_A_TERM]

    @cached_property
    def _candidates(self) -> list[str]:
        """The commonest content words, and phrases that the dictionary lists, such as "soak up"."""
        sample = self._sample
        fewest = 1 if len(sample.corpus) < _FEW_RESPONSES else _MIN_USES
        words = [
            word for word in self._words[:_CANDIDATE_WORDS] if sample.uses[word] >= fewest and len(word) > 2
        ]
        content = set(words)
        pairs = Counter(
            pair
            for text in sample.corpus.texts[:_RESPONSES_FOR_PHRASES]
            for pair in pairwise(text.words)
            if pair[0] in content and pair[1] in PARTICLES
        )
        phrases = (
            f"{lemma(verb, 'verb')} {particle}" for (verb, particle), n in pairs.most_common() if n >= fewest
        )
        return (
            words
            + [phrase for phrase in dict.fromkeys(phrases) if senses(phrase, "verb")][:_CANDIDATE_PHRASES]
        )

    @cached_property
    def _candidate_contexts(self) -> Floats:
        forms = (sorted(inflections(word.split()[0])) if " " in word else [word] for word in self._candidates)
        return np.array([self._sample.context_vector(each) for each in forms])

    @cached_property
    def _candidate_vectors(self) -> Floats:
        return self._vectors(self._candidates)

    @cached_property
    def _centre(self) -> Floats | float:
        """The mean vector, without which any two words look alike (Mu and Viswanath, 2018)."""
        if not self._encoder or len(self._candidates) < _FEWEST_TO_CENTRE:
            return 0.0
        centre: Floats = self._encoder.vectors(self._candidates, remember=True).mean(axis=0)
        return centre

    def _vectors(self, words: Sequence[str]) -> Floats:
        if not self._encoder or not words:
            return np.zeros((len(words), 1))
        vectors = self._encoder.vectors(words, remember=True) - self._centre
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit


def _sense_counts(word: str) -> dict[Tag, int]:
    return {pos: len(senses(lemma(word, pos), pos)) for pos in parts_of_speech(word)}


def _main_tag(word: str) -> Tag | None:
    counts = _sense_counts(word)
    return max(counts, key=counts.__getitem__, default=None)


def _is_mainly(word: str, tag: Tag) -> bool:
    """WordNet also lists "large" as a noun and "color" as an adjective."""
    counts: dict[Tag, int] = {"verb": 1} if " " in word else _sense_counts(word)
    return tag in counts and counts[tag] >= _MIN_SHARE_OF_SENSES * max(counts.values())


def _is_person(word: str) -> bool:
    return any(sense.topic == "noun.person" for sense in senses(lemma(word, "noun"), "noun")[:1])


def _are_opposed(head: str, word: str, tag: Tag) -> bool:
    one, other = ({each, lemma(each, tag), lemma(each, "adjective")} for each in (head, word))
    if (one & _MORE and other & _LESS) or (one & _LESS and other & _MORE) or are_rival_changes(head, word):
        return True
    opposites = antonyms(head, tag)
    return not other.isdisjoint(opposites.union(*(synonyms(each, tag) for each in opposites)))
