"""A comparison as named numbers, for whatever is fitted."""

import math

import numpy as np

from scoring.arrays import Floats
from scoring.meaning.passage import Passage
from scoring.paraphrase.comparison import Comparison
from scoring.paraphrase.distances import overlap
from scoring.pretrained.inference import Inference

_MAX_LOG_LENGTH = 3.0
_ODDS_SMOOTHING, _ODDS_SCALE = 1e-5, 5


def meaning_features(comparison: Comparison) -> dict[str, float]:
    """What bears on whether the meaning was kept. How well the response is written does not."""
    alignment = comparison.alignment
    source, response = alignment.source, alignment.response
    cosine = float(source.vector @ response.vector)
    lengths = [math.log(1 + len(content.positions)) for content in (source, response)]
    kinds = {conflict.kind for conflict in comparison.conflicts}
    features = {
        "lsa": comparison.indices.lsa,
        "cosine": cosine,
        "cosine squared": cosine * abs(cosine),
        "entail forward": comparison.indices.entail_forward,
        "entail reverse": comparison.indices.entail_reverse,
        "letters shared": overlap(_trigrams(source.passage), _trigrams(response.passage)),
        "numbers shared": overlap(_numbers(source.passage), _numbers(response.passage)),
        "length": min(*lengths, _MAX_LOG_LENGTH),
        "shorter": max(lengths[0] - lengths[1], 0),
        "longer": max(lengths[1] - lengths[0], 0),
        "number changed": float("number" in kinds),
        "negation changed": float("negation" in kinds),
        "opposite": float("opposite" in kinds),
        "roles swapped": float("swap" in kinds),
    }
    for side, content, axis in (("kept", source, 1), ("grounded", response, 0)):
        nearness = alignment.nearness.max(axis=axis, initial=0)
        features |= {
            f"{side} same": content.share(alignment.same.max(axis=axis, initial=False)),
            f"{side} kin": content.share(alignment.kinship.max(axis=axis, initial=0)),
            f"{side} near": content.share(nearness),
            f"{side} vectors": content.share(alignment.cosines.max(axis=axis, initial=0)),
            f"{side} least": float(nearness.min()) if len(nearness) else 0.0,
        }
    return features | (_inferred(comparison.inference, cosine) if comparison.inference else {})


def meaning_vectors(comparison: Comparison) -> list[Floats]:
    """How the two texts' vectors differ and agree, and what the inference model made of them."""
    source, response = comparison.alignment.source.vector, comparison.alignment.response.vector
    blocks = [np.abs(source - response), source * response]
    return [*blocks, comparison.inference.summaries.ravel()] if comparison.inference else blocks


def _inferred(inference: Inference, cosine: float) -> dict[str, float]:
    """Each also times the cosine: the model calls unrelated texts contradictory, which is no news."""
    entails = sorted((inference.entails_forward, inference.entails_reverse))
    contradicts = (inference.contradicts_forward + inference.contradicts_reverse) / 2
    features = {
        "entails both ways": entails[0],
        "entails one way": entails[1],
        "contradicts": contradicts,
        "entails both ways, odds": _log_odds(entails[0]),
        "entails one way, odds": _log_odds(entails[1]),
        "contradicts, odds": _log_odds(contradicts),
    }
    return features | {f"{name} by cosine": value * cosine for name, value in features.items()}


def _log_odds(chance: float) -> float:
    return math.log((chance + _ODDS_SMOOTHING) / (1 - chance + _ODDS_SMOOTHING)) / _ODDS_SCALE


def _trigrams(passage: Passage) -> list[str]:
    text = " ".join(["", *(passage.words[at] for at in passage.content), ""])
    return [text[at : at + 3] for at in range(len(text) - 2)]


def _numbers(passage: Passage) -> list[str]:
    return [term for term in passage.roots if term[-1:].isdigit()]
