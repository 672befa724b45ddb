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
from scoring.training.marking import RubricScore, mark
from scoring.training.results import MachineScore

DIGITS = 4
_FLAGGED_FACTOR = 0.5
_CONTRADICTED_FACTOR = 0.85
_CERTAIN = 0.99
_UNSURE_BELOW = 0.6
_HALF = 0.5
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


class Prediction(Struct, frozen=True, kw_only=True, gc=False):
    """A response's raw score, and all else that is known of it before the cut points are fitted."""

    raw: float
    marked: RubricScore | None = None
    flags: tuple[Flag, ...]
    ideas: tuple[str, ...]
    contradicted: tuple[str, ...] = ()
    rules: tuple[Rule, ...]
    feedback: str = ""


def predictions(
    raw: Floats, batch: Batch, typed: Sequence[str], screened: Sequence[Screened]
) -> list[Prediction]:
    findings, ids = batch.findings, [idea.id for idea in batch.scheme.ideas]
    marks, rules = mark(findings, batch.scale, typed), _rules(batch, typed, screened)
    flags = [_flags(seen.flags, marked, batch.scale) for seen, marked in zip(screened, marks, strict=True)]
    return [
        Prediction(
            raw=batch.scale.minimum if is_withheld(flags[row]) else round(float(raw[row]), DIGITS),
            marked=marks[row],
            flags=flags[row],
            ideas=tuple(compress(ids, stated)),
            contradicted=tuple(compress(ids, denied)),
            rules=rules[row],
        )
        for row, (stated, denied) in enumerate(
            zip(findings.stated.tolist(), findings.contradicted.tolist(), strict=True)
        )
    ]


def machine_scores(predicted: Sequence[Prediction], calibration: Calibration) -> list[MachineScore]:
    scale, raw = calibration.scale, [prediction.raw for prediction in predicted]
    scores = [
        bound(
            scale.minimum if is_withheld(each.flags) else calibration.marked(score, each.marked), each.rules
        )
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


def contradiction(prediction: Prediction, score: float, scale: Scale) -> str:
    """A sentence, if the ideas stated put the response more than half the scale away from its score."""
    if not prediction.marked or abs(prediction.marked.score - score) <= (scale.maximum - scale.minimum) / 2:
        return ""
    if is_withheld(prediction.flags) or any(rule.action != "review" for rule in prediction.rules):
        return ""
    earned = prediction.marked.score
    cause = (
        "It may make its points in words that the scheme does not know."
        if score > earned
        else "It may use the right words without making the point."
    )
    return f"The key ideas found would earn {earned:g}, but the model gave {score:g}. {cause}"


def _flags(flags: tuple[Flag, ...], marked: RubricScore | None, scale: Scale) -> tuple[Flag, ...]:
    if marked and marked.is_exact and (marked.score > scale.minimum or marked.is_listed):
        return tuple(flag for flag in flags if flag.kind not in _MISLEADING_FLAGS)
    return (*flags, _FOR_A_PERSON) if marked and marked.needs_person else flags


def _doubt(prediction: Prediction, score: float, confidence: float, calibration: Calibration) -> str:
    """With many scores, low confidence is for the review budget to weigh."""
    if calibration.rubric is None:
        return ""
    is_unsure = confidence < _UNSURE_BELOW and calibration.rubric.weight > _HALF
    notice = prediction.marked.notice if prediction.marked else ""
    unsure = f"It is not clear which key ideas the response states. {notice}".strip() if is_unsure else ""
    return contradiction(prediction, score, calibration.scale) or unsure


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


def _confidence(prediction: Prediction, score: float, chance: float, calibration: Calibration) -> float:
    scale, marked, rubric = calibration.scale, prediction.marked, calibration.rubric
    if any(flag.kind == "blank" for flag in prediction.flags):
        return _CERTAIN if score == scale.minimum else 1 - _CERTAIN
    if rubric:
        by_findings = min(marked.chance, _CERTAIN) if marked and marked.score == score else min(chance, _HALF)
        is_settled = (
            marked and marked.score == score and (marked.is_listed or (marked.is_exact and rubric.binds))
        )
        chance += (1 if is_settled else rubric.weight) * (by_findings - chance)
    if prediction.flags:
        return chance * _FLAGGED_FACTOR
    return chance * _CONTRADICTED_FACTOR if contradiction(prediction, score, scale) else chance


def is_withheld(flags: Sequence[Flag]) -> bool:
    return any(flag.withholds for flag in flags)
