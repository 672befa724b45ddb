"""Why a response got its score."""

from collections.abc import Sequence

from scoring.estimators.interface import Predictor
from scoring.estimators.points import PatternPoints
from scoring.features.batches import Batch
from scoring.meaning.table import FindingsTable
from scoring.patterns.printing import pattern_in_words
from scoring.patterns.reading import Readings
from scoring.screening.screener import Screened
from scoring.training.postprocessing import RawPrediction, contradiction, is_withheld
from scoring.training.results import Explanation, IdeaEvidence, MachineScore, PatternEvidence


def explanation(
    predictors: Sequence[Predictor],
    batch: Batch,
    screened: Screened,
    prediction: RawPrediction,
    machine: MachineScore,
    row: int = 0,
) -> Explanation:
    """For one response of a batch."""
    base: float | None = None
    patterns: tuple[PatternEvidence, ...] = ()
    for predictor in predictors:
        if isinstance(predictor, PatternPoints):
            withheld = is_withheld(prediction.flags)
            base, patterns = (
                (prediction.raw, ())
                if withheld
                else (predictor.base, _points(predictor, batch.readings, row))
            )
    return Explanation(
        machine=machine,
        ideas=idea_evidence(batch.findings, row),
        repairs=tuple(batch.corpus.texts[row].repairs),
        criteria=tuple(idea.label for idea in batch.scheme.ideas if idea.criterion),
        patterns=patterns,
        base_points=base,
        contradiction=contradiction(prediction, machine.score, batch.item.scale),
        ignored=screened.padding,
        notice=batch.findings.notice,
    )


def idea_evidence(findings: FindingsTable, row: int) -> tuple[IdeaEvidence, ...]:
    readings = findings.readings
    return tuple(
        IdeaEvidence(
            finding=finding,
            label=idea.label,
            misconception=idea.misconception,
            feedback=idea.feedback,
            coverage=float(coverage),
        )
        for idea, finding, coverage in zip(
            readings.scheme.ideas, findings.of(row), readings.coverage[row], strict=True
        )
        if not idea.criterion
    )


def _points(predictor: PatternPoints, readings: Readings, row: int) -> tuple[PatternEvidence, ...]:
    """The patterns that matched, those that count most first."""
    matched = [p for p in readings.reader.patterns if p.id in predictor.points and readings.rows(p)[row]]
    return tuple(
        PatternEvidence(
            pattern=pattern.id,
            description=pattern_in_words(pattern),
            idea=pattern.idea,
            points=predictor.points[pattern.id],
            spans=readings.spans(row, pattern),
        )
        for pattern in sorted(matched, key=lambda pattern: -abs(predictor.points[pattern.id]))
    )
