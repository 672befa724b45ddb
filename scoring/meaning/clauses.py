"""A response cut into clauses, so that a finding can rest on one place in it and quote that place."""

import re
import zlib
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import pairwise

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats, Integers
from scoring.pretrained.encoder import Encoder
from scoring.text.normal import NormalText
from scoring.text.stopwords import STOP_WORDS
from scoring.text.tokens import Span

TERM_BUCKETS = 8_192

_BOUNDARY = re.compile(
    r"[.!?;,]\s+|\n+|(?<=[a-z]{2})[.!?](?=[A-Z\d])|\s(?=(?:and|but|because|so|then|also)\b)"
)
_MIN_CLAUSE_WORDS = 3
_STOP_PIECE_WEIGHT = 0.1
_PAIR_MIXER = 31


class Segments(Struct, frozen=True):
    """One text's clauses. Even an empty text has one."""

    spans: tuple[Span, ...]
    first_pieces: Integers
    """The encoder's word piece at which each starts."""
    weights: Floats
    """For each word piece: 1, or little for a function word or a sign."""
    terms: tuple[Integers, ...]
    """Each clause's word pieces and pairs of them, hashed to `TERM_BUCKETS`."""


class Clauses(Struct, frozen=True, kw_only=True):
    """The clauses of many responses, end to end. The similarities are clauses by ideas."""

    starts: Integers
    """The first clause of each response, and then the number of clauses."""
    segments: list[Segments]
    spans: list[Span]
    """In the responses as read."""
    vectors: Floats
    recall: Floats
    weakest: Floats
    """The soft minimum of recall, over the word pieces that tell the idea from the others."""
    weakest_of_all: Floats
    """The same over all its content words, so that the subject counts though the question names it."""
    precision: Floats
    weights: Floats
    """How much each clause says that the question does not."""

    @property
    def owners(self) -> Integers:
        """The response of each clause."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def best(self, values: Floats) -> Integers:
        """Responses by ideas: the response's first clause with the greatest of the values."""
        greatest = np.maximum.reduceat(values, self.starts[:-1])[self.owners]
        places = np.where(values == greatest, np.arange(len(values))[:, None], len(values))
        first: Integers = np.minimum.reduceat(places, self.starts[:-1])
        return first


@lru_cache(maxsize=8_192)
def segment(encoder: Encoder, text: str) -> Segments:
    offsets = encoder.offsets(text)
    piece_starts = [start for start, _ in offsets]
    cuts = [0]
    for cut in (boundary.end() for boundary in _BOUNDARY.finditer(text)):
        is_long_enough = len(text[cuts[-1] : cut].split()) >= _MIN_CLAUSE_WORDS
        if is_long_enough and bisect_left(piece_starts, cuts[-1]) < bisect_left(piece_starts, cut) < len(
            offsets
        ):
            cuts.append(cut)
    words = [text[start:end].lower() for start, end in offsets]
    hashes = np.array([zlib.crc32(word.encode(errors="replace")) for word in words], np.int64)
    first_pieces = np.searchsorted(piece_starts, cuts)
    by_clause = (hashes[first:stop] for first, stop in pairwise([*first_pieces, len(words)]))
    return Segments(
        spans=tuple(map(Span, cuts, [*cuts[1:], len(text)])),
        first_pieces=first_pieces,
        terms=tuple(np.concatenate([h, _PAIR_MIXER * h[:-1] + h[1:]]) % TERM_BUCKETS for h in by_clause),
        weights=np.array([1 if w.isalnum() and w not in STOP_WORDS else _STOP_PIECE_WEIGHT for w in words]),
    )


def as_typed(normal: NormalText, span: Span) -> Span:
    """Where a span of `normal.as_read()` lies in what was typed, without spaces or stops at its ends."""
    start, end = span.start, span.end
    if normal.repairs or normal.replacements:
        tokens = normal.tokens
        first = bisect_right(tokens, start, key=lambda token: len(normal.as_read(0, token.end)))
        last = bisect_left(tokens, end, key=lambda token: len(normal.as_read(0, token.start))) - 1
        start, end = (tokens[first].start, tokens[last].end) if first <= last else (0, 0)
    quoted = normal.typed[start:end]
    return Span(start + len(quoted) - len(quoted.lstrip()), start + len(quoted.rstrip(" \t\r\n.,;")))
