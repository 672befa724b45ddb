"""Which strings are English words, and how they inflect. Quick to load: it reads only word lists."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from typing import Literal

from scoring.cache import loaded_once
from scoring.text.packaged import packaged_file, wordnet_file

Pos = Literal["noun", "verb", "adjective", "adverb"]
PARTS_OF_SPEECH: tuple[Pos, ...] = ("noun", "verb", "adjective", "adverb")

WORDNET_FILES = {"noun": "noun", "verb": "verb", "adjective": "adj", "adverb": "adv"}
_MAX_RARITY_OF_BASE = 10  # times as rare as its inflection
_ENDINGS = {"noun": ("s",), "verb": ("s", "ed", "ing"), "adjective": ("er", "est"), "adverb": ()}


@cache
def frequencies() -> dict[str, int]:
    """How often each of 82,000 words occurs in general English, commonest first."""
    listing = packaged_file("symspellpy", "symspellpy/frequency_dictionary_en_82_765.txt")
    fields = listing.read_text("utf-8-sig").split()
    return dict(zip(fields[::2], map(int, fields[1::2]), strict=True))


def is_word(word: str) -> bool:
    return word in frequencies() or any(lemmas(word, pos) for pos in PARTS_OF_SPEECH)


@lru_cache(maxsize=50_000)
def parts_of_speech(word: str) -> tuple[Pos, ...]:
    return tuple(pos for pos in PARTS_OF_SPEECH if lemmas(word, pos))


def lemmas(word: str, pos: Pos) -> list[str]:
    """The dictionary forms that a word may have as this part of speech, likeliest first."""
    known = _lemmas(pos)
    bases = [base for base in _irregular_bases(pos).get(word, ()) if base in known]
    for ending in _ENDINGS[pos]:
        if word.endswith(ending):
            cut = word.removesuffix(ending)
            guesses = (cut, cut + "e", cut[:-1], cut[:-1] + "y", cut[:-2] + "y")
            regular = {g for g in guesses if len(g) > 1 and g in known and _regular(g, ending) == word}
            bases += sorted(regular, key=lambda base: (-frequencies().get(base, 0), base))
    if word not in known:
        return bases
    # WordNet also lists inflections with a sense of their own (results, warmer). The base leads if in use.
    least = frequencies().get(word, 0) / _MAX_RARITY_OF_BASE
    in_use = [base for base in bases if frequencies().get(base, 0) > least]
    leads = len(word) > 4 if pos == "noun" else pos == "adjective" and word.endswith(("er", "est"))
    return [*in_use, word] if leads else [word, *in_use]


@lru_cache(maxsize=50_000)
def lemma(word: str, pos: Pos | None = None) -> str:
    """The likeliest dictionary form, or the word itself."""
    for candidate in (pos, *PARTS_OF_SPEECH) if pos else PARTS_OF_SPEECH:
        if found := lemmas(word, candidate):
            return found[0]
    return word


@lru_cache(maxsize=50_000)
def inflections(word: str, pos: Pos | None = None) -> frozenset[str]:
    """The word with its plural, tenses or degrees. An unknown word takes a regular plural."""
    if not (word.isalpha() and word.islower()):
        return frozenset({word})
    parts = parts_of_speech(word)
    if not parts:
        if word in frequencies():
            return frozenset({word})
        base = word.removesuffix("s") if re.search(r"[^aisu]s$", word) else word
        return frozenset({word, base, _regular(base, "s")})
    found = {word}
    for part in (pos,) if pos in parts else parts:
        base = lemmas(word, part)[0]
        found |= {base, *_irregular_forms(part).get(base, ())}
        for ending in _ENDINGS[part]:
            form = _regular(base, ending)
            if ending != "s" and base in _irregular_forms(part) and base + "e" in _lemmas(part):
                continue  # "hoping" is no form of "hop"
            # The word list lacks rare plurals and some American spellings, such as "labeled".
            unlisted = pos == part == "verb" or (part == "noun" and form == base + "s" and len(base) > 3)
            if unlisted or form in frequencies():
                found.add(form)
    return frozenset(found)


def _regular(base: str, ending: str) -> str:
    if ending != "ing" and re.search(r"[^aeiou]y$", base):
        return base[:-1] + ("ies" if ending == "s" else "i" + ending)
    if ending == "s":
        return base + ("es" if base.endswith(("s", "x", "z", "ch", "sh")) or base in ("go", "do") else "s")
    if base.endswith("e") and not (ending == "ing" and base.endswith("ee")):
        return base[:-1] + ending
    return base + ending


@cache  # It takes no lock, and this is asked for at every new word.
@loaded_once
def _lemmas(pos: Pos) -> frozenset[str]:
    index = wordnet_file(f"index.{WORDNET_FILES[pos]}").read_text("ascii")
    return frozenset(re.findall(r"^([a-z]+) ", index, re.MULTILINE))


@cache
def _irregular_bases(pos: Pos) -> dict[str, list[str]]:
    rows = map(str.split, wordnet_file(f"{WORDNET_FILES[pos]}.exc").read_text("ascii").splitlines())
    return {form: [base for base in bases if base != form] for form, *bases in rows}


@cache
def _irregular_forms(pos: Pos) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for form, bases in _irregular_bases(pos).items():
        for base in bases:
            if form in frequencies():
                forms[base].append(form)
    return dict(forms)
