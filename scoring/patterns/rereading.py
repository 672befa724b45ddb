"""Keeping responses in normal form as a scheme's decisions change, without normalising them all again."""

from collections.abc import Sequence
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from scoring.patterns.corpus import Corpus
from scoring.patterns.reading import Reader
from scoring.text.normal import Normaliser
from scoring.text.spelling import MAX_SLIPS
from scoring.text.tokens import Token


class Rereader:
    def __init__(self, corpus: Corpus, tokens: Sequence[list[Token]], normaliser: Normaliser) -> None:
        """`tokens` are the responses' own, before any repair."""
        self._tokens = tokens
        self._known = normaliser.speller.known
        # One value, swapped whole, so that threads can share the object.
        self._last: tuple[Corpus, frozenset[str], dict[str, str]] = corpus, normaliser.speller.terms, {}

    def corpus(self, reader: Reader) -> Corpus:
        corpus, terms, replaced = self._last
        normaliser = reader.normaliser
        phrases = {phrase for phrase, _ in replaced.items() ^ reader.replacements.items()}
        changed = {
            max(words.lower().split(), key=len) for words in phrases | (terms ^ normaliser.speller.terms)
        }
        if changed:
            for word in list(changed):
                near = process.extract(
                    word, self._unknown, scorer=OSA.distance, score_cutoff=MAX_SLIPS, limit=None
                )
                changed.update(other for other, distance, _ in near if distance <= len(other) // 2)
            needles = [word for word in changed if not any(other in word for other in changed - {word})]
            corpus = Corpus(
                [
                    normaliser.normalise(text.typed, tokens)
                    if any(map(letters.__contains__, needles))
                    else text
                    for text, tokens, letters in zip(corpus.texts, self._tokens, self._letters, strict=True)
                ]
            )
            self._last = corpus, normaliser.speller.terms, reader.replacements
        return corpus

    @cached_property
    def _letters(self) -> list[str]:
        """Each response with its spaces closed up, in which a split or joined word can be found too."""
        return ["".join([token.text for token in tokens]).lower() for tokens in self._tokens]

    @cached_property
    def _unknown(self) -> list[str]:
        return sorted({token.text for tokens in self._tokens for token in tokens} - self._known)
