"""Why a response got its score."""

from collections.abc import Sequence

from scoring.models.flags.screener import Screened
from scoring.models.judging import Finding, contradiction
from scoring.models.learners import Member
from scoring.models.results import Explanation, IdeaEvidence, MachineScore
from scoring.models.sheets import Sheet


def explanation(
    members: Sequence[Member], sheet: Sheet, screened: Screened, finding: Finding, machine: MachineScore
) -> Explanation:
    """For a sheet of one response."""
    readings = sheet.readings
    ideas = tuple(
        IdeaEvidence(
            idea=idea.id,
            label=idea.label,
            found=idea.id in finding.ideas,
            misconception=idea.misconception,
            feedback=idea.feedback,
            coverage=float(coverage),
            spans=readings.idea_spans(0, idea),
        )
        for idea, coverage in zip(sheet.scheme.ideas, readings.coverage[0], strict=True)
    )
    return Explanation(
        machine=machine,
        ideas=ideas,
        repairs=tuple(sheet.corpus.texts[0].repairs),
        contradiction=contradiction(finding, machine.score, sheet.item.scale),
        ignored=screened.padding,
    )
