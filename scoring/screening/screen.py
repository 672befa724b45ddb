"""What an item's honest responses look like, as data that a model stores."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from scoring.items import MAX_RESPONSE_CHARACTERS, Item
from scoring.text.normal import Replacer
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import STOP, kind_of, tokenize

JOINERS = frozenset({"and", "or"})

_MAX_TEXTS = 3000
_MAX_PAIRS = 30_000
_MIN_TEXTS_FOR_LENGTH = 10
_MIN_SCORES = 10
_FAMILY_LETTERS = 6
_MIN_LIST_TERMS, _TERMS_FOR_A_STOP_WORD = 3, 8


class Screen(Struct, frozen=True, kw_only=True):
    """Learned from texts alone. Counts are of texts, so that repeating a word does not vouch for it."""

    prompt: str
    stimulus: str
    rubric: str
    accepted: dict[str, str]
    """The head word of each alternative that a person accepted."""
    digests: tuple[int, ...]
    """Of the texts learned from. Such a text is checked with its own counts left out."""
    words: dict[str, int]
    families: dict[str, int]
    pairs: dict[str, int]
    lists: int
    """How many of the texts are bare lists."""
    usual_length: int
    """The 90th percentile of the texts' lengths in words, or 0 where that is not known."""
    few_scores: bool = False
    """Whether the model rests on the rubric, which is read as English, and not on people's scores."""


def learn_screen(
    item: Item, texts: Iterable[str], accepted: Mapping[str, str] | None = None, *, scores: int | None = None
) -> Screen:
    """Learn from an item's responses. There need not be any. `scores` is how many are scored."""
    accepted = dict(accepted or {})
    replacer = Replacer(accepted)
    distinct = {}
    for text in dict.fromkeys(typed[:MAX_RESPONSE_CHARACTERS] for typed in texts):
        words = [token.text for token in replacer.replace(text, tokenize(text))]
        distinct[digest(words)] = words
    digests = sorted(distinct)[:_MAX_TEXTS]
    learned = [distinct[key] for key in digests]
    authored = list(map(words_of, (item.prompt, item.stimulus, item.rubric)))
    pairs = _count(map(" ".join, pairwise([STOP, *words, STOP])) for words in learned + authored)
    lengths = sorted(map(len, learned))
    return Screen(
        prompt=item.prompt,
        stimulus=item.stimulus,
        rubric=item.rubric,
        accepted=accepted,
        digests=tuple(digests),
        words=dict(_count(learned)),
        families=dict(_count(filter(None, map(family, words)) for words in learned)),
        pairs=dict(pairs.most_common(_MAX_PAIRS)),
        lists=sum(map(is_list, learned)),
        usual_length=lengths[len(lengths) * 9 // 10] if len(lengths) >= _MIN_TEXTS_FOR_LENGTH else 0,
        few_scores=scores is not None and scores < _MIN_SCORES,
    )


def words_of(text: str) -> list[str]:
    return [token.text for token in tokenize(text)]


def digest(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).encode(errors="replace"))


@lru_cache(maxsize=100_000)
def family(word: str) -> str:
    """A truncated stem, which a content word shares with many misspellings. Other words have none."""
    if word in STOP_WORDS or word in NEGATORS or kind_of(word) != "word":
        return ""
    for ending in ("s", "ing", "ed", "e"):
        if len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
    return word[:_FAMILY_LETTERS]


def is_list(words: Sequence[str]) -> bool:
    """Whether three or more terms stand with next to nothing between them but "and" or "or"."""
    terms = sum(bool(family(word)) for word in words)
    stop_words = sum(word in STOP_WORDS and word not in JOINERS for word in words)
    return terms >= max(_MIN_LIST_TERMS, _TERMS_FOR_A_STOP_WORD * stop_words)


def _count(texts: Iterable[Iterable[str]]) -> Counter[str]:
    return Counter(part for parts in texts for part in dict.fromkeys(parts))
