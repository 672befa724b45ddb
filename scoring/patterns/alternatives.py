"""Suggesting a head word's alternatives (Ramachandran, Cheng and Foltz, 2015, steps 2 to 5).

A suggestion counts in patterns before anyone has seen it, so the weaker the relation in WordNet, the more
it needs the support of the students' own usage.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import pairwise

from msgspec.structs import replace

from scoring.items import Item
from scoring.patterns.classes import phrase_forms, plain_class
from scoring.patterns.graphs import is_name
from scoring.patterns.relatedness import Level, Meaning, are_rival_changes, gloss_words, meaning, relate
from scoring.patterns.scheme import Alternative, Idea, Reason, Tag, WordClass
from scoring.patterns.scored_corpus import ScoredCorpus
from scoring.text.forms import is_exact
from scoring.text.lexicon import frequencies, lemma, lemmas
from scoring.text.stopwords import LIGHT_WORDS, NEGATORS, STOP_WORDS
from scoring.text.tokens import tokenize
from scoring.text.wordnet import Sense, sense_share, senses

MAX_SUGGESTIONS = 6
_FREQUENT_WORDS = 400
_UNUSED_SYNONYMS = 3
_MIN_SYNONYM_FREQUENCY = 700_000  # in the word list's counts
_ENOUGH_USES, _ESTABLISHED = 3, 8  # responses
# A head's senses are weighed by frequency and by their gloss's overlap with the item's commonest words.
_TOPIC_WORDS, _SENSES_WEIGHED, _SENSES_KEPT = 100, 12, 3
_FREQUENCY_POWER, _OVERLAP_POWER = 0.6, 1.5
_MAX_ODDS_AGAINST_SENSE = 3
# The least share of a candidate's uses that its commonest senses in this part of speech must have.
_MIN_SENSE_SHARE = 0.2
# The probability of the same sense at which a synonym needs no support from the responses.
_SURE_SYNONYM = 0.35
# The cosine similarity of context vectors that a relation of each level needs.
_MIN_CONTEXT_COSINE = {
    Level.SYNONYM: 0.12,
    Level.BROADER_OR_NARROWER: 0.2,
    Level.PART_OR_WHOLE: 0.5,
    Level.COMMON_PARENT: 0.4,
    Level.OVERLAP: 0.6,
}
# Two of a kind among these are different answers: sodium and bismuth, nucleus and ribosome.
_CONCRETE = frozenset(
    f"noun.{topic}"
    for topic in "substance body animal plant food location person time object process phenomenon".split()
)
_NO_MEANING = STOP_WORDS | NEGATORS | LIGHT_WORDS

# WordNet has no prepositions, and does not know that "how much" asks for an amount.
_DIRECTIONS = {
    "into": ("inside", "enter", "in to", "to"),
    "out": ("outside", "leave", "exit"),
    "to": ("into", "toward", "towards"),
    "toward": ("towards", "to"),
    "towards": ("toward", "to"),
    "from": ("out of", "leave", "exit"),
    "onto": ("on", "on to"),
}
_MEASURES = {
    "much": ("amount", "quantity", "volume"),
    "many": ("number", "amount", "much"),
    "long": ("time", "duration", "length"),
    "far": ("distance",),
    "fast": ("speed", "rate"),
    "big": ("size",),
    "hot": ("temperature",),
    "heavy": ("weight", "mass"),
    "often": ("frequency",),
}


def direction_classes() -> list[WordClass]:
    return [
        WordClass(head=head, forms=(head,), alternatives=tuple(_listed(others, "direction", "verb")))
        for head, others in _DIRECTIONS.items()
    ]


def _listed(words: Iterable[str], reason: Reason, tag: Tag) -> list[Alternative]:
    return [Alternative(text=word, forms=phrase_forms(word, tag), reason=reason) for word in words]


class ClassSuggester:
    """Called with a head word and its part of speech, it gives the word class."""

    def __init__(self, item: Item, ideas: Iterable[Idea], sample: ScoredCorpus) -> None:
        self._sample = sample
        text = f"{item.prompt}\n{item.stimulus}"
        tokens = tokenize(text)
        self._given = Counter(token.text for token in tokens)
        named = Counter(token.text for at, token in enumerate(tokens) if is_name(text, tokens, at))
        plain = {token.text for token in tokens if text[token.start].islower()}
        self._names = named.keys() - plain
        self._measured: set[str] = set()
        self._rubric: set[str] = set()
        incidental: set[str] = set()
        for idea in ideas:
            for word in idea.words:
                (self._rubric if word.required or word.function else incidental).add(word.head)
            self._measured.update(b.head for a, b in pairwise(idea.words) if a.text == "how")
        self._rubric.update(word for head in self._measured for word in _MEASURES.get(head, ()))
        self._incidental = incidental - self._rubric
        """The words that merely stand around the key ones in a student's clause."""
        self._topic = self._rubric | {lemma(word) for word in (*self._given, *self._frequent[:_TOPIC_WORDS])}
        self._made = cache(self._word_class)
        self._lemmas = cache(self._frequent_lemmas)

    def __call__(self, head: str, tag: Tag | None) -> WordClass:
        return self._made(head, tag)

    def _word_class(self, head: str, tag: Tag | None) -> WordClass:
        plain = plain_class(head, tag)
        return replace(plain, alternatives=self._alternatives(plain, tag))

    @cached_property
    def _frequent(self) -> list[str]:
        """Step 2: the commonest content words of the top-scoring responses, the prompt and the passage."""
        sample = self._sample
        counts = (sample.top_uses if sample.top.any() else sample.uses) + self._given
        words = (
            word for word in counts if word.isalpha() and word not in STOP_WORDS and word not in NEGATORS
        )
        return sorted(words, key=lambda word: (-counts[word], word))[:_FREQUENT_WORDS]

    def _alternatives(self, plain: WordClass, tag: Tag | None) -> tuple[Alternative, ...]:
        head = plain.head
        if head in _MEASURES and head in self._measured:
            found = _listed(_MEASURES[head], "wording", "noun")
        elif (
            tag is None
            or is_exact(head)
            or head in _NO_MEANING
            or head in self._names
            or head in self._incidental
        ):
            found = []
        else:
            chosen = self._senses(head, tag)
            found = self._from_usage(plain, tag, chosen)
            # A word that many use, with none turning to a synonym, is a term: "child" in a tree is no "kid".
            if self._uses(plain) < _ESTABLISHED and self._given.keys().isdisjoint(plain.forms):
                found += self._unused_synonyms(head, tag, chosen)
        taken, kept = set(plain.forms), []
        for alternative in found:
            if alternative.text not in taken:
                own = tuple(form for form in alternative.forms if form not in taken)
                uses = max(self._sample.top_uses[form] for form in own)
                kept.append(replace(alternative, forms=own, top_uses=uses and self._top_uses(own)))
                taken.update(own)
        return tuple(kept[:MAX_SUGGESTIONS])

    def _uses(self, plain: WordClass) -> int:
        return sum(self._sample.uses[form] for form in plain.forms)

    def _top_uses(self, words: Iterable[str]) -> int:
        corpus = self._sample.corpus
        return int(corpus.rows(corpus.positions(frozenset(words)))[self._sample.top].sum())

    def _senses(self, head: str, tag: Tag) -> dict[Sense, float]:
        """The likely senses and their probabilities, by frequency and gloss overlap (after Lesk, 1986)."""
        fits = {
            each: sense_share(head, each) ** _FREQUENCY_POWER
            * (1 + len(gloss_words(each) & self._topic - {head})) ** _OVERLAP_POWER
            for each in senses(head, tag)[:_SENSES_WEIGHED]
        }
        best = sorted(fits, key=fits.__getitem__, reverse=True)[:_SENSES_KEPT]
        least = max(fits.values(), default=0) / _MAX_ODDS_AGAINST_SENSE
        return {each: fits[each] / sum(fits.values()) for each in best if fits[each] >= least}

    def _from_usage(self, plain: WordClass, tag: Tag, chosen: dict[Sense, float]) -> list[Alternative]:
        """Step 3: the frequent words that are related to the head, closest first."""
        head = Meaning.of(plain.head, tag, list(chosen))
        concrete = any(each.topic in _CONCRETE for each in chosen)
        found = []
        for word, seen in self._lemmas(tag).items():
            level, reason = relate(head, meaning(word, tag, _SENSES_KEPT))
            if (
                not reason
                or self._is_rival(word, tag, level, concrete)
                or are_rival_changes(plain.head, word)
            ):
                continue
            usual = (
                sum(sense_share(word, each) for each in senses(word, tag)[:_SENSES_KEPT]) >= _MIN_SENSE_SHARE
            )
            if _same_sense_probability(word, chosen) >= _SURE_SYNONYM or (
                usual and self._is_supported(plain, seen, level)
            ):
                found.append((level, Alternative(text=word, forms=phrase_forms(word, tag), reason=reason)))
        return [alternative for _, alternative in sorted(found, key=lambda pair: -pair[0])]

    def _frequent_lemmas(self, tag: Tag) -> dict[str, list[str]]:
        found = defaultdict(list)
        for word in self._frequent:
            if (bases := lemmas(word, tag)) and not is_exact(word) and bases[0] not in _NO_MEANING:
                found[bases[0]].append(word)
        return found

    def _is_rival(self, word: str, tag: Tag, level: Level, concrete: bool) -> bool:
        """A rubric that uses two related nouns or adjectives means two things by them."""
        if level == Level.SYNONYM:
            return word in self._rubric and tag != "verb"
        if word in self._rubric or word in self._given:
            return tag != "verb" or level < Level.BROADER_OR_NARROWER
        return level < Level.BROADER_OR_NARROWER and (concrete or tag == "adjective")

    def _is_supported(self, plain: WordClass, seen: list[str], level: Level) -> bool:
        """Whether students use it where others use the head, and score no worse than the rest for it."""
        sample, corpus = self._sample, self._sample.corpus
        if self._uses(plain) < _ENOUGH_USES:
            return level >= Level.BROADER_OR_NARROWER and self._top_uses(seen) >= _ENOUGH_USES
        if sample.context_vector(plain.forms) @ sample.context_vector(seen) < _MIN_CONTEXT_COSINE[level]:
            return False
        using, with_head = (corpus.rows(corpus.positions(frozenset(words))) for words in (seen, plain.forms))
        instead, neither = using & ~with_head & sample.scored, ~using & ~with_head & sample.scored
        if not instead.any() or not neither.any():
            return level >= Level.BROADER_OR_NARROWER
        enough = level >= Level.BROADER_OR_NARROWER or (instead & sample.top).sum() > 1
        return bool(enough and sample.scores[instead].mean() >= sample.scores[neither].mean())

    def _unused_synonyms(self, head: str, tag: Tag, chosen: dict[Sense, float]) -> list[Alternative]:
        """Step 5 of Algorithm 2, kept to everyday words that mainly mean what the head means here."""
        found = [
            word
            for word in dict.fromkeys(word for each in chosen for word in each.words)
            if all(frequencies().get(part, 0) >= _MIN_SYNONYM_FREQUENCY for part in word.split())
            and len(word) > 2
            and head not in word.split()
            and word not in _NO_MEANING
            and not is_exact(word)
            and not self._is_rival(word, tag, Level.SYNONYM, False)
            and _same_sense_probability(word, chosen) >= _SURE_SYNONYM
        ]
        return _listed(found[:_UNUSED_SYNONYMS], "synonym", tag)


def _same_sense_probability(word: str, chosen: dict[Sense, float]) -> float:
    """The chance that a word, as commonly used, means what the head means here."""
    return sum(chance * sense_share(word, each) for each, chance in chosen.items() if word in each.words)
