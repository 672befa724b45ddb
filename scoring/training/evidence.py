"""Why a response got its score."""

from collections.abc import Sequence

from scoring.estimators.learners import Member
from scoring.estimators.points import PatternPoints
from scoring.features.sheets import Sheet
from scoring.patterns.printing import describe
from scoring.patterns.reading import Readings
from scoring.screening.screener import Screened
from scoring.training.judging import Finding, contradiction, is_withheld
from scoring.training.results import Explanation, IdeaEvidence, MachineScore, PatternEvidence


def explanation(
    members: Sequence[Member], sheet: Sheet, screened: Screened, finding: Finding, machine: MachineScore
) -> Explanation:
    """For a sheet of one response."""
    base: float | None = None
    patterns: tuple[PatternEvidence, ...] = ()
    for member in members:
        if isinstance(member, PatternPoints):
            withheld = is_withheld(finding.flags)
            base, patterns = (finding.raw, ()) if withheld else (member.base, _points(member, sheet.readings))
    return Explanation(
        machine=machine,
        ideas=idea_evidence(sheet.readings, 0),
        repairs=tuple(sheet.corpus.texts[0].repairs),
        patterns=patterns,
        base_points=base,
        contradiction=contradiction(finding, machine.score, sheet.item.scale),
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


def _points(member: PatternPoints, readings: Readings) -> tuple[PatternEvidence, ...]:
    """The patterns that matched, those that count most first."""
    matched = [p for p in readings.reader.patterns if p.id in member.points and readings.rows(p)[0]]
    return tuple(
        PatternEvidence(
            pattern=pattern.id,
            description=describe(pattern),
            idea=pattern.idea,
            points=member.points[pattern.id],
            spans=readings.spans(0, pattern),
        )
        for pattern in sorted(matched, key=lambda pattern: -abs(member.points[pattern.id]))
    )
