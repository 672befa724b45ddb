"""The strings of the normal form that a step accepts. The matcher and the printed regex both start here."""

from collections.abc import Iterable
from functools import cache

from scoring.patterns.scheme import Step, WordClass
from scoring.text.normal import NEGATED
from scoring.text.stopwords import STOP_WORDS


class Literals:
    def __init__(self, classes: Iterable[WordClass]) -> None:
        self._classes = {word_class.head: word_class for word_class in classes}
        self.of = cache(self._of)
        self.words_and_phrases = cache(self._words_and_phrases)

    def rejected(self, head: str) -> set[str]:
        return self._classes[head].rejected_forms if head in self._classes else set()

    def _of(self, step: Step) -> frozenset[str]:
        plain = frozenset().union(*map(self._forms, (step.head, *step.others))) - self.rejected(step.head)
        return frozenset(map(_negate, plain)) if step.negated else plain

    def _words_and_phrases(self, step: Step) -> tuple[frozenset[str], list[list[str]]]:
        phrases = {string for string in self.of(step) if " " in string}
        return self.of(step) - phrases, [phrase.split() for phrase in sorted(phrases)]

    def _forms(self, head: str) -> frozenset[str]:
        return self._classes[head].matching_forms if head in self._classes else frozenset({head})


def _negate(string: str) -> str:
    words = string.split()
    first = next((index for index, word in enumerate(words) if word not in STOP_WORDS), 0)
    words[first] += NEGATED
    return " ".join(words)
