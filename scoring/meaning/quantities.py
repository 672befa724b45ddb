"""The numbers of a passage, in digits or in words, and which of them a response has changed."""

import re
from collections.abc import Iterator

from scoring.meaning.passage import Passage

_MULTIPLES = {"hundred": 100, "thousand": 1_000, "million": 1_000_000, "billion": 1_000_000_000}
_ROUNDED = frozenset("about around nearly almost roughly approximately like over than under".split())
_DIGITS = re.compile(r"-?[0-9]{1,30}(\.[0-9]+)?")


def changed_numbers(source: Passage, response: Passage) -> Iterator[tuple[int, int]]:
    """Where a number is gone from the source, and where another has come. "About 100" may stand for 98."""
    before, after = _values(source), _values(response)
    gone = {value: at for value, at in before.items() if value not in after}
    for value, at in after.items():
        slack = 0.1 * abs(value) if _ROUNDED.intersection(response.words[max(at - 2, 0) : at]) else 0
        if gone and value not in before and all(abs(value - other) > slack for other in gone):
            yield gone[min(gone, key=lambda other: abs(other - value))], at


def _values(passage: Passage) -> dict[float, int]:
    """Where each starts. "Two hundred and five" is one number, and a lone "one" is more often a pronoun."""
    found: dict[int, float] = {}
    start = end = -3
    for at, (word, term) in enumerate(zip(passage.words, passage.roots, strict=True)):
        if word not in _MULTIPLES and not _DIGITS.fullmatch(term):
            continue
        adjoins = at == end + 1 or (
            at == end + 2 and passage.words[end] in _MULTIPLES and passage.words[at - 1] == "and"
        )
        if word in _MULTIPLES and adjoins:
            # In "two thousand five hundred", only the five is multiplied.
            smaller = found[start] % _MULTIPLES[word] if found[start] > _MULTIPLES[word] else found[start]
            found[start] += smaller * (_MULTIPLES[word] - 1)
        elif adjoins and word.isalpha() and passage.words[end].isalpha() and found[start] % 10 == 0:
            found[start] += float(term)
        else:
            start, found[at] = at, float(_MULTIPLES.get(word, term))
        end = at
    return {round(value, 6): at for at, value in found.items() if value != 1 or passage.words[at] != "one"}
