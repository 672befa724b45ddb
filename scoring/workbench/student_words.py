"""The students' own words that might stand for a head word, beyond those that WordNet vouches for.

None of these counts until a person accepts it, so the bar is that it be worth her glance: it means much the
same to the encoder or to WordNet, keeps the same company, and is used in place of the head, not beside it.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from scoring.patterns.classes import phrase_forms
from scoring.patterns.relatedness import Level, are_rival_changes, meaning, relate
from scoring.patterns.sample import Sample
from scoring.patterns.scheme import Alternative, Reason, Tag, WordClass
from scoring.pretrained.encoder import Encoder
from scoring.text.forms import is_exact
from scoring.text.lexicon import frequencies, inflections, is_word, lemma, parts_of_speech
from scoring.text.stopwords import LIGHT_WORDS, NEGATORS, STOP_WORDS
from scoring.text.tokens import tokenize
from scoring.text.wordnet import antonyms, senses, synonyms
from scoring.workbench.estimate import Floats

PARTICLES = frozenset({"up", "down", "out", "off", "away", "in", "together", "apart"})
_NOT_CONTENT = STOP_WORDS | NEGATORS | LIGHT_WORDS
_POOL, _PHRASES, _WEIGHED = 600, 60, 25
_FEW_RESPONSES = 200
# The share of a word's sentences that may hold the head too.
_BESIDE = 0.3
# The encoder takes opposites for near synonyms, and WordNet links few of those that compare.
_MORE = frozenset(
    "more most large big high great long far fast many much good strong increase warm hot".split()
)
_LESS = frozenset("less least small little tiny low short few slow bad weak decrease cool cold".split())
# Rarer nouns than this are terms, and two terms that keep the same company are two different answers.
_EVERYDAY = 8_000_000
_OTHER_THINGS = ("broader", "part", "whole", "sibling")


class StudentWords:
    def __init__(self, sample: Sample, prompt: str, encoder: Encoder | None) -> None:
        self._given = {lemma(token.text) for token in tokenize(prompt)}
        self._sample = sample
        self._encoder = encoder
        self._found: dict[tuple[str, Tag], list[tuple[float, Alternative]]] = {}

    def like(self, word_class: WordClass, tag: Tag) -> list[tuple[float, Alternative]]:
        """Misspellings and stand-ins for a head, each with its likeness, the likest first."""
        key = word_class.head, tag
        if key not in self._found:
            content = not is_exact(word_class.head) and word_class.head not in _NOT_CONTENT
            found = [*self._misspellings(word_class), *self._stand_ins(word_class, tag)] if content else []
            self._found[key] = sorted(found, key=lambda pair: -pair[0])
        return self._found[key]

    def similarities(self, head: str, words: Sequence[str], tag: Tag | None) -> list[float]:
        """How well each word or phrase could stand for the head, for choosing among a few."""
        meant = self._vectors(words) @ self._vectors([head])[0]
        return [
            float(meant[at])
            + relate(meaning(head, tag), meaning(word, tag))[0] / 8
            + 0.2 * (tag in parts_of_speech(word.split()[0]))
            + OSA.normalized_similarity(head, word, score_cutoff=0.6)
            for at, word in enumerate(words)
        ]

    def _misspellings(self, word_class: WordClass) -> list[tuple[float, Alternative]]:
        """Slips that spelling repair left alone, because they are far off, frequent or real words."""
        head, found = word_class.head, []
        reach = min(len(head) // 4, 3)
        company = self._sample.company(word_class.forms)
        for word, slips, _ in process.extract(
            head, self._words, scorer=OSA.distance, score_cutoff=reach, limit=12
        ):
            if (
                word in word_class.forms
                or word[0] != head[0]
                or (len(head) < 5 and self._sample.uses[word] < 3)
            ):
                continue
            if is_word(word) or parts_of_speech(word):
                swapped = sorted(word) == sorted(head)
                rare = frequencies().get(word, 0) < _EVERYDAY and lemma(word) == word
                likely = swapped or (len(head) > 4 and rare)
                if slips > 1 or not likely or self._sample.company([word]) @ company < 0.2:
                    continue
            elif process.extractOne(word, self._known, scorer=OSA.distance, score_cutoff=slips - 1):
                continue
            found.append((2.0 - slips / 10, Alternative(text=word, forms=(word,), reason="misspelling")))
        return found

    def _stand_ins(self, word_class: WordClass, tag: Tag) -> list[tuple[float, Alternative]]:
        head, sample = word_class.head, self._sample
        # "How long" asks for a time, and is nothing like "how big".
        if not self._pool or any(each.reason == "wording" for each in word_class.alternatives):
            return []
        meant = self._pool_vectors @ self._vectors([head])[0]
        company = self._pool_company @ sample.company(word_class.forms)
        # Where few responses use the head, its company says little, and the meaning must say more.
        doubt = 10 / (10 + sum(sample.uses[form] for form in word_class.forms))
        found = []
        for at in np.argsort(-(meant + company))[:_WEIGHED]:
            word = self._pool[at]
            if word in word_class.forms or head in word.split() or _are_opposed(head, word, tag):
                continue
            reason = self._reason(head, word, tag, meant[at] - 0.2 * doubt, company[at] + 0.25 * doubt)
            if reason and self._beside(word, word_class.forms) <= _BESIDE:
                pos = (_main_tag(word) if reason == "wording" else tag) or tag
                text = word if " " in word or word.endswith("est") else lemma(word, pos)
                alternative = Alternative(text=text, forms=phrase_forms(text, pos), reason=reason)
                found.append((float(meant[at] + company[at]), alternative))
        return found

    def _reason(self, head: str, word: str, tag: Tag, meant: float, company: float) -> Reason | None:
        if Prefix.similarity(head, word) >= max(5, len(head) // 2) and (meant >= 0.6 or not self._encoder):
            another_thing = _main_tag(head) == _main_tag(word) == "noun" and not word.startswith(head)
            return "wording" if company >= 0.1 and not another_thing else None
        if not _is_mainly(word, tag):
            return None
        level, reason = relate(meaning(head, tag, 4), meaning(word, tag, 4))
        # A student can repeat the prompt's words without knowing anything.
        if level < Level.SYNONYM and lemma(word) in self._given:
            return None
        # A broader noun, or one of the same kind, is a vaguer answer or a different one.
        if tag == "noun" and (reason in _OTHER_THINGS or (level < Level.SYNONYM and _is_person(word))):
            return None
        if level >= Level.BROADER_OR_NARROWER:
            enough = min(meant, company + 0.08) >= 0.2 and meant + company >= 0.48
            return reason if (enough if self._encoder else company >= 0.25) else None
        if tag == "noun" and max(frequencies().get(each, 0) for each in (head, lemma(word, tag))) < _EVERYDAY:
            return None
        if not self._encoder:
            return "context" if level > Level.DISTINCT and company >= 0.45 else None
        return "context" if meant >= 0.35 and company >= 0.18 and meant + company >= 0.65 else None

    def _beside(self, word: str, forms: Collection[str]) -> float:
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
        return [word for word in self._words if is_word(word) or self._sample.uses[word] >= 20]

    @cached_property
    def _pool(self) -> list[str]:
        """The commonest content words, and phrases that the dictionary lists, such as "soak up"."""
        sample = self._sample
        fewest = 1 if len(sample.corpus) < _FEW_RESPONSES else 3
        words = [word for word in self._words[:_POOL] if sample.uses[word] >= fewest and len(word) > 2]
        content = set(words)
        pairs = Counter(
            pair
            for text in sample.corpus.texts[:5_000]
            for pair in pairwise(text.words)
            if pair[0] in content and pair[1] in PARTICLES
        )
        phrases = (
            f"{lemma(verb, 'verb')} {particle}" for (verb, particle), n in pairs.most_common() if n >= fewest
        )
        return words + [phrase for phrase in dict.fromkeys(phrases) if senses(phrase, "verb")][:_PHRASES]

    @cached_property
    def _pool_company(self) -> Floats:
        forms = (sorted(inflections(word.split()[0])) if " " in word else [word] for word in self._pool)
        return np.array([self._sample.company(each) for each in forms])

    @cached_property
    def _pool_vectors(self) -> Floats:
        return self._vectors(self._pool)

    @cached_property
    def _centre(self) -> Floats | float:
        """Any two single words look alike to the encoder until what they all share is taken away."""
        if not self._encoder or len(self._pool) < 20:
            return 0.0
        centre: Floats = self._encoder.vectors(self._pool, remember=True).mean(axis=0)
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
    return tag in counts and counts[tag] >= 0.4 * max(counts.values())


def _is_person(word: str) -> bool:
    return any(sense.topic == "noun.person" for sense in senses(lemma(word, "noun"), "noun")[:1])


def _are_opposed(head: str, word: str, tag: Tag) -> bool:
    one, other = ({each, lemma(each, tag), lemma(each, "adjective")} for each in (head, word))
    if (one & _MORE and other & _LESS) or (one & _LESS and other & _MORE) or are_rival_changes(head, word):
        return True
    opposites = antonyms(head, tag)
    return not other.isdisjoint(opposites.union(*(synonyms(each, tag) for each in opposites)))
