"""Which language an item or a response is in, by py3langid (Lui and Baldwin, 2012).

The identifier guesses on few words, so it is asked only about a text whose words are mostly not English.
Names, formulas and the item's own terms count for nothing.
"""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from scoring.arrays import mapped_tables
from scoring.cache import loaded_once
from scoring.screening.likelihood import FOREIGN
from scoring.text.lexicon import frequencies
from scoring.text.stopwords import STOP_WORDS

ENGLISH = "en"

# Rarer languages would only take probability from their large neighbours. zxx is no language at all.
_LANGUAGES = """en es fr de it pt nl sv da no fi pl cs sk hu ro hr sl tr id ms vi tl sw so cy ga ca af sq lt
    lv et ht ru uk bg sr el ar fa ur he hi bn pa gu ta te th ko ja zh am my km ne zxx""".split()
_TABLES = "nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row"
_FOLDER = "languages-1"  # in the cache. Its number must change with the languages or the tables.
_WORD = re.compile(r"(?<![\w\\])[^\W\d_]{2,}(?!\w)")
_OTHER_SCRIPT = re.compile(r"(?=[^\W\d_])[\u0400-\u1dff\u3040-\ud7ff]|[\u0386-\u03ce](?=[\u0386-\u03ce]{3})")
_CAPITALISED = r"[A-ZÀ-Þ][a-zß-ÿ]+"
_NAME = re.compile(rf"\b{_CAPITALISED}(?:,? (?:(?:d[aeiou]l?|la|le|v[ao]n|der|y) )*{_CAPITALISED})+")
_COMMON_ENGLISH = 1_000_000  # uses in SymSpell's list, whose rarer words include "agua" and "eau"
_MIN_WORDS, _MIN_WORDS_OF_AN_ITEM, _MIN_LETTERS_OF_A_SCRIPT = 2, 3, 2
_MIN_UNKNOWN_WORDS = 3
_LONGER_STOP_WORDS = STOP_WORDS - {"a", "i"}
_MAX_CHARACTERS = 1_000
# The likeliest language must be this many times likelier than the expected one, and this likely itself.
_MIN_ODDS, _MIN_PROBABILITY = 10, 0.25


def item_language(prompt: str, rubric: str) -> str:
    """The language that an item is answered in: that of a rubric in sentences, or else of all its text."""
    for text in (rubric, f"{prompt}\n{rubric}"):
        words = _words(text, ())
        if _is_other_script(text) or (len(words) >= _MIN_WORDS_OF_AN_ITEM and _is_mostly_foreign(words)):
            # A list of terms such as "vena cava, aorta" has no grammar to tell a language by.
            worded = text is not rubric or _is_other_script(text) or not FOREIGN.isdisjoint(words)
            if worded and (language := _instead_of(ENGLISH, text)):
                return language
    return ENGLISH


def is_other_language(text: str, language: str, item_words: Collection[str]) -> bool:
    """Whether a response is in another language than its item's. `item_words` are in lower case."""
    if language == ENGLISH and _is_plainly_english(text):
        return False
    words = _words(text, item_words)
    if language != ENGLISH:
        # So few words cannot tell Spanish from Portuguese.
        return len(words) > _MIN_WORDS_OF_AN_ITEM and bool(_instead_of(language, text))
    if words and _is_other_script(" ".join(words)):
        return True
    return len(words) >= _MIN_WORDS and _is_mostly_foreign(words) and bool(_instead_of(ENGLISH, text))


def _is_plainly_english(text: str) -> bool:
    """A quick sieve: it has too many stop words to be mostly foreign, whatever its other words are."""
    chunks = text[:_MAX_CHARACTERS].split()
    stops = sum(map(_LONGER_STOP_WORDS.__contains__, chunks))
    others = len(chunks) - stops
    if others > 2 * stops:
        others = len(chunks) - sum(map(_common_english().__contains__, chunks))
    return others <= 2 * stops and text.isascii()


def _words(text: str, known: Collection[str]) -> list[str]:
    """Without names, symbols such as mRNA, and the item's own terms."""
    found = (
        word
        for word in _WORD.findall(_NAME.sub("", text[:_MAX_CHARACTERS]))
        if text.isupper() or word[1:] == word[1:].lower()
    )
    return [word for word in map(str.lower, found) if word in STOP_WORDS or word not in known]


def _is_other_script(text: str) -> bool:
    letters = 0 if text.isascii() else len(_OTHER_SCRIPT.findall(text))
    return (
        letters >= _MIN_LETTERS_OF_A_SCRIPT and letters > sum(c.isascii() and c.isalpha() for c in text) / 3
    )


def _is_mostly_foreign(words: list[str]) -> bool:
    uses = frequencies()
    # With no foreign grammar or accent, a few rare words are more likely terms or misspellings.
    marked = any(word in FOREIGN or not word.isascii() for word in words)
    if not marked and sum(word not in uses for word in words) < _MIN_UNKNOWN_WORDS:
        return False
    foreign = sum(word not in _common_english() for word in words)
    return 2 * foreign >= len(words) and 2 * sum(word in STOP_WORDS for word in words) < foreign


def _instead_of(expected: str, text: str) -> str | None:
    ranked = _identifier().rank(text[:_MAX_CHARACTERS].lower())
    likeliest, probability = ranked[0]
    clear = probability >= max(_MIN_PROBABILITY, _MIN_ODDS * dict(ranked)[expected])
    return str(likeliest) if clear and likeliest != "zxx" else None


@cache
def _common_english() -> frozenset[str]:
    return frozenset(word for word, uses in frequencies().items() if uses >= _COMMON_ENGLISH) - FOREIGN


@loaded_once
def _identifier() -> Any:
    """Unpacking its tables takes half a second and 90 MB, so that is done once, and processes map them."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    def unpack() -> list[Any]:
        identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
        identifier.set_languages(_LANGUAGES)
        return [getattr(identifier, name) for name in _TABLES]

    weights, priors, languages, moves, outputs, rows = mapped_tables(_FOLDER, _TABLES, unpack)
    return LanguageIdentifier(
        weights, priors, languages.tolist(), moves.data, outputs.data, norm_probs=True, tk_row=rows.data
    )
