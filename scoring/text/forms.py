"""The spellings that count as one word: its inflections, and its relatives with the same stem."""

from functools import lru_cache

from scoring.text.lexicon import Pos, frequencies, inflections, lemma, parts_of_speech
from scoring.text.stems import stem
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import kind_of
from scoring.text.variants import spelling_key
from scoring.text.wordnet import derivations, synonyms

_NUMBER_NAMES = "zero one two three four five six seven eight nine ten eleven twelve".split()
_UNITS = (
    "mm millimeter millimetre", "cm centimeter centimetre", "km kilometer kilometre", "meter metre M",
    "mg milligram", "kg kilogram", "gram G", "ml milliliter millilitre", "liter litre L",
    "second sec", "minute min", "hour hr", "day", "week", "month", "year", "inch", "mile",
    "degree", "celsius", "fahrenheit", "kelvin", "percent", "volt", "amp ampere", "ohm", "watt",
    "joule", "newton", "hz hertz",
)  # fmt: skip
# A single letter is more often a label, so "grams" finds "5 g" but "G" does not find "grams".
_QUANTITIES = {
    name: names
    for names in (*map(str.split, _UNITS), *([name, str(n)] for n, name in enumerate(_NUMBER_NAMES)))
    for name in names
    if not name.isupper()
}


def is_exact(word: str) -> bool:
    """Whether it is a number, unit, formula or label, for which no other word can stand."""
    return kind_of(word) != "word" or word in _QUANTITIES or word.removesuffix("s") in _QUANTITIES


@lru_cache(maxsize=50_000)
def forms(word: str, pos: Pos | None = None) -> frozenset[str]:
    """Porter alone would join organ with organism, so a relative must also be linked in WordNet."""
    if word in STOP_WORDS or word in NEGATORS:
        return frozenset({word})
    if is_exact(word):
        names = _QUANTITIES.get(word) or _QUANTITIES.get(word.removesuffix("s"), [word])
        return frozenset({*names, *(f"{name}s" for name in names if name.islower() and name.isalpha())})
    pos = pos if pos in parts_of_speech(word) else None
    base = lemma(word, pos)
    relatives = {other for other in derivations(base, pos) if stem(other) == stem(base)}
    relatives |= {other for other in synonyms(base, pos) if spelling_key(other) == spelling_key(base)}
    if pos == "adjective":
        relatives |= {base + "ly"}
    listed = {
        form
        for other in relatives & frequencies().keys()
        for form in inflections(other)
        if form in frequencies() or form == other + "s"
    }
    return (inflections(word, pos) | listed) - STOP_WORDS
