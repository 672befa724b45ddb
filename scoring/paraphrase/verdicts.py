"""The verdict on a comparison. The limits were set on benchmarks/probes/paraphrase-dev.csv."""

import numpy as np
from msgspec import Struct

from scoring.meaning.alignment import Alignment
from scoring.meaning.conflicts import Conflict, cancelled_negations
from scoring.paraphrase.assessment import ParaphraseVerdict
from scoring.paraphrase.comparison import Comparison
from scoring.paraphrase.copying import is_copy
from scoring.paraphrase.tools import Level
from scoring.text.lexicon import is_word
from scoring.text.stopwords import STOP_WORDS


class _Limits(Struct, frozen=True):
    on_topic: float
    """The least cosine of the two texts, and nearness of the response's words, taken together."""
    kept: float
    """The least nearness of the source's words."""
    shortfall: float
    """How far that may lie below the nearness of the response's words. A fragment's are all in the source."""


_LIMITS: dict[Level, _Limits] = {
    "inference": _Limits(on_topic=0.7, kept=0.57, shortfall=0.15),
    "encoder": _Limits(on_topic=0.7, kept=0.5, shortfall=0.19),
    "wordnet": _Limits(on_topic=0.5, kept=0.3, shortfall=0.25),
}
# The inference model's probabilities.
_SURELY_ENTAILS, _ENTAILS, _MAY_ENTAIL = 0.9, 0.6, 0.3
_CONTRADICTS, _REARRANGED_CONTRADICTS, _CLEARLY_CONTRADICTS = 0.5, 0.15, 0.8
_COVERS_SOURCE = 0.5
# Factors on the limits: for one sentence of several, and where the response entails its source.
_SENTENCE_KEPT, _COVERED_KEPT, _COVERED_SHORTFALL = 0.7, 0.6, 2.5
_SHORT = 0.6  # of the source's content words


def verdict_of(comparison: Comparison, level: Level) -> ParaphraseVerdict:
    alignment, limits = comparison.alignment, _LIMITS[level]
    source, response = alignment.source, alignment.response
    flags = {flag.kind: flag.withholds for flag in comparison.flags}
    if not comparison.response.words or flags.get("gibberish") or flags.keys() & {"keyword_list", "shuffled"}:
        return "garbage"
    if comparison.source.roots == comparison.response.roots:
        return "too_similar"
    if float(source.vector @ response.vector) + response.share(alignment.grounded) < limits.on_topic:
        is_language = "other_language" in flags or _is_english(comparison.response.words)
        return (
            "irrelevant" if is_language and flags.keys().isdisjoint({"gibberish", "repeated"}) else "garbage"
        )
    if standing_conflicts(comparison) or _is_contradicted(comparison):
        return "meaning_changed"
    if _is_incomplete(comparison, limits):
        return "incomplete"
    return "too_similar" if is_copy(comparison.source, comparison.response) else "good"


def standing_conflicts(comparison: Comparison) -> list[Conflict]:
    """Those that the inference model does not overrule.

    It sees through "bought from" for "sold to", but is itself weak on roles and numbers, and blind to cause.
    """
    inference = comparison.inference
    if inference is None:
        # Nothing can confirm that two denials are one, and praising a contradiction is the worse mistake.
        return comparison.conflicts or cancelled_negations(comparison.alignment)
    if inference.contradicts_forward + inference.contradicts_reverse > _CLEARLY_CONTRADICTS:
        return comparison.conflicts
    forward, reverse = inference.entails_forward, inference.entails_reverse

    def stands(conflict: Conflict) -> bool:
        if conflict.is_plain:
            return True
        match conflict.kind:
            case "swap" if ("by" in comparison.source.words) != ("by" in comparison.response.words):
                return True  # It takes a passive to follow from its active, whichever way round.
            case "swap":
                return min(forward, reverse) < _SURELY_ENTAILS or is_copy(
                    comparison.source, comparison.response
                )
            case "number":
                return forward < _SURELY_ENTAILS
            case "opposite":
                return max(forward, reverse) < _MAY_ENTAIL
            case "negation":
                # Where the response entails its source, a denial that it adds is about something more.
                return max(forward, reverse) < _ENTAILS or (forward < _MAY_ENTAIL and conflict.in_source)
        return True

    return list(filter(stands, comparison.conflicts))


def _is_contradicted(comparison: Comparison) -> bool:
    """Read mostly forward: in reverse, the model often finds a mere fragment to contradict its source."""
    inference = comparison.inference
    if inference is None:
        return False
    rearranged = inference.contradicts_reverse > _CLEARLY_CONTRADICTS and is_copy(
        comparison.source, comparison.response
    )
    if inference.contradicts_forward < (_REARRANGED_CONTRADICTS if rearranged else _CONTRADICTS):
        return False
    return bool(comparison.conflicts) or not _is_word_for_word(comparison.alignment)


def _is_word_for_word(alignment: Alignment) -> bool:
    """Whether the only changes are close kin in their words' places."""
    source, response = alignment.source.passage, alignment.response.passage
    if len(source.words) != len(response.words):
        return False
    rows, columns = np.nonzero(alignment.kinship)
    kin = {(source.content[row], response.content[column]) for row, column in zip(rows, columns, strict=True)}
    return all(source.roots[at] == term or (at, at) in kin for at, term in enumerate(response.roots))


def _is_incomplete(comparison: Comparison, limits: _Limits) -> bool:
    alignment = comparison.alignment
    source, kept = alignment.source, alignment.source.share(alignment.kept)
    by_sentence = source.by_sentence(alignment.kept)
    if len(by_sentence) > 1 and min(by_sentence) < _SENTENCE_KEPT * limits.kept:
        return True
    shortfall = alignment.response.share(alignment.grounded) - kept
    if comparison.inference and comparison.inference.entails_reverse >= _COVERS_SOURCE:
        return kept < _COVERED_KEPT * limits.kept or shortfall > _COVERED_SHORTFALL * limits.shortfall
    is_short = len(alignment.response.positions) <= _SHORT * len(source.positions)
    return is_short or kept < limits.kept or shortfall > limits.shortfall


def _is_english(words: list[str]) -> bool:
    return 2 * sum(
        word in STOP_WORDS or (len(word) > 1 and word.isalpha() and is_word(word)) for word in words
    ) > len(words)
