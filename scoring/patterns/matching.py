"""The one matcher: bit-parallel, as in shift-and (Baeza-Yates and Gonnet, 1992), so linear in the text."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from scoring.patterns.corpus import Corpus
from scoring.patterns.literals import Literals
from scoring.patterns.scheme import Chain, Pattern, Step, WordClass
from scoring.patterns.typed import regex_rows, regex_spans
from scoring.text.tokens import Span


class Matcher:
    def __init__(self, corpus: Corpus, classes: Iterable[WordClass] | Literals) -> None:
        self.corpus = corpus
        self.literals = classes if isinstance(classes, Literals) else Literals(classes)
        self.undecided: set[int] = set()
        """The rows on which a typed regex ran out of time."""
        # Not `functools.cache`, whose reference cycle would keep each batch's corpus until a collection.
        self._found: dict[frozenset[str], dict[int, int]] = {}

    def rows(self, pattern: Pattern) -> NDArray[np.bool_]:
        """For each response, whether the pattern matches it."""
        if not pattern.regex:
            return self.corpus.rows(self._scopes(pattern))
        matched, undecided = regex_rows(pattern.regex, [text.text for text in self.corpus.texts])
        self.undecided.update(undecided)
        return np.array(matched, bool)

    def step_rows(self, step: Step) -> NDArray[np.bool_]:
        return self.corpus.rows(reduce(or_, self._starts(step).values()) & self.corpus.in_sentence)

    def spans(self, row: int, pattern: Pattern) -> tuple[Span, ...]:
        """The words of the first match, in the text as it was typed. Empty where there is no match."""
        text = self.corpus.texts[row]
        if pattern.regex:
            return regex_spans(pattern.regex, text)
        if len(self.corpus) > 1:
            return Matcher(Corpus([text]), self.literals).spans(0, pattern)
        if not (scopes := self._scopes(pattern)):
            return ()
        before = self.corpus.stops & (_lowest(scopes) - 1) if pattern.same_sentence else 0
        places = {place for chain in pattern.chains for place in self._trace(chain, before.bit_length())}
        return tuple(
            sorted({Span(text.tokens[first].start, text.tokens[last].end) for first, last in places})
        )

    def _scopes(self, pattern: Pattern) -> int:
        """The closing position of each response, or sentence, that satisfies the pattern."""
        holding = self.corpus.sentences_with if pattern.same_sentence else self.corpus.responses_with
        scopes = self.corpus.stops if pattern.chains else 0
        for chain in pattern.chains:
            if not (scopes := scopes & holding(self._stages(chain)[-1])):
                return 0
        for chain in pattern.unless:
            scopes ^= scopes & holding(self._stages(chain)[-1])
        return scopes

    def _stages(self, chain: Chain) -> list[int]:
        """For each step, the positions at which the chain up to that step can end."""
        stages: list[int] = []
        for step in chain:
            allowed = self._after(stages[-1], step.gap) if stages else self.corpus.in_sentence
            ends = 0
            for length, starts in self._starts(step).items():
                ends |= (starts & allowed) << (length - 1)
            stages.append(ends)
            if not ends:
                break
        return stages

    def _after(self, ends: int, gap: int) -> int:
        allowed = ends << 1
        for _ in range(gap):
            allowed |= (allowed & self.corpus.in_sentence) << 1
        return allowed

    def _starts(self, step: Step) -> dict[int, int]:
        """Where the step's words and phrases start, by their length in words."""
        strings = self.literals.of(step)
        if strings not in self._found:
            words, phrases = self.literals.words_and_phrases(step)
            starts = {1: self.corpus.positions(words)}
            for phrase in phrases:
                if all(word in self.corpus.vocabulary for word in phrase):
                    found = self.corpus.in_sentence
                    for offset, word in enumerate(phrase):
                        found &= self.corpus.positions(frozenset({word})) >> offset
                    starts[len(phrase)] = starts.get(len(phrase), 0) | found
            self._found[strings] = starts
        return self._found[strings]

    def _trace(self, chain: Chain, earliest: int) -> list[tuple[int, int]]:
        """Each step's first and last position, walking back from the first match after `earliest`."""
        stages = self._stages(chain)
        last = _lowest(stages[-1] >> earliest << earliest).bit_length() - 1
        places = []
        for index in reversed(range(len(chain))):
            allowed = self._after(stages[index - 1], chain[index].gap) if index else self.corpus.in_sentence
            first = min(
                last - length + 1
                for length, starts in self._starts(chain[index]).items()
                if ((starts & allowed) << (length - 1)) >> last & 1
            )
            places.append((first, last))
            last = (stages[index - 1] & ((1 << first) - 1)).bit_length() - 1
        return places


def _lowest(bits: int) -> int:
    return bits & -bits
