"""The judge's first two rungs, which decide for certain or not at all: people, the rubric's lists, values."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from scoring.arrays import Booleans
from scoring.meaning import values
from scoring.meaning.clauses import as_typed
from scoring.meaning.findings import Finding, IdeaVerdict, Place
from scoring.meaning.listed import ListedAnswers, overrules_listed, without_ignored
from scoring.meaning.names import OtherNames
from scoring.meaning.spelt import misspelt, must_be_spelt
from scoring.patterns.deriving import content_steps, finding_pattern
from scoring.patterns.marking import ideas_needed
from scoring.patterns.reading import Readings
from scoring.patterns.scheme import Idea, Mark, Pattern, Scheme, Step
from scoring.rubrics.open_kinds import open_kind
from scoring.text.tokens import Span

if TYPE_CHECKING:
    from scoring.meaning.values.key import ValueKey

_REMEMBERED_KEYS, _REMEMBERED_RESPONSES = 16, 5_000

Rulings = Mapping[str, Mapping[str, bool]]
"""By the digest of a text and then by idea: whether a person said that the text states the idea."""


def rulings_of(marks: Iterable[Mark]) -> dict[str, dict[str, bool]]:
    """A model stores these in place of the marks, which quote students. A later mark replaces an earlier."""
    rulings: dict[str, dict[str, bool]] = {}
    for mark in marks:
        rulings.setdefault(digest(mark.text), {})[mark.idea] = mark.expresses
    return rulings


def digest(text: str) -> str:
    """Tells a text again, whatever its spacing, without holding it."""
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:24]


class ExactRungs:
    """For one item. `rulings` are people's marks on particular texts."""

    def __init__(self, question: str, scheme: Scheme, rulings: Rulings) -> None:
        self._scheme, self._rulings = scheme, rulings
        self._columns = {idea.id: at for at, idea in enumerate(scheme.ideas) if not idea.criterion}
        keys = {at: values.value_key(question, scheme.ideas[at], scheme) for at in self._columns.values()}
        self._keys = {at: key for at, key in keys.items() if key and not open_kind(scheme.ideas[at].text)}
        self._spelt = [idea for idea in scheme.ideas if must_be_spelt(idea, question)]
        self._names = OtherNames(question, scheme.ideas)
        self._lists = ListedAnswers(scheme.ideas, question, round(ideas_needed(scheme)))

    def decide(self, readings: Readings, typed: Sequence[str]) -> dict[Place, Finding]:
        """The certain findings. Marks overrule edits, which overrule values and the rubric's lists."""
        decided = dict(self._by_lists(readings)) | dict(self._by_spelling(typed))
        for place, finding in self._by_values(typed):
            if place not in decided or self._overrules_list(finding, decided[place], typed[place[0]]):
                decided[place] = finding
        for place, finding in self._by_names(typed):
            if place not in decided or decided[place].verdict == "absent" != finding.verdict:
                decided[place] = finding
        for place, finding in self._by_edits(readings):
            # An edit of words does not mend a wrong value, or an answer that the rubric rejects.
            if place not in decided or decided[place].verdict != "contradicted":
                decided[place] = finding
        return decided | dict(self._by_marks(typed))

    def restated(self, at: int, text: str) -> str:
        """For later rungs: values that are met are written as in the idea, and ignored answers are gone."""
        text = without_ignored(self._scheme.ideas[at], text)
        return self._keys[at].restate(text) if at in self._keys else text

    def _overrules_list(self, value: Finding, listed: Finding, typed: str) -> bool:
        if listed.verdict != "stated":
            return value.verdict != "stated" and not value.needs_person
        idea = self._scheme.ideas[self._columns[value.idea]]
        return overrules_listed(value, typed, (idea.text, *idea.accepted))

    def _by_lists(self, readings: Readings) -> Iterator[tuple[Place, Finding]]:
        for row, normal in enumerate(readings.corpus.texts):
            for finding in self._lists.findings(normal.as_read()).values():
                spans = tuple(as_typed(normal, span) for span in finding.spans)
                yield (row, self._columns[finding.idea]), replace(finding, spans=spans)

    def _by_spelling(self, typed: Sequence[str]) -> Iterator[tuple[Place, Finding]]:
        for row, text in enumerate(typed if self._spelt else ()):
            for idea in self._spelt:
                if finding := misspelt(idea, text):
                    yield (row, self._columns[idea.id]), finding

    def _by_names(self, typed: Sequence[str]) -> Iterator[tuple[Place, Finding]]:
        for row, text in enumerate(typed):
            yield from (((row, self._columns[found.idea]), found) for found in self._names.findings(text))

    def _by_values(self, typed: Sequence[str]) -> Iterator[tuple[Place, Finding]]:
        """A response goes to all the keys in turn, which then share one reading of its numbers."""
        judges = {at: _value_judge(key) for at, key in self._keys.items()}
        for (row, text), (at, judge) in product(enumerate(typed), judges.items()):
            if found := judge(text):
                yield (row, at), found

    def _by_edits(self, readings: Readings) -> Iterator[tuple[Place, Finding]]:
        for at in self._columns.values():
            idea = self._scheme.ideas[at]
            if ruled_out := list(_ruled_out(readings, idea)):
                for row in np.flatnonzero(np.any(ruled_out, axis=0) & ~readings.found[:, at]).tolist():
                    yield (row, at), _ruling(idea.id, stated=False)
            for pattern, rows in _ruled_in(readings, idea):
                for row in np.flatnonzero(rows).tolist():
                    yield (row, at), _ruling(idea.id, stated=True, spans=readings.spans(row, pattern))

    def _by_marks(self, typed: Sequence[str]) -> Iterator[tuple[Place, Finding]]:
        for row, text in enumerate(typed if self._rulings else ()):
            for idea, stated in self._rulings.get(digest(text), {}).items():
                if idea in self._columns:
                    spans = (Span(0, len(text)),) if stated else ()
                    yield (row, self._columns[idea]), _ruling(idea, stated=stated, spans=spans)


@lru_cache(_REMEMBERED_KEYS)
def _value_judge(key: "ValueKey") -> Callable[[str], Finding | None]:
    """Each fold of a training judges nearly the same responses, by keys that are mostly equal."""
    return lru_cache(_REMEMBERED_RESPONSES)(key.judge)


def _ruled_in(readings: Readings, idea: Idea) -> Iterator[tuple[Pattern, Booleans]]:
    """A regex that a person typed for the idea, and what a graph matches only since she edited it."""
    finders = (readings.reader.patterns[at] for at in readings.reader.finders[idea.id])
    yield from ((pattern, readings.rows(pattern)) for pattern in finders if pattern.kind == "typed")
    if idea.origin and idea.text == idea.origin.text:
        before = _matched(readings, idea.origin)
        for graph, original in zip(idea.graphs, idea.origin.graphs, strict=False):
            if graph != original:
                yield finding_pattern(graph), readings.rows(finding_pattern(graph)) & ~before


def _ruled_out(readings: Readings, idea: Idea) -> Iterator[Booleans]:
    """The responses that lack a word that a person required, fail her order, or use one that she rejected."""
    steps = readings.reader.wordings[idea.id][0]
    if idea.origin and idea.text == idea.origin.text:
        original = content_steps(idea.origin.graph)
        yield _matched(readings, idea.origin)
        yield from (
            ~readings.rows(step) for step, needed in steps.items() if needed and not original.get(step)
        )
    for step in steps:
        for form in readings.reader.literals.rejected(step.head):
            yield readings.rows(Step(form)) & ~readings.rows(step)


def _matched(readings: Readings, idea: Idea) -> Booleans:
    return np.asarray(readings.columns(map(finding_pattern, idea.graphs)).any(axis=1))


def _ruling(idea: str, *, stated: bool, spans: tuple[Span, ...] = ()) -> Finding:
    verdict: IdeaVerdict = "stated" if stated else "absent"
    return Finding(idea=idea, verdict=verdict, probability=float(stated), decided_by="person", spans=spans)
