"""The numbers of a passage, in digits or in words, and which of them a response has changed."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from scoring.meaning.passage import Passage
from scoring.meaning.values.numerals import numerals

_ROUNDED = frozenset("about around nearly almost roughly approximately like over than under".split())


def changed_numbers(source: Passage, response: Passage) -> Iterator[tuple[int, int]]:
    """Where a number is gone from the source, and where another has come. "About 100" may stand for 98."""
    before = _values(source)
    after = _values(response) if before else {}
    gone = {value: at for value, at in before.items() if value not in after}
    for value, at in after.items():
        slack = 0.1 * abs(value) if _ROUNDED.intersection(response.words[max(at - 2, 0) : at]) else 0
        if gone and value not in before and all(abs(value - other) > slack for other in gone):
            yield gone[min(gone, key=lambda other: abs(other - value))], at


def _values(passage: Passage) -> dict[float, int]:
    """Where each starts. A lone "one" is more often a pronoun, and "half" or "second" is no count."""
    text = " ".join(passage.words)
    ends = list(accumulate(len(word) + 1 for word in passage.words))
    return {
        float(numeral.value): bisect_right(ends, numeral.start)
        for numeral in numerals(text, listed=True)
        if numeral.value is not None
        and numeral.form != "ordinal"
        and (numeral.form != "words" or numeral.value.denominator == 1)
        and text[numeral.start : numeral.end] != "one"
    }
