"""Assessing paraphrases: from a source and a response to figures, a verdict and advice."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import TypeVar

from msgspec import Struct

from scoring.arrays import Floats
from scoring.items import Progress, no_progress
from scoring.paraphrase.assessment import SCALE, Assessment, ParaphraseVerdict
from scoring.paraphrase.comparison import Comparison, Source
from scoring.paraphrase.copying import copy_ratio, lexical_similarity, syntactic_similarity
from scoring.paraphrase.features import meaning_features, meaning_vectors
from scoring.paraphrase.feedback import Feedback
from scoring.paraphrase.semantic import Weights, shipped_weights
from scoring.paraphrase.tools import ParaphraseTools, best_paraphrase_tools
from scoring.paraphrase.verdicts import verdict_of
from scoring.pretrained.encoder import cores

# Quality is set by rule, not fitted: similarity labels would reward a copy. Each verdict has its band.
_QUALITY: dict[ParaphraseVerdict, tuple[float, float]] = {
    "good": (3.5, 6.0),
    "too_similar": (1.3, 3.4),
    "incomplete": (1.5, 3.4),
    "meaning_changed": (1.0, 2.5),
    "irrelevant": (1.0, 1.0),
    "garbage": (1.0, 1.0),
}
# The share of its meaning that a text can keep while it says something else.
_KEPT_WHEN_CHANGED, _SLOPE_WHEN_CHANGED = 0.5, 0.25
# Within a band: how much meaning and how much change earn full merit, and what no change or bad writing cost.
_FULL_MEANING, _FULL_CHANGE, _LEXICAL_WEIGHT = 0.9, 1.7, 0.5
_CHANGE_WEIGHT, _WRITING_WEIGHT = 0.9, 0.15
_CHUNK = 32

_Input = TypeVar("_Input")


class Measured(Struct, frozen=True):
    """An assessment, with what a model of people's ratings learns from."""

    assessment: Assessment
    features: dict[str, float]
    vectors: list[Floats]


class Assessor:
    """Safe to share between threads. A pair's assessment never depends on the pairs beside it."""

    def __init__(self, tools: ParaphraseTools | None = None) -> None:
        self.tools = tools or best_paraphrase_tools()
        self._source = lru_cache(maxsize=64)(partial(Source, tools=self.tools))

    def assess(self, source: str, response: str) -> Assessment:
        return self._measure((source, response)).assessment

    def measure(self, pairs: Sequence[tuple[str, str]], progress: Progress = no_progress) -> list[Measured]:
        """For pairs of a source and a response."""
        return on_all_cores(self._measure, pairs, progress)

    def _measure(self, pair: tuple[str, str]) -> Measured:
        return measure(self._source(pair[0]), pair[1], shipped_weights(self.tools.level))


def measure(source: Source, response: str, weights: Weights) -> Measured:
    comparison = source.compare(response)
    features = meaning_features(comparison)
    assessment = _assess(
        comparison, verdict_of(comparison, source.tools.level), weights.meaning_kept(features)
    )
    return Measured(assessment, features, meaning_vectors(comparison))


def on_all_cores(
    work: Callable[[_Input], Measured], inputs: Sequence[_Input], progress: Progress
) -> list[Measured]:
    """Threads suffice: most of the time goes to the pretrained models, which release the interpreter."""
    # The first goes alone, or each thread would load or build its own copy of what they all need.
    done = [work(each) for each in inputs[:1]]
    with ThreadPoolExecutor(cores()) as threads:
        for start in range(1, len(inputs), _CHUNK):
            progress(start / len(inputs), "Assessing paraphrases")
            done += threads.map(work, inputs[start : start + _CHUNK])
    return done


def _assess(comparison: Comparison, verdict: ParaphraseVerdict, kept: float) -> Assessment:
    source, response = comparison.source, comparison.response
    if not response.words:
        kept = 0.0
    elif source.words == response.words:
        kept = 1.0
    elif verdict == "meaning_changed":
        kept = min(kept, _KEPT_WHEN_CHANGED + (kept - _KEPT_WHEN_CHANGED) * _SLOPE_WHEN_CHANGED)
    syntactic = syntactic_similarity(source, response) if response.words else 0.0
    lexical = lexical_similarity(source, response)
    merit = _merit(comparison, kept, syntactic, lexical)
    lowest, highest = _QUALITY[verdict]
    feedback = Feedback(comparison, verdict)
    source_highlights, response_highlights = feedback.highlights()
    return Assessment(
        quality=lowest + (highest - lowest) * merit,
        semantic=SCALE.from_fraction(kept),
        lexical=SCALE.from_fraction(lexical),
        syntactic=SCALE.from_fraction(syntactic),
        verdict=verdict,
        advice=feedback.advice(lexical, syntactic),
        indices=comparison.indices,
        source_highlights=source_highlights,
        response_highlights=response_highlights,
        flags=comparison.flags,
        repairs=tuple(response.changes),
    )


def _merit(comparison: Comparison, kept: float, syntactic: float, lexical: float) -> float:
    """The paper found quality to rest on meaning first, then changed structure, then a little on writing."""
    copied = copy_ratio(comparison.source, comparison.response)
    changed = min(1.0, (2 - syntactic - copied + _LEXICAL_WEIGHT * (1 - lexical)) / _FULL_CHANGE)
    written = SCALE.to_fraction(comparison.indices.writing_quality)
    meaning = min(1.0, kept / _FULL_MEANING)
    return meaning * (1 - _CHANGE_WEIGHT * (1 - changed)) * (1 - _WRITING_WEIGHT * (1 - written))
