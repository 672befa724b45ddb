"""Every short pattern that enough responses share: a word class, or two in order."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from scoring.patterns.classes import plain_class
from scoring.patterns.corpus import Corpus
from scoring.patterns.scheme import Chain, Step, WordClass
from scoring.text.lexicon import PARTS_OF_SPEECH, frequencies, lemmas
from scoring.text.normal import NEGATED
from scoring.text.stopwords import NEGATORS, STOP_WORDS

Ids = NDArray[np.intp]

# Function words that say something by themselves: a reason, a contrast, a question left open.
_TELLING = frozenset("because but whereas while than therefore if when where what why how whether".split())
_ARTICLES = frozenset({"a", "an", "the"})


class Shape(NamedTuple):
    gap: int | None
    """The words allowed between two classes, or None for a class alone."""
    prior_scale: float
    """The prior standard deviation of its weight, relative to that of a class alone."""


SHAPES = (Shape(None, 1.0), Shape(0, 0.5), Shape(4, 0.3), Shape(12, 0.2))


def _min_support(responses: int) -> int:
    """How many responses a candidate must occur in: 2 in a class of 30, and 8 in 2,000."""
    return 2 + min(responses // 300, 4) + responses // 1000


def is_content(step: Step) -> bool:
    return step.head not in STOP_WORDS and step.head not in NEGATORS


class Candidates:
    """`hits` has a column for each: `first`, then `second` within the gap of its shape."""

    def __init__(self, corpus: Corpus, classes: Iterable[WordClass]) -> None:
        self.classes = {word_class.head: word_class for word_class in classes}
        self._size = len(corpus)
        self._least = _min_support(len(corpus))
        self.steps, units = self._number(corpus)
        self.content = np.array([is_content(step) for step in self.steps] + [False])
        telling = np.array([step.head in _TELLING for step in self.steps] + [False])
        article = np.array([step.head in _ARTICLES for step in self.steps] + [True])
        rows = np.searchsorted(corpus.end_positions, np.arange(len(units)))
        sentences = np.cumsum(corpus.word_ids < 2, dtype=np.intp)

        alone = (self.content | telling)[units]
        blocks = [self._block(rows[alone], units[alone], units[alone])]
        for gap in (shape.gap for shape in SHAPES if shape.gap is not None):
            places = np.flatnonzero(self.content[units] if gap else ~article[units])
            first, second = np.hstack(list(_pairs(places, sentences, gap)))
            readable = self.content[units[first]] | self.content[units[second]] | telling[units[first]]
            blocks.append(self._block(rows[first][readable], units[first][readable], units[second][readable]))
        self.hits = sparse.hstack([hits for hits, _ in blocks], format="csc")
        self.shape = np.repeat(np.arange(len(SHAPES)), [len(keys) for _, keys in blocks])
        keys = np.concatenate([keys for _, keys in blocks])
        self.first, self.second = np.divmod(keys, len(self.content))
        self.heads: Ids = np.where(self.shape > 0, keys, -1 - keys)
        """The same number for candidates that differ only in their gap."""

    def chain(self, column: int) -> Chain:
        first, second = self.steps[self.first[column]], self.steps[self.second[column]]
        gap = SHAPES[self.shape[column]].gap
        return (first,) if gap is None else (first, Step(second.head, second.negated, gap))

    def _number(self, corpus: Corpus) -> tuple[list[Step], Ids]:
        """A step for each class in use, and each position's step. The number past the last means none."""
        heads = {form: c.head for c in self.classes.values() for form in c.forms} | {
            h: h for h in self.classes
        }
        uses = np.bincount(corpus.word_ids, minlength=len(corpus.vocabulary))
        numbers: dict[Step, int] = {}
        units = np.full(len(uses), -1)
        words = sorted(corpus.vocabulary.items(), key=lambda pair: (-uses[pair[1]], pair[0]))
        for marked, word_id in (pair for pair in words if pair[1] > 1):
            word = marked.removesuffix(NEGATED)
            if word not in heads and uses[word_id] >= self._least:
                made = self._new_class(word)
                heads = dict.fromkeys(made.forms, made.head) | heads
            if word in heads:
                head = word if word in STOP_WORDS else heads[word]
                units[word_id] = numbers.setdefault(Step(head, negated=word != marked), len(numbers))
        units[units < 0] = len(numbers)
        return list(numbers), units[corpus.word_ids]

    def _new_class(self, word: str) -> WordClass:
        bases = [base for pos in PARTS_OF_SPEECH for base in lemmas(word, pos)[:1]] or [word]
        head = word if word in STOP_WORDS else max(bases, key=lambda base: frequencies().get(base, 0))
        made = plain_class(head)
        if head in self.classes or head in STOP_WORDS or word not in made.forms:
            made = plain_class(word)
        return self.classes.setdefault(made.head, made)

    def _block(self, rows: Ids, first: Ids, second: Ids) -> tuple[sparse.csc_array, Ids]:
        entries = np.sort((first * len(self.content) + second) * self._size + rows)
        keys, rows = np.divmod(entries[np.diff(entries, prepend=-1) > 0], self._size)
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        counts = np.diff(starts, append=len(keys))
        shared = counts >= self._least
        rows = rows[np.repeat(shared, counts)]
        layout = np.ones(len(rows), np.float32), rows, np.append(0, counts[shared].cumsum())
        return sparse.csc_array(layout, shape=(self._size, shared.sum())), keys[starts][shared]


def _pairs(places: Ids, sentences: Ids, gap: int) -> Iterator[Ids]:
    """The pairs of these positions that lie in one sentence with at most `gap` words between."""
    for ahead in range(1, gap + 2):
        first, second = places[:-ahead], places[ahead:]
        near = (second - first <= gap + 1) & (sentences[first] == sentences[second])
        yield np.array([first[near], second[near]])
