"""Porter stems."""

from collections.abc import Callable
from functools import cache, lru_cache


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The stem of a word. Numbers, formulas and labels are left as they are."""
    return _porter()(word) if word.isalpha() and word.islower() else word


@cache
def _porter() -> Callable[[str], str]:
    import nltk  # Slow, so not at the top. Whole, since threads that import parts of it can deadlock.

    porter: Callable[[str], str] = nltk.PorterStemmer().stem
    return porter
