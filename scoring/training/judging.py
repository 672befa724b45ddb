"""From raw scores to machine scores: cut points, then flags, then rules. Held-out and new responses alike."""

from collections.abc import Sequence
from itertools import compress

from msgspec import Struct

from scoring.arrays import Floats
from scoring.features.sheets import Sheet
from scoring.items import MAX_RESPONSE_CHARACTERS, Scale
from scoring.patterns.corpus import Corpus
from scoring.patterns.marking import bound, most_points
from scoring.patterns.scheme import Rule
from scoring.screening.kinds import Flag
from scoring.screening.screener import Screened
from scoring.training.calibration import Calibration
from scoring.training.results import MachineScore

_DIGITS = 4
_FLAGGED = 0.5
_CONTRADICTED = 0.85
_BLANK = 0.99


class Finding(Struct, frozen=True, kw_only=True, gc=False):
    """All that is known of a response before the cut points are."""

    raw: float
    marks: float | None
    """The marking table's score, if the scheme has ideas that earn points."""
    flags: tuple[Flag, ...]
    ideas: tuple[str, ...]
    rules: tuple[Rule, ...]


def find(raw: Floats, sheet: Sheet, typed: Sequence[str], screened: Sequence[Screened]) -> list[Finding]:
    readings, scheme = sheet.readings, sheet.scheme
    has_marks = most_points(scheme.ideas, scheme.groups) > 0
    marks = readings.marks.tolist() if has_marks else [None] * len(sheet)
    rules, ids = _rules(sheet, typed, screened), [idea.id for idea in scheme.ideas]
    return [
        Finding(
            raw=sheet.item.scale.minimum if is_withheld(seen.flags) else round(float(raw[row]), _DIGITS),
            marks=marks[row],
            flags=seen.flags,
            ideas=tuple(compress(ids, found)),
            rules=rules[row],
        )
        for row, (seen, found) in enumerate(zip(screened, readings.found.tolist(), strict=True))
    ]


def judge(findings: Sequence[Finding], calibration: Calibration) -> list[MachineScore]:
    scale, raw = calibration.scale, [finding.raw for finding in findings]
    scores = [
        bound(scale.minimum if is_withheld(finding.flags) else score, finding.rules)
        for finding, score in zip(findings, calibration.scores(raw).tolist(), strict=True)
    ]
    chances = calibration.confidence(raw, scores).tolist()
    return [
        MachineScore(
            score=score,
            raw_score=finding.raw,
            confidence=round(_confidence(finding, score, chance, scale), _DIGITS),
            flags=finding.flags,
            ideas=finding.ideas,
            rules=tuple(rule.name for rule in finding.rules),
            review=any(rule.action == "review" for rule in finding.rules),
        )
        for finding, score, chance in zip(findings, scores, chances, strict=True)
    ]


def contradiction(finding: Finding, score: float, scale: Scale) -> str:
    """A sentence, if the ideas found put the response more than half the scale away from its score."""
    if finding.marks is None or abs(finding.marks - score) <= (scale.maximum - scale.minimum) / 2:
        return ""
    if is_withheld(finding.flags) or any(rule.action != "review" for rule in finding.rules):
        return ""
    cause = (
        "It may make its points in words that the scheme does not know."
        if score > finding.marks
        else "It may use the right words without making the point."
    )
    return f"The key ideas found would earn {finding.marks:g}, but the model gave {score:g}. {cause}"


def _rules(sheet: Sheet, typed: Sequence[str], screened: Sequence[Screened]) -> list[tuple[Rule, ...]]:
    """Rules read all that was typed: one that sends a cry for help to a person must see it in padding too."""
    readings = sheet.readings
    if sheet.scheme.rules and any(seen.padding for seen in screened):
        reader = readings.reader
        whole = [
            reader.normalise(text[:MAX_RESPONSE_CHARACTERS]) if seen.padding else normal
            for text, seen, normal in zip(typed, screened, sheet.corpus.texts, strict=True)
        ]
        readings = reader.read(Corpus(whole))
    return [readings.rules(row) for row in range(len(sheet))]


def _confidence(finding: Finding, score: float, chance: float, scale: Scale) -> float:
    if any(flag.kind == "blank" for flag in finding.flags):
        return _BLANK if score == scale.minimum else 1 - _BLANK
    if finding.flags:
        return chance * _FLAGGED
    return chance * _CONTRADICTED if contradiction(finding, score, scale) else chance


def is_withheld(flags: Sequence[Flag]) -> bool:
    return any(flag.withholds for flag in flags)
