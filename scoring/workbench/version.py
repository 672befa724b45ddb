"""A scheme as it stands after some edits, read against its item's responses."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from scoring.arrays import Booleans, Floats
from scoring.evaluation.agreement import qwk
from scoring.items import Response, Scale
from scoring.patterns.corpus import Corpus
from scoring.patterns.reading import Reader
from scoring.patterns.scheme import Idea, Mark, Pattern, Rule, Scheme, Step
from scoring.text.tokens import Span, sentences
from scoring.workbench.estimate import Estimate, after_rules, estimate
from scoring.workbench.levels import Hits, Levels
from scoring.workbench.values import ValueJudge, ValueReadings

Target = Idea | Pattern | Rule
"""Something that matches responses."""

_SHORT_RESPONSE = 240


class Excerpt(Struct, frozen=True):
    response: str
    score: float | None
    text: str
    spans: tuple[Span, ...]

    def shortened(self) -> "Excerpt":
        """A long response cut down to the sentences that hold the spans."""
        if len(self.text) <= _SHORT_RESPONSE:
            return self
        first, last = (self.spans[0].start, self.spans[-1].end) if self.spans else (0, _SHORT_RESPONSE)
        around = [each for each in sentences(self.text) if each.end > first and each.start < last]
        start = min([first, *(each.start for each in around)])
        end = max([last, *(each.end for each in around)])
        before, after = "… " * bool(self.text[:start].strip()), " …" * bool(self.text[end:].strip(" .\n"))
        moved = tuple(Span(s.start - start + len(before), s.end - start + len(before)) for s in self.spans)
        return Excerpt(self.response, self.score, before + self.text[start:end] + after, moved)


class MarkResult(Struct, frozen=True):
    """A mark, run as a test of its idea."""

    mark: Mark
    found: bool
    spans: tuple[Span, ...]

    @property
    def passes(self) -> bool:
        return self.found == self.mark.expresses


class Responses:
    """An item's responses with their scores, in the order of a corpus's rows."""

    def __init__(self, responses: Sequence[Response], scores: Floats, scale: Scale) -> None:
        self._responses = responses
        self.scores = scores
        self.scored = ~np.isnan(scores)
        self.scored_count = int(self.scored.sum())
        self.scale = scale
        self.levels = Levels(scores, scale)

    def __len__(self) -> int:
        return len(self._responses)

    def __iter__(self) -> Iterator[Response]:
        return iter(self._responses)

    def __getitem__(self, row: int) -> Response:
        return self._responses[row]

    def example(self, row: int, spans: Iterable[Span]) -> Excerpt:
        response = self[row]
        return Excerpt(response.id, response.score, response.text, tuple(sorted(set(spans))))


def word_pattern(head: str) -> Pattern:
    """Matches wherever a word class occurs."""
    return Pattern(id=f"class {head}", kind="token", chains=((Step(head),),))


class Version:
    """What a scheme matches and scores after one list of edits. Each part is computed when asked for."""

    def __init__(self, values: ValueJudge, scheme: Scheme, corpus: Corpus, responses: Responses) -> None:
        self._question = values.question
        self.scheme = scheme
        self.responses = responses
        self.reader = Reader(scheme)
        self.readings = ValueReadings(values, self.reader, corpus)
        self.ideas = {idea.id: idea for idea in scheme.ideas}
        self.classes = {word_class.head: word_class for word_class in scheme.classes}
        self.patterns = {pattern.id: pattern for pattern in self.reader.patterns}

    def read(self, texts: Iterable[str]) -> ValueReadings:
        """Other texts than the item's responses."""
        typed = list(texts)
        return ValueReadings(ValueJudge(self._question, typed), self.reader, self.reader.corpus(typed))

    def column(self, idea: str) -> int:
        """An idea's place, by its id, in every table of responses by ideas."""
        return list(self.ideas).index(idea)

    def rows(self, target: Target) -> Booleans:
        match target:
            case Idea():
                return self.readings.found[:, self.column(target.id)]
            case Rule():
                held: Booleans = self.rows(target.pattern or self.ideas[target.idea]) != target.when_missing
                return held
        return self.readings.rows(target)

    def hits(self, target: Target) -> Hits:
        return self.responses.levels.hits(self.rows(target))

    def lacking_only(self, idea: Idea, head: str) -> Booleans:
        """The responses that miss an idea only because they lack this required word."""
        rows = np.zeros(len(self.readings.corpus), bool)
        for steps in self.reader.wordings[idea.id]:
            required = [step for step, needed in steps.items() if needed]
            own = [step for step in required if head in (step.head, *step.others)]
            if own:
                others = self.readings.columns(step for step in required if step not in own)
                rows |= others.all(axis=1) & ~self.readings.columns(own).all(axis=1)
        return rows & ~self.rows(idea)

    def spans(self, row: int, target: Target) -> tuple[Span, ...]:
        match target:
            case Idea():
                return self.readings.idea_spans(row, target)
            case Rule():
                return self.spans(row, target.pattern or self.ideas[target.idea])
        return self.readings.spans(row, target)

    def try_regexes(self) -> None:
        """Raises RegexError if a typed regex is too slow on the item's own responses."""
        typed = (*self.scheme.patterns, *(rule.pattern for rule in self.scheme.rules))
        self.readings.columns(pattern for pattern in typed if pattern and pattern.regex)

    @cached_property
    def estimate(self) -> Estimate:
        """Mined patterns are left out: chosen on these very scores, they would hide what the ideas do."""
        return self._estimate([pattern for pattern in self.scheme.patterns if pattern.kind == "typed"])

    @cached_property
    def estimate_with_mined(self) -> Estimate:
        return self._estimate(self.scheme.patterns)

    def _estimate(self, patterns: Sequence[Pattern]) -> Estimate:
        return estimate(self.readings, patterns, self.responses.scores, self.responses.scale)

    @cached_property
    def table_scores(self) -> Floats:
        """What the marking table and the rules give, with no model."""
        return after_rules(self.readings, self.readings.rubric_scores)

    @cached_property
    def table_agreement(self) -> float | None:
        scored = self.responses.scored
        return qwk(self.responses.scores[scored], self.table_scores[scored])

    @cached_property
    def cases(self) -> tuple[MarkResult, ...]:
        marks = self.scheme.marks
        readings = self.read(mark.text for mark in marks)
        return tuple(
            MarkResult(
                mark,
                bool(readings.found[row, self.column(mark.idea)]),
                readings.idea_spans(row, self.ideas[mark.idea]),
            )
            for row, mark in enumerate(marks)
        )
