"""Word by word, the evidence that text is foreign, gibberish, off topic or shuffled.

Each figure is roughly a log likelihood ratio against an honest response, so figures add up along a text.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count, repeat

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.screening.english import BigramCounts, english
from scoring.screening.keywords import END, role
from scoring.screening.screen import Screen, digest, family, words_of
from scoring.text.lexicon import frequencies
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import STOP

NOT_ENGLISH, OFF_TOPIC, SHUFFLED = range(3)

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
_COMMON_SHARE = 8e-6

# The log ratios for NOT_ENGLISH.
_FAMILIAR, _FUNCTION_WORD, _RARE, _FOREIGN_WORD = -2.0, -1.5, -0.25, 2.0
_OTHER_SCRIPT_RANGE, _RANDOM_LETTERS_RANGE = (2.0, 12.0), (0.5, 8.0)
_WIDELY_USED_TEXTS, _WIDELY_USED_ONE_IN = 3, 10
# OFF_TOPIC compares a unigram model of the item, with absolute discounting, with general English.
_DISCOUNT, _AUTHORED_USES, _OFF_TOPIC_RANGE = 0.9, 2, (-4.0, 3.0)
_PRIOR_NEW_WORDS, _PRIOR_WORDS = 12, 20
# SHUFFLED compares a bigram model with a unigram one.
_ITEM_BIGRAM_SMOOTHING, _IN_ORDER_RANGE = 0.5, (-4, 2.5)


class WordLikelihoods:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._learned = frozenset(screen.digests)
        written = " . ".join([screen.prompt, screen.stimulus, screen.rubric, *screen.accepted.values()])
        self._authored = set(words_of(written))
        self._authored_families = set(map(family, self._authored))

        self._widely_used = max(_WIDELY_USED_TEXTS, len(self._learned) / _WIDELY_USED_ONE_IN)
        counts = screen.families
        self._uses = max(sum(counts.values()) + len(self._authored_families), 1)
        once = sum(n == 1 and name not in self._authored_families for name, n in counts.items())
        # The Good-Turing chance that an honest response's next content word is new.
        self._novelty = (once + _PRIOR_NEW_WORDS) / (sum(counts.values()) + _PRIOR_WORDS)

        pairs = [pair.split() for pair in screen.pairs]
        self._ids = {word: index for index, word in enumerate(dict.fromkeys(chain(*pairs)), start=1)}
        ids = np.array([self._ids[word] for word in chain(*pairs)], dtype=int)
        seen = np.array(list(screen.pairs.values()))
        self._pairs = BigramCounts(ids[::2], ids[1::2], seen, len(self._ids) + 1)
        self._row = lru_cache(maxsize=50_000)(self._word_row)

    def log_ratios(self, texts: Sequence[list[str]]) -> tuple[Floats, Integers]:
        """For each word and for a stop after each text: a column for each kind of evidence, and its role."""
        sizes = np.array([len(text) + 1 for text in texts])
        places: dict[str, int] = defaultdict(count().__next__)
        words = chain.from_iterable(chain.from_iterable(zip(texts, repeat((STOP,)))))
        at = np.fromiter(map(places.__getitem__, words), int, sizes.sum())
        learned = [digest(text) in self._learned for text in texts]
        own = np.repeat(np.array(learned, dtype=int), sizes)
        table, distinct = np.zeros((2, len(places), 5)), list(places)
        for left_out in set(learned):
            used = np.flatnonzero(np.bincount(at[own == left_out])).tolist()
            table[int(left_out), used] = [self._row(distinct[place], left_out) for place in used]
        rows = table[own, at]

        roles, general, local = rows[:, 2:].T.astype(int)
        roles[sizes.cumsum() - 1] = END
        ratios = english().ratios(np.roll(general, 1), general)
        ratios = self._pairs.refine(ratios, np.roll(local, 1), local, weight=_ITEM_BIGRAM_SMOOTHING, own=own)
        rows[:, SHUFFLED] = -np.log(ratios).clip(*_IN_ORDER_RANGE)
        return rows[:, :3], roles

    def _word_row(self, word: str, own: bool) -> tuple[float, float, int, int, int]:
        """The first two kinds of evidence, the word's role, and its ids in English and in the item."""
        english_id, not_english, name, share = _in_english(word)
        off_topic = 0.0
        if name:
            users = self._screen.words.get(word, 0) - own
            if word in self._authored or users >= self._widely_used:
                not_english = _FAMILIAR
            elif users >= 2 and not_english > 0 and word not in FOREIGN:
                not_english = _RARE
            uses = max(self._screen.families.get(name, 0) - own - _DISCOUNT, 0)
            uses += _AUTHORED_USES * (name in self._authored_families)
            if uses or share:
                ratio = self._novelty + (1 - self._novelty) * uses / self._uses / max(share, _COMMON_SHARE)
                off_topic = _clipped(-math.log(ratio), *_OFF_TOPIC_RANGE)
        return (
            not_english,
            off_topic,
            role(word, is_known=not_english < 0),
            english_id,
            self._ids.get(word, 0),
        )


@lru_cache(maxsize=100_000)
def _in_english(word: str) -> tuple[int, float, str, float]:
    """Its id, its evidence of not being English, its family, and its share of use."""
    english_id, name = english().id(word), family(word)
    if not name:
        return english_id, _FUNCTION_WORD * (word in STOP_WORDS or word in NEGATORS), "", 0.0
    share = frequencies().get(word, 0) / _CONTENT_WORDS_IN_LIST
    return english_id, _not_english(word, share), name, share


def _not_english(word: str, share: float) -> float:
    if word in FOREIGN:
        return _FOREIGN_WORD
    if share:
        return _FAMILIAR if word in _GLUE or (share >= _COMMON_SHARE and len(word) > 3) else _RARE
    if not word.isascii():
        # Some scripts put no spaces between words, and a lone Greek letter is a symbol.
        letters = sum(not letter.isascii() for letter in word)
        return _clipped(letters - 1.0, *_OTHER_SCRIPT_RANGE) if len(word) > 1 else 0.0
    # Abbreviations are short and look random.
    return min(_clipped(1 + english().randomness(word) / 2, *_RANDOM_LETTERS_RANGE), len(word) - 1.5)


def _clipped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
