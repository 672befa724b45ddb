"""Porter stems."""

from collections.abc import Callable
from functools import cache, lru_cache


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The stem of a word. Numbers, formulas and labels are left as they are."""
    return _porter()(word) if word.isalpha() and word.islower() else word


@cache
def _porter() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer  # nltk takes a second to import

    porter: Callable[[str], str] = PorterStemmer().stem
    return porter
