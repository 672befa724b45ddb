"""Every alternative of the key ideas' words, with the evidence for it, ranked by how much it would help."""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import Literal

import numpy as np
from msgspec import Struct

from scoring.arrays import Booleans
from scoring.patterns.classes import phrase_forms
from scoring.patterns.deriving import content_steps
from scoring.patterns.matching import Matcher
from scoring.patterns.scheme import Alternative, Idea, Step, Tag, WordClass
from scoring.patterns.scored_corpus import ScoredCorpus
from scoring.text.forms import is_exact
from scoring.text.lexicon import lemma
from scoring.text.normal import NEGATED
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.workbench.levels import Hits
from scoring.workbench.student_words import PARTICLES, StudentWords
from scoring.workbench.version import Excerpt, Responses, Version, word_pattern

_MAX_OFFERED_FOR_A_WORD = 3  # beside those that come from marks
# A response counts this much where the alternative adds a word to an idea but does not decide it.
_WEIGHT_IF_NOT_DECIDING = 0.3
# To accept an alternative that counts already only confirms it.
_WEIGHT_OF_CONFIRMING = 0.2
_SHRINKAGE = 5.0  # responses
_MIN_Z_TO_ADVISE = 1.5
_USEFULNESS_OF_A_MARK = 1e6
# An offer that decides no idea must be in one response in so many.
_ONE_IN, _ONE_IN_FOR_CONTEXT = 30, 10

Advice = Literal["", "accept", "reject", "mends", "breaks"]
"""What the human scores suggest, or what a mark shows: it mends a test case, or it breaks one."""

_PLAUSIBLE_STAND_IN = 0.7  # on the scale of `StudentWords.similarities`


class Suggestion(Struct, frozen=True, kw_only=True):
    head: str
    alternative: Alternative
    status: Literal["offered", "suggested", "accepted", "rejected"]
    """An offered alternative is not part of the scheme, so it does not count until it is accepted."""
    uses: Hits
    top_uses: int
    decides: int
    """The responses in which it makes the difference to finding an idea."""
    usefulness: float
    advice: Advice

    @property
    def text(self) -> str:
        return self.alternative.text

    @property
    def undecided(self) -> bool:
        return self.status in ("offered", "suggested")


class WordUsage:
    """Where words occur as the students wrote them, before any is read as its head word."""

    def __init__(self, sample: ScoredCorpus, responses: Responses) -> None:
        self.sample = sample
        self._responses = responses
        self.rows = lru_cache(maxsize=4_096)(self._rows)

    def _rows(self, alternative: Alternative) -> Booleans:
        return self._matcher(alternative).step_rows(Step(alternative.text))

    def examples(self, alternative: Alternative, count: int) -> list[Excerpt]:
        """Spread evenly from the highest score to the lowest."""
        rows = np.flatnonzero(self.rows(alternative))
        rows = rows[np.argsort(-self._responses.scores[rows], kind="stable")]
        chosen = rows[np.linspace(0, len(rows) - 1, min(count, len(rows))).astype(int)].tolist()
        matcher, pattern = self._matcher(alternative), word_pattern(alternative.text)
        return [self._responses.example(row, matcher.spans(row, pattern)).shortened() for row in chosen]

    def _matcher(self, alternative: Alternative) -> Matcher:
        return Matcher(self.sample.corpus, [WordClass(head=alternative.text, forms=alternative.forms)])


class Suggestions:
    def __init__(self, version: Version, usage: WordUsage, words: StudentWords) -> None:
        self._version = version
        self._usage = usage
        self._words = words
        self.tags: dict[str, Tag] = {}
        """The ideas' head words."""
        self._ideas: dict[str, dict[str, Idea]] = {}
        for idea in version.scheme.ideas:
            for vertex in (vertex for graph in idea.graphs for vertex in graph.vertices):
                for word in vertex.words:
                    if word.head in version.classes and (word.required or not word.function):
                        self.tags.setdefault(word.head, vertex.tag)
                        self._ideas.setdefault(word.head, {})[idea.id] = idea
        self.of = cache(self._of)

    def ideas_with(self, head: str) -> list[Idea]:
        return list(self._ideas.get(head, {}).values())

    @cached_property
    def queue(self) -> list[Suggestion]:
        """The undecided ones: those that marks point at, those that decide an idea, and then the rest."""

        def rank(each: Suggestion) -> tuple[bool, bool, bool, float]:
            is_marked = each.advice in ("mends", "breaks")
            return not is_marked, not each.decides, not self._requiring(each.head), -each.usefulness

        undecided = (each for head in self.tags for each in self.of(head) if each.undecided)
        return sorted(undecided, key=rank)

    def find(self, head: str, text: str) -> Suggestion:
        """The evidence for any word or phrase, suggested or not."""
        typed = Alternative(text=text, forms=phrase_forms(text), reason="typed")
        return next((each for each in self.of(head) if each.text == text), None) or self._weigh(
            head, typed, True
        )

    def best_head(self, phrase: str, idea: Idea | None) -> str:
        """The word that a phrase most likely stands for."""
        heads = [head for head in self.tags if not is_exact(head) and head != phrase]
        own = [head for head in heads if idea in self.ideas_with(head)] or heads
        return max(
            own, key=lambda head: self._words.similarities(head, [phrase], self.tags[head])[0], default=""
        )

    def _of(self, head: str) -> list[Suggestion]:
        """Accepted first, then the undecided by how much they would help, then the rejected."""
        word_class = self._version.classes[head]
        # A suggestion that was accepted for another word is read as that word, so there is nothing to decide.
        elsewhere = self._version.reader.replacements
        own = (a for a in word_class.alternatives if a.status != "suggested" or a.text not in elsewhere)
        found = [self._weigh(head, each, False) for each in own]
        taken = {form for each in word_class.alternatives for form in each.forms}.union(word_class.forms)
        offers = []
        for alternative in (*self._marked.get(head, ()), *self._offers.get(head, ())):
            if alternative.text not in taken:
                taken.update(alternative.forms)
                offers.append(self._weigh(head, alternative, True))
        offers = sorted(filter(_is_worth_offering, offers), key=lambda each: -each.usefulness)
        found += offers[: _MAX_OFFERED_FOR_A_WORD + len(self._marked.get(head, ()))]
        return sorted(found, key=lambda s: (s.status != "accepted", s.status == "rejected", -s.usefulness))

    @cached_property
    def _offers(self) -> dict[str, list[Alternative]]:
        """A word is offered for one head only, and never if the scheme has a use for it already."""
        classes = [self._version.classes[head] for head in self.tags]
        used = {form for each in classes for form in each.forms}.union(self._version.reader.replacements)
        likely = sorted(
            (
                (*pair, each.head)
                for each in classes
                for pair in self._words.similar_to(each, self.tags[each.head])
            ),
            key=lambda each: -each[0],
        )
        offers: dict[str, list[Alternative]] = {}
        for _, alternative, head in likely:
            if alternative.text not in used:
                used.update(alternative.forms)
                uncovered = [each for each in offers.get(head, ()) if each.text not in alternative.forms]
                offers[head] = [*uncovered, alternative]
        return offers

    @cached_property
    def _marked(self) -> dict[str, list[Alternative]]:
        offers: dict[str, list[Alternative]] = {}
        for case in self._version.cases:
            if case.mark.expresses and not case.found:
                for head, text in self.stand_ins(self._version.ideas[case.mark.idea], case.mark.text):
                    alternative = Alternative(text=text, forms=phrase_forms(text), reason="marked")
                    offers.setdefault(head, []).append(alternative)
        return offers

    def stand_ins(self, idea: Idea, text: str, *, plausible: bool = False) -> Iterator[tuple[str, str]]:
        """Pairs each required word a text lacks with its likeliest spare word, or a `plausible` one."""
        reader = self._version.reader
        words = [word.removesuffix(NEGATED) for word in reader.normalise(text).words]
        steps = content_steps(idea.graph)
        known = {step: reader.literals.of(Step(step.head, others=step.others)) for step in steps}
        matched = frozenset().union(*known.values())
        spare = [
            f"{lemma(word, 'verb')} {following}" if following in PARTICLES - {"in"} else word
            for word, following in zip(words, [*words[1:], ""], strict=False)
            if word.isalpha()
            and not is_exact(word)
            and word not in matched | STOP_WORDS | NEGATORS | PARTICLES
        ]
        for step, required in steps.items():
            if required and spare and known[step].isdisjoint(words) and not is_exact(step.head):
                similarity = self._words.similarities(step.head, spare, self.tags.get(step.head))
                if not plausible or max(similarity) >= _PLAUSIBLE_STAND_IN:
                    yield step.head, spare.pop(similarity.index(max(similarity)))

    def _weigh(self, head: str, alternative: Alternative, offered: bool) -> Suggestion:
        """The advice comes from a z-score of the estimate's residuals where it is used for the head."""
        version = self._version
        rows = self._usage.rows(alternative)
        plain = Alternative(text=head, forms=version.classes[head].forms, reason="typed")
        counts = not offered and alternative.status != "rejected"
        instead = rows & ~(self._usage.rows(plain) if counts else version.readings.rows(Step(head)))
        decides, z = np.zeros(len(rows), bool), 0.0
        for idea in self._requiring(head):
            deciding = version.rows(idea) if counts else version.lacking_only(idea, head)
            decides |= (own := instead & deciding)
            # Counting it is right where the human scores give at least half of the idea's credit.
            credit = version.estimate.credit.get(idea.id, 0) * own[version.responses.scored].sum()
            z += credit / 2 if counts else -credit / 2
        weights = np.where(decides, 1.0, _WEIGHT_IF_NOT_DECIDING * instead)
        ideas = self.ideas_with(head)
        sign = -1 if ideas and all(idea.misconception for idea in ideas) else 1
        z += sign * float(weights @ version.estimate.residuals)
        z /= np.sqrt((weights @ weights + _SHRINKAGE) * version.estimate.variance)
        advice: Advice = "accept" if z > _MIN_Z_TO_ADVISE else "reject" if z < -_MIN_Z_TO_ADVISE else ""
        gain = z * abs(z) if offered else z**2 * (_WEIGHT_OF_CONFIRMING if z > 0 else 1)
        usefulness = float(gain + np.log1p(weights.sum()))
        if alternative.reason == "marked":
            advice, usefulness = "mends", _USEFULNESS_OF_A_MARK
        elif self._breaks(head, alternative):
            advice, usefulness = "breaks", _USEFULNESS_OF_A_MARK
        return Suggestion(
            head=head,
            alternative=alternative,
            status="offered" if offered else alternative.status,
            uses=version.responses.levels.hits(rows),
            top_uses=int(np.count_nonzero(rows & self._usage.sample.top)),
            decides=int(np.count_nonzero(decides)),
            usefulness=usefulness,
            advice=advice,
        )

    def _requiring(self, head: str) -> list[Idea]:
        return [
            idea
            for idea in self.ideas_with(head)
            if any(word.required and word.head == head for word in idea.words)
        ]

    def _breaks(self, head: str, alternative: Alternative) -> bool:
        """Whether it helps to find an idea in a text that was marked as not expressing it."""
        return any(
            self._version.reader.normalise(case.mark.text[span.start : span.end]).text in alternative.forms
            for case in self._version.cases
            if case.mark.idea in self._ideas.get(head, ()) and not case.passes
            for span in case.spans
        )


def _is_worth_offering(offer: Suggestion) -> bool:
    """It must do no harm, and must be the head itself misspelt or make a difference."""
    if offer.usefulness <= 0 or offer.advice == "reject":
        return False
    common = offer.uses.count > offer.uses.total / (
        _ONE_IN_FOR_CONTEXT if offer.alternative.reason == "context" else _ONE_IN
    )
    return offer.decides > 0 or offer.advice != "" or common or offer.alternative.reason == "misspelling"
