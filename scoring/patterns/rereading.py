"""Keeping responses in normal form as a scheme's decisions change, without normalising them all again.

A general cache cannot say which responses a decision touches. On 1,672 responses this takes about 10 ms for
each preview, where normalising them all takes 55 ms.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from msgspec import Struct
from rapidfuzz import process
from rapidfuzz.distance import OSA

from scoring.patterns.corpus import Corpus
from scoring.patterns.reading import Reader
from scoring.text.normal import NEGATED, Normaliser
from scoring.text.spelling import MAX_SLIPS, Speller
from scoring.text.tokens import Token

# The scheme as it stands must outlast a few previews, since the next one starts from it.
_KEPT = 4


class _Normalised(Struct, frozen=True):
    corpus: Corpus
    speller: Speller
    replacements: dict[str, str]

    def differences(self, reader: Reader) -> tuple[frozenset[str], set[str]]:
        """The speller's terms, and the replaced phrases, that are not the same for a reader."""
        phrases = {phrase for phrase, _ in self.replacements.items() ^ reader.replacements.items()}
        return self.speller.terms ^ reader.normaliser.speller.terms, phrases


class Rereader:
    def __init__(self, corpus: Corpus, tokens: Sequence[list[Token]], normaliser: Normaliser) -> None:
        """`tokens` are the responses' own, before any repair."""
        self._tokens = tokens
        self._first = _Normalised(corpus, normaliser.speller, {})
        # One value, swapped whole, so that threads can share the object.
        self._recent: tuple[_Normalised, ...] = ()

    def corpus(self, reader: Reader) -> Corpus:
        recent = self._recent
        start = min((*recent, self._first), key=lambda each: sum(map(len, each.differences(reader))))
        terms, phrases = start.differences(reader)
        kept = [start]
        if terms or phrases:
            normaliser, corpus = reader.normaliser, start.corpus
            rows = {*self._respelt(terms, start.speller, normaliser.speller), *_replaced(phrases, start)}
            fresh = {row: normaliser.normalise(corpus.texts[row].typed, self._tokens[row]) for row in rows}
            if any(text != corpus.texts[row] for row, text in fresh.items()):
                corpus = Corpus([fresh.get(row, text) for row, text in enumerate(corpus.texts)])
            kept.insert(0, _Normalised(corpus, normaliser.speller, reader.replacements))
        self._recent = (*kept, *(each for each in recent if each is not start))[:_KEPT]
        return kept[0].corpus

    def _respelt(self, terms: frozenset[str], old: Speller, new: Speller) -> Iterator[int]:
        """The rows in which one of the terms may change a repair, or whether two words are joined."""
        for term in terms:
            near = process.extract(
                term, self._unknown, scorer=OSA.distance, score_cutoff=MAX_SLIPS, limit=None
            )
            slips = [word for word, distance, _ in near if distance <= len(word) // 2]
            for word in (*slips, *(word for word in self._unknown if term in word)):
                if old.repair(word) != new.repair(word):
                    yield from self._rows_of_unknown[word]
            yield from self._rows_that_join.get(term.lower(), ())
        added = (old.terms | new.terms) - self._first.speller.known
        for whole in {*terms, *(word for word in added if any(term in word for term in terms))}:
            # A word is split where it occurs more often once the spaces are closed up.
            for row, letters in enumerate(self._letters):
                if whole in letters and letters.count(whole) > self._spaced[row].count(whole):
                    yield row

    @cached_property
    def _spaced(self) -> list[str]:
        return [" ".join([token.text for token in tokens]).lower() for tokens in self._tokens]

    @cached_property
    def _letters(self) -> list[str]:
        return [spaced.replace(" ", "") for spaced in self._spaced]

    @cached_property
    def _rows_that_join(self) -> dict[str, list[int]]:
        """For each word, the rows where it and its neighbour make a known word."""
        known, rows = self._first.speller.known, defaultdict(list)
        for row, spaced in enumerate(self._spaced):
            for first, second in pairwise(spaced.split()):
                if first + second in known:
                    rows[first].append(row)
                    rows[second].append(row)
        return rows

    @cached_property
    def _rows_of_unknown(self) -> dict[str, list[int]]:
        known, rows = self._first.speller.known, defaultdict(list)
        for row, tokens in enumerate(self._tokens):
            for word in {token.text for token in tokens} - known:
                rows[word].append(row)
        return rows

    @cached_property
    def _unknown(self) -> list[str]:
        return sorted(self._rows_of_unknown)


def _replaced(phrases: set[str], start: _Normalised) -> list[int]:
    """The rows that hold one of the phrases, or the head word that some of it is now read as."""
    words = {word for phrase in phrases for word in phrase.split()}
    heads = (head for phrase, head in start.replacements.items() if words.intersection(phrase.split()))
    longest = {max(phrase.split(), key=len) for phrase in (*phrases, *heads)}
    found = start.corpus.positions(frozenset(longest).union(word + NEGATED for word in longest))
    rows: list[int] = np.flatnonzero(start.corpus.rows(found)).tolist()
    return rows
