"""From raw scores to machine scores: cut points, findings, flags, then rules. Held-out and new ones alike."""

from collections.abc import Sequence
from itertools import compress

from msgspec import Struct

from scoring.arrays import Floats
from scoring.features.batches import Batch
from scoring.items import MAX_RESPONSE_CHARACTERS, Scale
from scoring.patterns.corpus import Corpus
from scoring.patterns.marking import bound
from scoring.patterns.scheme import Rule
from scoring.screening.kinds import Flag
from scoring.screening.screener import Screened
from scoring.training.calibration import Calibration
from scoring.training.marking import RubricScore, score_by_rubric
from scoring.training.results import MachineScore

DIGITS = 4
# Confidence is multiplied by these for a flag, and for a score that is far from the marking table's.
_FLAGGED_FACTOR, _CONTRADICTED_FACTOR = 0.5, 0.85
_CERTAIN = 0.99
_MAX_AGAINST_FINDINGS = 0.5  # the most confidence that the findings give to a score other than their own
# A score under this confidence goes to a person, while the findings have over this weight in it.
UNSURE_BELOW, _MIN_FINDINGS_WEIGHT = 0.6, 0.5
_FOR_A_PERSON = Flag("needs_person", "The response gives an answer that the machine cannot check.")
# An exact answer, such as a formula, can look like any of these.
_MISLEADING_FLAGS = (
    "blank",
    "gibberish",
    "keyword_list",
    "shuffled",
    "prompt_copy",
    "off_topic",
    "other_language",
)


class RawPrediction(Struct, frozen=True, kw_only=True, gc=False):
    """A response's raw score, and all else that is known of it before the cut points are fitted."""

    raw: float
    by_rubric: RubricScore | None = None
    """What the marking table makes of its findings."""
    flags: tuple[Flag, ...]
    ideas: tuple[str, ...]
    contradicted: tuple[str, ...] = ()
    rules: tuple[Rule, ...]
    feedback: str = ""


def predictions(
    raw: Floats, batch: Batch, typed: Sequence[str], screened: Sequence[Screened]
) -> list[RawPrediction]:
    """Join the estimators' raw scores to each response's findings, flags and rules."""
    findings, ids = batch.findings, [idea.id for idea in batch.scheme.ideas]
    rubric_results, rules = score_by_rubric(findings, batch.scale, typed), _rules(batch, typed, screened)
    flags = [
        _flags(seen.flags, by_rubric, batch.scale)
        for seen, by_rubric in zip(screened, rubric_results, strict=True)
    ]
    return [
        RawPrediction(
            raw=batch.scale.minimum if is_withheld(flags[row]) else round(float(raw[row]), DIGITS),
            by_rubric=rubric_results[row],
            flags=flags[row],
            ideas=tuple(compress(ids, stated)),
            contradicted=tuple(compress(ids, denied)),
            rules=rules[row],
        )
        for row, (stated, denied) in enumerate(
            zip(findings.stated.tolist(), findings.contradicted.tolist(), strict=True)
        )
    ]


def machine_scores(predicted: Sequence[RawPrediction], calibration: Calibration) -> list[MachineScore]:
    raw = [prediction.raw for prediction in predicted]
    scores = [
        _final_score(each, score, calibration)
        for each, score in zip(predicted, calibration.scores(raw).tolist(), strict=True)
    ]
    chances = calibration.confidence(raw, scores).tolist()
    confidences = [_confidence(*each, calibration) for each in zip(predicted, scores, chances, strict=True)]
    return [
        MachineScore(
            score=score,
            raw_score=prediction.raw,
            confidence=round(confidence, DIGITS),
            flags=prediction.flags,
            ideas=prediction.ideas,
            contradicted=prediction.contradicted,
            rules=tuple(rule.name for rule in prediction.rules),
            review=any(rule.action == "review" for rule in prediction.rules),
            doubt=_doubt(prediction, score, confidence, calibration),
            feedback=prediction.feedback,
        )
        for prediction, score, confidence in zip(predicted, scores, confidences, strict=True)
    ]


def contradiction(prediction: RawPrediction, score: float, scale: Scale) -> str:
    """A sentence, if the ideas stated put the response more than half the scale away from its score."""
    if (
        not prediction.by_rubric
        or abs(prediction.by_rubric.score - score) <= (scale.maximum - scale.minimum) / 2
    ):
        return ""
    if is_withheld(prediction.flags) or any(rule.action != "review" for rule in prediction.rules):
        return ""
    earned = prediction.by_rubric.score
    cause = (
        "It may make its points in words that the scheme does not know."
        if score > earned
        else "It may use the right words without making the point."
    )
    return f"The key ideas found would earn {earned:g}, but the model gave {score:g}. {cause}"


def _final_score(prediction: RawPrediction, by_cut_points: float, calibration: Calibration) -> float:
    """Firm findings overrule the cut points, a withholding flag both, and the author's rules all three."""
    score = calibration.constrained(by_cut_points, prediction.by_rubric)
    return bound(calibration.scale.minimum if is_withheld(prediction.flags) else score, prediction.rules)


def _flags(flags: tuple[Flag, ...], by_rubric: RubricScore | None, scale: Scale) -> tuple[Flag, ...]:
    if by_rubric and by_rubric.is_exact and (by_rubric.score > scale.minimum or by_rubric.is_listed):
        return tuple(flag for flag in flags if flag.kind not in _MISLEADING_FLAGS)
    return (*flags, _FOR_A_PERSON) if by_rubric and by_rubric.needs_person else flags


def _doubt(prediction: RawPrediction, score: float, confidence: float, calibration: Calibration) -> str:
    """Why a person should look, if so. With many scores, low confidence is left to the review budget."""
    if calibration.rubric is None:
        return ""
    is_unsure = confidence < UNSURE_BELOW and calibration.rubric.weight > _MIN_FINDINGS_WEIGHT
    by_rubric, unsure = prediction.by_rubric, ""
    if is_unsure and by_rubric and by_rubric.score != score and not (prediction.flags or prediction.rules):
        unsure = f"The key ideas found would earn {by_rubric.score:g}, but people's scores suggest {score:g}."
    elif is_unsure:
        unsure = (
            f"It is not clear which key ideas the response states. {by_rubric.notice if by_rubric else ''}"
        )
    return contradiction(prediction, score, calibration.scale) or unsure.strip()


def _rules(batch: Batch, typed: Sequence[str], screened: Sequence[Screened]) -> list[tuple[Rule, ...]]:
    """Rules read all that was typed: one that sends a cry for help to a person must see it in padding too."""
    readings = batch.readings
    if batch.scheme.rules and any(seen.padding for seen in screened):
        reader = readings.reader
        whole = [
            reader.normalise(text[:MAX_RESPONSE_CHARACTERS]) if seen.padding else normal
            for text, seen, normal in zip(typed, screened, batch.corpus.texts, strict=True)
        ]
        readings = reader.read(Corpus(whole))
    return readings.rules_given(batch.findings.stated | (readings.found & ~batch.readings.found))


def _confidence(prediction: RawPrediction, score: float, chance: float, calibration: Calibration) -> float:
    """`chance` is that of the held-out scores. It moves toward the findings' own, by the trust in those."""
    scale, by_rubric, trust = calibration.scale, prediction.by_rubric, calibration.rubric
    if any(flag.kind == "blank" for flag in prediction.flags):
        return _CERTAIN if score == scale.minimum else 1 - _CERTAIN
    if trust and by_rubric and by_rubric.score == score:
        is_settled = by_rubric.is_listed or (by_rubric.is_exact and trust.binds)
        chance += (1 if is_settled else trust.weight) * (min(by_rubric.chance, _CERTAIN) - chance)
    elif trust:
        chance += trust.weight * (min(chance, _MAX_AGAINST_FINDINGS) - chance)
    if prediction.flags:
        return chance * _FLAGGED_FACTOR
    return chance * _CONTRADICTED_FACTOR if contradiction(prediction, score, scale) else chance


def is_withheld(flags: Sequence[Flag]) -> bool:
    return any(flag.withholds for flag in flags)
