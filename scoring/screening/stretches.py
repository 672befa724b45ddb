"""Stretches of a response's words: finding those with strong evidence, and placing them in the text."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from scoring.arrays import Floats
from scoring.text.stopwords import STOP_WORDS
from scoring.text.tokens import STOP, Span, Token

Stretch = tuple[int, int]
"""From one word's position up to another's."""


def best_sums(evidence: Floats) -> Floats:
    """For each word, the greatest sum of a stretch that ends there: the maximum subarray, or CUSUM."""
    sums = evidence.cumsum(axis=0)
    strongest: Floats = sums - np.minimum(np.minimum.accumulate(sums), 0)
    return strongest


def strong_stretches(evidence: Floats, edges: Sequence[int], limit: float) -> list[Stretch]:
    """The stretches whose evidence reaches the limit. They start and end at the edges given."""
    found = []
    start = best_end = 0
    total = best = 0.0
    for end, weight in zip(edges[1:], np.add.reduceat(evidence, edges[:-1]).tolist(), strict=True):
        total += weight
        if total >= best:
            best, best_end = total, end
        if total <= 0 or end == edges[-1]:
            if best >= limit:
                found.append((start, best_end))
            start, total, best = end, 0.0, 0.0
    return found


def sentence_edges(text: str, tokens: list[Token]) -> list[int]:
    """Where sentences start, then the end. Students often drop the full stop but keep the next capital."""
    capitals = [text[token.start].isupper() for token in tokens]
    starts = [
        at
        for at, (before, token) in enumerate(pairwise(tokens), start=1)
        if before.text == STOP or (token.text in STOP_WORDS and capitals[at] and not capitals[at - 1])
    ]
    return [0, *starts, len(tokens)]


def spans_of(text: str, tokens: list[Token], stretches: list[Stretch]) -> tuple[Span, ...]:
    """Where the stretches lie, each with the punctuation that closes it."""
    dropped = np.zeros(len(tokens), dtype=bool)
    for start, end in stretches:
        dropped[start:end] = True
    edges = np.flatnonzero(np.diff(dropped, prepend=False, append=False)).tolist()
    spans = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        opens_sentence = start == 0 or tokens[start - 1].text == STOP
        end += opens_sentence and end < len(tokens) and tokens[end].text == STOP
        spans.append(Span(tokens[start].start, tokens[end].start if end < len(tokens) else len(text)))
    return tuple(spans)
