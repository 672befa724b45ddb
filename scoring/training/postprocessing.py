"""From raw scores to machine scores: cut points, then flags, then rules. Held-out and new responses alike."""

from collections.abc import Sequence
from itertools import compress

from msgspec import Struct

from scoring.arrays import Floats
from scoring.features.batches import Batch
from scoring.items import MAX_RESPONSE_CHARACTERS, Scale
from scoring.patterns.corpus import Corpus
from scoring.patterns.marking import bound, most_points
from scoring.patterns.scheme import Rule
from scoring.screening.kinds import Flag
from scoring.screening.screener import Screened
from scoring.training.calibration import Calibration
from scoring.training.results import MachineScore

DIGITS = 4
_FLAGGED_FACTOR = 0.5
_CONTRADICTED_FACTOR = 0.85
_BLANK_CONFIDENCE = 0.99


class Prediction(Struct, frozen=True, kw_only=True, gc=False):
    """A response's raw score, and all else that is known of it before the cut points are fitted."""

    raw: float
    rubric_score: float | None
    """The marking table's score, if the scheme has ideas that earn points."""
    flags: tuple[Flag, ...]
    ideas: tuple[str, ...]
    rules: tuple[Rule, ...]
    feedback: str = ""


def predictions(
    raw: Floats, batch: Batch, typed: Sequence[str], screened: Sequence[Screened]
) -> list[Prediction]:
    readings, scheme = batch.readings, batch.scheme
    has_points = most_points(scheme.ideas, scheme.groups) > 0
    rubric_scores = readings.marks.tolist() if has_points else [None] * len(batch)
    rules, ids = _rules(batch, typed, screened), [idea.id for idea in scheme.ideas]
    return [
        Prediction(
            raw=batch.scale.minimum if is_withheld(seen.flags) else round(float(raw[row]), DIGITS),
            rubric_score=rubric_scores[row],
            flags=seen.flags,
            ideas=tuple(compress(ids, found)),
            rules=rules[row],
        )
        for row, (seen, found) in enumerate(zip(screened, readings.found.tolist(), strict=True))
    ]


def machine_scores(predicted: Sequence[Prediction], calibration: Calibration) -> list[MachineScore]:
    scale, raw = calibration.scale, [prediction.raw for prediction in predicted]
    scores = [
        bound(scale.minimum if is_withheld(prediction.flags) else score, prediction.rules)
        for prediction, score in zip(predicted, calibration.scores(raw).tolist(), strict=True)
    ]
    chances = calibration.confidence(raw, scores).tolist()
    return [
        MachineScore(
            score=score,
            raw_score=prediction.raw,
            confidence=round(_confidence(prediction, score, chance, scale), DIGITS),
            flags=prediction.flags,
            ideas=prediction.ideas,
            rules=tuple(rule.name for rule in prediction.rules),
            review=any(rule.action == "review" for rule in prediction.rules),
            feedback=prediction.feedback,
        )
        for prediction, score, chance in zip(predicted, scores, chances, strict=True)
    ]


def contradiction(prediction: Prediction, score: float, scale: Scale) -> str:
    """A sentence, if the ideas found put the response more than half the scale away from its score."""
    earned = prediction.rubric_score
    if earned is None or abs(earned - score) <= (scale.maximum - scale.minimum) / 2:
        return ""
    if is_withheld(prediction.flags) or any(rule.action != "review" for rule in prediction.rules):
        return ""
    cause = (
        "It may make its points in words that the scheme does not know."
        if score > earned
        else "It may use the right words without making the point."
    )
    return f"The key ideas found would earn {earned:g}, but the model gave {score:g}. {cause}"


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
    return [readings.rules(row) for row in range(len(batch))]


def _confidence(prediction: Prediction, score: float, chance: float, scale: Scale) -> float:
    if any(flag.kind == "blank" for flag in prediction.flags):
        return _BLANK_CONFIDENCE if score == scale.minimum else 1 - _BLANK_CONFIDENCE
    if prediction.flags:
        return chance * _FLAGGED_FACTOR
    return chance * _CONTRADICTED_FACTOR if contradiction(prediction, score, scale) else chance


def is_withheld(flags: Sequence[Flag]) -> bool:
    return any(flag.withholds for flag in flags)
