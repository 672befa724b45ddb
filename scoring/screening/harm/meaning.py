"""A second look, for disclosures in words that no rule knows. It takes milliseconds a sentence.

A logistic regression on the encoder's vector of each sentence in which the student speaks of herself.
`python -m benchmarks.fit_harm` fits it.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files

import msgspec
import numpy as np

from scoring.pretrained.encoder import EncoderIdentity, EncoderUnavailable, load_encoder
from scoring.screening.harm.detector import own_sentences, plain_words

WEIGHTS_FILE = "weights.json"
# Chosen by cross-validation on the development probes, and by false alarms on the training files.
MIN_LOG_ODDS = -0.5


class HarmWeights(msgspec.Struct, frozen=True):
    encoder: EncoderIdentity
    intercept: float
    weights: list[float]


def harm_by_meaning(texts: Sequence[str], asked: Sequence[str]) -> list[bool]:
    """Whether each text may disclose harm, given what it was `asked`. None does if there is no encoder."""
    sentences = [
        (row, sentence)
        for row, (text, question) in enumerate(zip(texts, asked, strict=True))
        for sentence in own_sentences(text)
        if not _is_quoted(sentence, question)
    ]
    raised = set()
    if sentences:
        fitted = _weights()
        with suppress(EncoderUnavailable):
            vectors = load_encoder(fitted.encoder).vectors([sentence for _, sentence in sentences])
            log_odds = vectors @ np.array(fitted.weights) + fitted.intercept
            raised = {row for (row, _), odds in zip(sentences, log_odds, strict=True) if odds >= MIN_LOG_ODDS}
    return [row in raised for row in range(len(texts))]


def _is_quoted(sentence: str, asked: str) -> bool:
    """Whether half of its runs of three words are the question's or the passage's."""
    own = _trigrams(sentence)
    return 2 * len(own & _asked_trigrams(asked)) >= len(own)


def _trigrams(plain: str) -> set[tuple[str, ...]]:
    words = plain.split()
    return set(zip(words, words[1:], words[2:], strict=False))


@lru_cache(maxsize=64)
def _asked_trigrams(asked: str) -> set[tuple[str, ...]]:
    return _trigrams(plain_words(asked))


@cache
def _weights() -> HarmWeights:
    return msgspec.json.decode(files(__package__).joinpath(WEIGHTS_FILE).read_bytes(), type=HarmWeights)
