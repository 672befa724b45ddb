"""What a scheme finds in responses. Highlights, previews and a model's features all come from here."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from scoring.patterns import marking
from scoring.patterns.corpus import Corpus
from scoring.patterns.deriving import content_steps, idea_patterns
from scoring.patterns.literals import Literals
from scoring.patterns.matching import Matcher
from scoring.patterns.phrases import PhraseMatcher
from scoring.patterns.scheme import Idea, Pattern, Rule, Scheme, Step
from scoring.text.normal import Normaliser, NormalText
from scoring.text.spelling import Speller
from scoring.text.stopwords import STOP_WORDS
from scoring.text.tokens import Span

_TIMED_OUT = Rule(id="timed-out", name="A typed regex ran out of time on this response", action="review")


def accepted_replacements(scheme: Scheme) -> dict[str, str]:
    """Each form of an accepted alternative, and the head word that it is read as."""
    direct = {
        form: alternative.reads_as or word_class.head
        for word_class in scheme.classes
        for alternative in word_class.alternatives
        if alternative.status == "accepted"
        for form in word_class.matching_forms.intersection(alternative.forms).difference(word_class.forms)
    }
    resolved = {}
    for form, head in direct.items():
        seen = {form}
        while head in direct and head not in seen:
            seen.add(head)
            head = direct[head]
        resolved[form] = head
    return {form: head for form, head in resolved.items() if form != head}


def decided_words(scheme: Scheme) -> frozenset[str]:
    """The words that a person has ruled on or typed. Spelling repair leaves them as they are."""
    decided = (a.forms for c in scheme.classes for a in c.alternatives if a.status != "suggested")
    typed = (word.text for idea in scheme.ideas if idea.pinned for word in idea.words)
    return (
        frozenset(word for forms in decided for form in forms for word in form.split()).union(typed)
        - STOP_WORDS
    )


@lru_cache(maxsize=8)
def _speller(vocabulary: tuple[str, ...], terms: frozenset[str]) -> Speller:
    return Speller(vocabulary, terms)


class Reader:
    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.patterns = (*(p for idea in scheme.ideas for p in idea_patterns(idea)), *scheme.patterns)
        self.replacements = accepted_replacements(scheme)
        self.literals = Literals(scheme.classes)
        self.finders = {
            idea.id: [at for at, p in enumerate(self.patterns) if p.idea == idea.id and _finds(p, idea)]
            for idea in scheme.ideas
        }
        """For each idea, the indexes in `patterns` of those that find it."""
        self.wordings = {idea.id: [content_steps(graph) for graph in idea.graphs] for idea in scheme.ideas}

    @cached_property
    def normaliser(self) -> Normaliser:
        terms = decided_words(self.scheme).union(self.scheme.terms)
        return Normaliser(_speller(self.scheme.vocabulary, terms), self.replacements)

    def normalise(self, text: str) -> NormalText:
        return self.normaliser.normalise(text)

    def corpus(self, texts: Iterable[str]) -> Corpus:
        return Corpus([self.normalise(text) for text in texts])

    def read(self, corpus: Corpus) -> "Readings":
        return Readings(self, Matcher(corpus, self.literals))


def _finds(pattern: Pattern, idea: Idea) -> bool:
    return pattern.kind == "idea" or (pattern.kind == "typed" and (idea.misconception or not pattern.lowers))


class Readings:
    """Arrays with a row for each response. Each is worked out when it is first asked for."""

    def __init__(self, reader: Reader, matcher: Matcher) -> None:
        self.reader = reader
        self.matcher = matcher
        self.corpus = matcher.corpus
        self.scheme = reader.scheme
        self._rows: dict[Pattern | Step, NDArray[np.bool_]] = {}

    def rows(self, of: Pattern | Step) -> NDArray[np.bool_]:
        if of not in self._rows:
            self._rows[of] = (
                self.matcher.step_rows(of) if isinstance(of, Step) else self._matcher(of).rows(of)
            )
        return self._rows[of]

    def _matcher(self, pattern: Pattern) -> Matcher | PhraseMatcher:
        return (
            PhraseMatcher(self.corpus, self.reader.normaliser.speller) if pattern.is_phrases else self.matcher
        )

    def columns(self, patterns: Iterable[Pattern | Step]) -> NDArray[np.bool_]:
        return self._side_by_side([self.rows(pattern) for pattern in patterns])

    @cached_property
    def hits(self) -> NDArray[np.bool_]:
        """A column for each of `Reader.patterns`."""
        return self.columns(self.reader.patterns)

    @cached_property
    def found(self) -> NDArray[np.bool_]:
        """A column for each idea."""
        patterns = self.reader.patterns
        finders = self.reader.finders.values()
        return self._side_by_side(
            [np.logical_or.reduce([self.rows(patterns[at]) for at in ats]) for ats in finders]
        )

    @cached_property
    def counted(self) -> NDArray[np.bool_]:
        """The ideas found whose requirement is met."""
        return marking.counted(self.scheme.ideas, self.found)

    @cached_property
    def coverage(self) -> NDArray[np.float64]:
        """The share of each idea's words that occur, in its best wording. Required words count twice."""
        covered = np.zeros(self.found.shape)
        for index, wordings in enumerate(self.reader.wordings.values()):
            for steps in filter(None, wordings):
                weights = np.array([1.0 + required for required in steps.values()])
                covered[:, index] = np.maximum(
                    covered[:, index], self.columns(steps) @ weights / weights.sum()
                )
        return covered

    @cached_property
    def points(self) -> NDArray[np.float64]:
        return marking.total_points(self.scheme.ideas, self.scheme.groups, self.counted)

    @cached_property
    def rubric_scores(self) -> NDArray[np.float64]:
        """The marking table's score."""
        return marking.table_scores(self.scheme, self.points)

    def spans(self, row: int, pattern: Pattern) -> tuple[Span, ...]:
        return self._matcher(pattern).spans(row, pattern)

    def idea_spans(self, row: int, idea: Idea) -> tuple[Span, ...]:
        """The words by which an idea was found. Empty where it was missed."""
        finders = (self.reader.patterns[at] for at in self.reader.finders[idea.id])
        return next((self.spans(row, pattern) for pattern in finders if self.rows(pattern)[row]), ())

    def rules(self, row: int) -> tuple[Rule, ...]:
        """The rules that hold for a response, by the ideas that the patterns find."""
        return self._held(self._rule_rows, row)

    def rules_given(self, stated: NDArray[np.bool_]) -> list[tuple[Rule, ...]]:
        """The rules that hold for each response, given the ideas that it states."""
        rule_rows = self._rows_of_rules(stated)
        return [self._held(rule_rows, row) for row in range(len(self.corpus))]

    def _held(self, rule_rows: list[tuple[Rule, NDArray[np.bool_]]], row: int) -> tuple[Rule, ...]:
        held = tuple(rule for rule, rows in rule_rows if rows[row])
        return (*held, _TIMED_OUT) if row in self.matcher.undecided else held

    def bind(self, row: int, score: float) -> tuple[float, tuple[Rule, ...]]:
        """A score after the rules, and the rules that held."""
        rules = self.rules(row)
        return marking.bound(score, rules), rules

    @cached_property
    def _rule_rows(self) -> list[tuple[Rule, NDArray[np.bool_]]]:
        return self._rows_of_rules(self.found)

    def _rows_of_rules(self, stated: NDArray[np.bool_]) -> list[tuple[Rule, NDArray[np.bool_]]]:
        found = dict(zip(self.reader.finders, stated.T, strict=True))
        return [
            (rule, (self.rows(rule.pattern) if rule.pattern else found[rule.idea]) != rule.when_missing)
            for rule in self.scheme.rules
            if rule.pattern or rule.idea in found
        ]

    def _side_by_side(self, columns: list[NDArray[np.bool_]]) -> NDArray[np.bool_]:
        return np.array(columns, bool).reshape(len(columns), len(self.corpus)).T
