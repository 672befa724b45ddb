"""Word by word, the evidence that text is foreign, gibberish, off topic, a string of keywords or shuffled.

Each figure is roughly a log likelihood ratio against an honest response, so figures add up along a text.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from scoring.models.arrays import Floats
from scoring.models.flags.english import PairCounts, english
from scoring.models.flags.screen import JOINERS, Screen, digest, family, words_of
from scoring.text.lexicon import frequencies
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import STOP, kind_of

ALIEN, OFF_TOPIC, KEYWORDS, SHUFFLED = range(4)

# Function words of the languages most often met in Latin letters, less those common in English too.
FOREIGN = frozenset(
    "el la los las un una unos del al es que se por para con como pero porque cuando su sus lo en de "
    "le les des du une et est sont dans pour avec qui ce cette il elle ils au aux pas ne sur parce "
    "der das und ist ein eine nicht mit von zu dem sich auf wird weil im sie "
    "os um uma da na em ao dos di che della sono gli ed nel het een van zijn niet omdat "
    "yang dan ini itu ang ng mga sa ya wa ni kwa ve bir bu nie jest".split()
)
# Not stop words, since they can earn points, but they too hold a sentence together.
_GLUE = frozenset("after all away back before both down less more most only other since until up".split())
_CONTENT_WORDS_IN_LIST = 2.5e11  # The uses of all content words in `frequencies`.
_COMMON_USES = 2e6


class Evidence:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._learned = frozenset(screen.digests)
        written = " . ".join([screen.prompt, screen.stimulus, screen.rubric, *screen.accepted.values()])
        self._authored = set(words_of(written))
        self._authored_families = set(map(family, self._authored))

        counts = screen.families
        self._uses = sum(counts.values()) + len(self._authored_families)
        once = sum(n == 1 and name not in self._authored_families for name, n in counts.items())
        # The Good-Turing chance that an honest response's next content word is new, from a prior of 12 in 20.
        self._novelty = (once + 12) / (sum(counts.values()) + 20)

        pairs = [pair.split() for pair in screen.pairs]
        self._ids = {word: index for index, word in enumerate(dict.fromkeys(chain(*pairs)), start=1)}
        ids = np.array([self._ids[word] for word in chain(*pairs)], dtype=int)
        seen = np.array(list(screen.pairs.values()))
        self._pairs = PairCounts(ids[::2], ids[1::2], seen, len(self._ids) + 1)
        self._row = lru_cache(maxsize=50_000)(self._weigh_word)

    def weigh(self, texts: Sequence[list[str]]) -> Floats:
        """A row for each word and for a stop after each text, and a column for each kind of evidence."""
        words = list(chain.from_iterable([*text, STOP] for text in texts))
        places = {word: place for place, word in enumerate(dict.fromkeys(words))}
        at = np.fromiter(map(places.__getitem__, words), int, len(words))
        learned = [digest(text) in self._learned for text in texts]
        own = np.repeat(np.array(learned, dtype=int), [len(text) + 1 for text in texts])
        table = np.zeros((2, len(places), 5))
        for left_out in set(learned):
            table[int(left_out)] = [self._row(word, left_out) for word in places]
        rows = table[own, at]

        general, local = rows[:, 3].astype(int), rows[:, 4].astype(int)
        ratios = english().ratios(np.roll(general, 1), general)
        ratios = self._pairs.refine(ratios, np.roll(local, 1), local, weight=0.5, own=own)
        rows[:, SHUFFLED] = -np.log(ratios).clip(-4, 2.5)
        # Terms that usually stand together make a phrase, not a list.
        rows[:, KEYWORDS] += (rows[:, KEYWORDS] > 0) * np.minimum(
            rows[:, SHUFFLED] / 2, rows[:, SHUFFLED] / 8
        )
        return rows[:, :4]

    def _weigh_word(self, word: str, own: bool) -> tuple[float, float, float, int, int]:
        """The first three kinds of evidence, then the word's ids in English and in the item."""
        ids = english().id(word), self._ids.get(word, 0)
        if word in STOP_WORDS or word in NEGATORS:
            return -1.5, 0.0, -0.25 if word in JOINERS or word in NEGATORS else -4.0, *ids
        if kind_of(word) != "word":
            return 0.0, 0.0, -0.5, *ids
        if word in _GLUE:
            return -1.5, self._off_topic(word, own), -0.75, *ids
        alien = self._alien(word, self._screen.words.get(word, 0) - own)
        return alien, self._off_topic(word, own), 1.0 if alien < 0 else 0.0, *ids

    def _alien(self, word: str, users: int) -> float:
        if word in self._authored or users >= max(3, len(self._learned) / 10):
            return -2.0
        if word in FOREIGN:
            return 2.0
        if word in frequencies():
            return -2.0 if frequencies()[word] >= _COMMON_USES and len(word) > 3 else -0.25
        if users >= 2:
            return -0.25
        if not word.isascii():
            # Some scripts put no spaces between words, and a lone Greek letter is a symbol.
            return min(max(sum(not letter.isascii() for letter in word) - 1.0, len(word) > 1 and 2.0), 12.0)
        # Abbreviations are short and look random.
        return min(max(1 + english().strangeness(word) / 2, 0.5), len(word) - 1.5, 8.0)

    def _off_topic(self, word: str, own: bool) -> float:
        name = family(word)
        uses = max(self._screen.families.get(name, 0) - own - 0.9, 0) + 2 * (name in self._authored_families)
        if not uses and word not in frequencies():
            return 0.0
        in_english = max(frequencies().get(word, 0), _COMMON_USES) / _CONTENT_WORDS_IN_LIST
        ratio = self._novelty + (1 - self._novelty) * uses / self._uses / in_english
        return min(max(-math.log(ratio), -4.0), 3.0)
