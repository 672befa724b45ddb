"""The strings of the normal form that a step accepts. The matcher and the printed regex both start here."""

from collections.abc import Iterable

from scoring.patterns.scheme import Step, WordClass
from scoring.text.normal import NEGATED
from scoring.text.stopwords import STOP_WORDS


class Literals:
    def __init__(self, classes: Iterable[WordClass]) -> None:
        self._classes = {word_class.head: word_class for word_class in classes}
        self._strings: dict[tuple[str, bool, tuple[str, ...]], frozenset[str]] = {}
        self._split: dict[frozenset[str], tuple[frozenset[str], list[list[str]]]] = {}

    def of(self, step: Step) -> frozenset[str]:
        key = step.head, step.negated, step.others
        if key not in self._strings:
            plain = frozenset().union(*map(self._forms, (step.head, *step.others)))
            if step.head in self._classes:
                plain -= self._classes[step.head].rejected_forms
            self._strings[key] = frozenset(map(_negate, plain)) if step.negated else plain
        return self._strings[key]

    def words_and_phrases(self, step: Step) -> tuple[frozenset[str], list[list[str]]]:
        strings = self.of(step)
        if strings not in self._split:
            phrases = {string for string in strings if " " in string}
            self._split[strings] = strings - phrases, [phrase.split() for phrase in sorted(phrases)]
        return self._split[strings]

    def _forms(self, head: str) -> frozenset[str]:
        return self._classes[head].matching_forms if head in self._classes else frozenset({head})


def _negate(string: str) -> str:
    words = string.split()
    first = next((index for index, word in enumerate(words) if word not in STOP_WORDS), 0)
    words[first] += NEGATED
    return " ".join(words)
