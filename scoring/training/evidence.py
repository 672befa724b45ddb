"""Why a response got its score."""

from collections.abc import Sequence

from scoring.estimators.interface import Predictor
from scoring.estimators.points import PatternPoints
from scoring.features.batches import Batch
from scoring.patterns.printing import pattern_in_words
from scoring.patterns.reading import Readings
from scoring.screening.screener import Screened
from scoring.training.postprocessing import Prediction, contradiction, is_withheld
from scoring.training.results import Explanation, IdeaEvidence, MachineScore, PatternEvidence


def explanation(
    predictors: Sequence[Predictor],
    batch: Batch,
    screened: Screened,
    prediction: Prediction,
    machine: MachineScore,
) -> Explanation:
    """For a batch of one response."""
    base: float | None = None
    patterns: tuple[PatternEvidence, ...] = ()
    for predictor in predictors:
        if isinstance(predictor, PatternPoints):
            withheld = is_withheld(prediction.flags)
            base, patterns = (
                (prediction.raw, ()) if withheld else (predictor.base, _points(predictor, batch.readings))
            )
    return Explanation(
        machine=machine,
        ideas=idea_evidence(batch.readings, 0),
        repairs=tuple(batch.corpus.texts[0].repairs),
        patterns=patterns,
        base_points=base,
        contradiction=contradiction(prediction, machine.score, batch.item.scale),
        ignored=screened.padding,
    )


def idea_evidence(readings: Readings, row: int) -> tuple[IdeaEvidence, ...]:
    return tuple(
        IdeaEvidence(
            idea=idea.id,
            label=idea.label,
            found=bool(readings.found[row, at]),
            misconception=idea.misconception,
            feedback=idea.feedback,
            coverage=float(readings.coverage[row, at]),
            spans=readings.idea_spans(row, idea),
        )
        for at, idea in enumerate(readings.scheme.ideas)
    )


def _points(predictor: PatternPoints, readings: Readings) -> tuple[PatternEvidence, ...]:
    """The patterns that matched, those that count most first."""
    matched = [p for p in readings.reader.patterns if p.id in predictor.points and readings.rows(p)[0]]
    return tuple(
        PatternEvidence(
            pattern=pattern.id,
            description=pattern_in_words(pattern),
            idea=pattern.idea,
            points=predictor.points[pattern.id],
            spans=readings.spans(0, pattern),
        )
        for pattern in sorted(matched, key=lambda pattern: -abs(predictor.points[pattern.id]))
    )
