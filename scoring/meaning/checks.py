"""The judge's third rung: a response that has an idea's words is checked for what turns them around."""

import threading
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import Literal, get_args

from cachetools import LRUCache, cached
from msgspec import Struct

from scoring.meaning import hedges
from scoring.meaning.alignment import Alignment, Content
from scoring.meaning.conflicts import Conflict, find_conflicts
from scoring.meaning.kinship import root
from scoring.meaning.passage import Passage
from scoring.patterns.marking import ideas_needed
from scoring.patterns.reading import Reader
from scoring.patterns.scheme import Idea
from scoring.text.normal import NormalText
from scoring.text.stopwords import AUXILIARIES, LIGHT_WORDS, NEGATORS, STOP_WORDS
from scoring.text.tokens import Span

Fault = Literal["hedge", "guess", "word list", "swap", "cause", "prefix", "opposite", "negation", "rival"]
FAULTS: tuple[Fault, ...] = get_args(Fault)
MAX_WORDS = 25
"""The checks align two whole texts, so they misread a response that says much else."""

REASONS: dict[Fault, str] = {
    "hedge": "It offers more than one answer.",
    "guess": "It offers more than one answer.",
    "word list": "It lists words without saying how they are related.",
    "swap": "It has things the wrong way round.",
    "cause": "It has cause and effect the wrong way round.",
    "prefix": "A “non-” is added or missing, which turns it around.",
    "opposite": "It says the opposite.",
    "negation": "A “not” is added or missing, which turns it around.",
    "rival": "It names something else.",
}
_CONTRASTS = frozenset({"and", "or", "than"})
_SHORT_ANSWER_WORDS = 3  # an idea with no more content words than this, beyond the question's, is one answer
# A word list needs an idea of more than so many phrases, and at least so many of its words.
_CLAIM_PARTS, _LISTED_WORDS = 2, 4
_REMEMBERED_PAIRS = 20_000
_DIRECTIONS = frozenset[str]().union(*hedges.OPPOSITE_DIRECTIONS)


class FoundFault(Struct, frozen=True):
    fault: Fault
    spans: tuple[Span, ...]


class Checks:
    """For one item's ideas. Safe to share between threads."""

    def __init__(self, question: str, reader: Reader) -> None:
        self._reader = reader
        self._content = lru_cache(maxsize=256)(lambda text: Content(Passage(reader.normalise(text))))
        scheme = reader.scheme
        self._idea_words = {idea.id: self._roots(idea) for idea in scheme.ideas}
        self._question_words = {root(token.text) for token in reader.normalise(question).tokens}
        self._credited_words = {
            word for i in scheme.ideas if not i.misconception for word in self._idea_words[i.id]
        }
        asked = self._content(question).passage
        self._contrasted = {
            asked.roots[at]
            for pair in pairwise(asked.content)
            if _CONTRASTS.intersection(asked.words[slice(*pair)])
            for at in pair
        } | {each for idea in scheme.ideas for each in self._content(idea.text).roots[:1]}
        """What the question sets side by side, and the ideas' subjects."""
        self._needs_one = ideas_needed(scheme) == 1

    def faults(self, idea: Idea, wording: str, response: NormalText) -> list[FoundFault]:
        """`wording` is the idea's text or accepted answer that the response comes nearest."""
        source, said = self._content(wording), _response_content(response)
        passage = said.passage
        found = [
            FoundFault(fault, tuple(sorted({passage.spans[at] for at in conflict.response})))
            for conflict in _conflicts(source, said)
            if (fault := _fault(conflict, source.passage, passage))
        ]
        if not idea.misconception and (hedge := self._hedge(idea, wording, response)):
            found.insert(0, FoundFault("hedge" if hedge.is_clear else "guess", (hedge.span,)))
        if (rival := self._other_subject(source, passage)) is not None:
            found.append(FoundFault("swap", (passage.spans[rival],)))
        if self._lists_words(idea, wording, passage):
            return [FoundFault("word list", ())]
        return found

    def _other_subject(self, idea: Content, response: Passage) -> int | None:
        """The word, if any, that stands in for the idea's subject though the item contrasts the two."""
        if len(idea.roots) < 2 or idea.roots[0] not in self._contrasted:
            return None
        rivals = self._contrasted - {*idea.roots}
        before = [
            (one, other)
            for one, other in pairwise(response.content)
            if response.roots[other] == idea.roots[1]
        ]
        is_denied = not NEGATORS.isdisjoint(idea.passage.words)

        def is_subject(at: int, predicate: int) -> bool:
            between = set(response.words[at + 1 : predicate])
            is_shared = idea.roots[0] in response.roots[max(at - 2, 0) : at]  # "owls and hawks hunt"
            is_next = between <= AUXILIARIES | NEGATORS and predicate not in response.pauses
            return is_next and not is_shared and is_denied == bool(between & NEGATORS)

        if before and all(response.roots[at] in rivals and is_subject(at, said) for at, said in before):
            return before[0][0]
        return None

    def _lists_words(self, idea: Idea, wording: str, response: Passage) -> bool:
        """Whether it is a jumble: only the item's content words, with the idea's out of their order."""
        claim = self._content(wording).roots
        places = [claim.index(word) for word in response.roots if word in claim]
        is_bare = (
            len(response.content) == len(response.words)
            and {*response.roots} <= self._credited_words | self._question_words
        )
        is_claim = len(idea.graph.vertices) > _CLAIM_PARTS
        return is_bare and is_claim and len(places) >= _LISTED_WORDS and places != sorted(places)

    def _hedge(self, idea: Idea, wording: str, response: NormalText) -> hedges.Hedge | None:
        content = {root(word) for word in self._content(wording).passage.words if word not in STOP_WORDS}
        is_choice = content <= self._question_words  # as in "Does it sink or float?"
        own = (
            set(self._idea_words[idea.id])
            if is_choice
            else self._idea_words[idea.id] - (self._question_words - _DIRECTIONS)
        )
        own |= {"or"}.intersection(self._content(wording).passage.words)
        is_short = (
            self._needs_one and len(content - self._question_words - LIGHT_WORDS) <= _SHORT_ANSWER_WORDS
        )
        return hedges.hedge(response, own, self._credited_words, one_answer=is_short)

    def _roots(self, idea: Idea) -> set[str]:
        """The roots of the idea's content words, in all its wordings, and of their alternatives."""
        steps = [step for wording in self._reader.wordings[idea.id] for step in wording]
        forms = {form.rstrip("~") for step in steps for form in self._reader.literals.of(step)}
        texts = (idea.text, *idea.accepted)
        written = {token.text for text in texts for token in self._reader.normalise(text).tokens}
        return {root(word) for word in (forms | written) - (STOP_WORDS - _DIRECTIONS)}


@cached(LRUCache(16), key=attrgetter("typed", "text"), lock=threading.Lock())
def _response_content(response: NormalText) -> Content:
    """Parsed once for all the ideas."""
    return Content(Passage(response))


def _as_read(*contents: Content) -> tuple[str, ...]:
    return tuple(text for each in contents for text in (each.passage.normal.typed, each.passage.normal.text))


@cached(LRUCache(_REMEMBERED_PAIRS), key=_as_read, lock=threading.Lock())
def _conflicts(idea: Content, response: Content) -> tuple[Conflict, ...]:
    """Remembered, since parsing is slow and each fold of a training checks nearly the same pairs."""
    return tuple(find_conflicts(Alignment(idea, response, both_ways=False)))


def _fault(conflict: Conflict, idea: Passage, response: Passage) -> Fault | None:
    if conflict.kind == "number":  # Values are compared by their own rung.
        return None
    if conflict.kind != "negation":
        return conflict.kind
    if not conflict.source:  # It denies something else, as in "the liver, not the stomach".
        return None
    denial = idea.words[conflict.source[0]] if conflict.in_source else response.words[conflict.response[0]]
    return "prefix" if denial == "non" else "negation"
