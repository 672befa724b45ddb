"""Responses in normal form, laid end to end so that a pattern is matched against all of them at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from scoring.text.normal import NormalText
from scoring.text.tokens import STOP

_END = ""


class Corpus:
    """Each word has a position, and a set of positions is the bits of one integer.

    One more position, holding no word, follows each response.
    """

    def __init__(self, texts: Sequence[NormalText]) -> None:
        self.texts = texts
        numbering: dict[str, int] = defaultdict(count(2).__next__, {_END: 0, STOP: 1})
        words = chain.from_iterable((*text.words, _END) for text in texts)
        self.word_ids: NDArray[np.intp] = np.fromiter(map(numbering.__getitem__, words), np.intp)
        self.vocabulary = dict(numbering)
        self.end_positions = np.flatnonzero(self.word_ids == 0)
        self._end_bytes = self.end_positions >> 3
        self._end_bits = (1 << (self.end_positions & 7)).astype(np.uint8)
        self.positions = lru_cache(maxsize=512)(self._positions)
        everywhere = (1 << len(self.word_ids)) - 1
        self.ends = self.positions(frozenset({_END}))
        self.stops = self.positions(frozenset({_END, STOP}))
        self.in_response = everywhere ^ self.ends
        self.in_sentence = everywhere ^ self.stops

    def __len__(self) -> int:
        return len(self.texts)

    def _positions(self, words: frozenset[str]) -> int:
        if self.vocabulary.keys().isdisjoint(words):
            return 0
        ids = [self.vocabulary[word] for word in self.vocabulary.keys() & words]
        wanted = np.zeros(len(self.vocabulary), bool)
        wanted[ids] = True
        return int.from_bytes(np.packbits(wanted[self.word_ids], bitorder="little").tobytes(), "little")

    def sentences_with(self, positions: int) -> int:
        """The closing position of each sentence that holds one: the addition carries up to it."""
        return (positions + self.in_sentence) & self.stops

    def responses_with(self, positions: int) -> int:
        return (((positions & self.in_response) + self.in_response) | positions) & self.ends

    def rows(self, positions: int) -> NDArray[np.bool_]:
        """For each response, whether it holds one of the positions."""
        if not positions:
            return np.zeros(len(self.texts), bool)
        ends = self.responses_with(positions).to_bytes(len(self.word_ids) // 8 + 1, "little")
        return np.asarray(np.frombuffer(ends, np.uint8)[self._end_bytes] & self._end_bits, bool)
