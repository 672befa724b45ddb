"""The model of a paraphrase item. It offers what a short answer's does, so the app treats them alike."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

from scoring.arrays import Floats
from scoring.errors import InputError
from scoring.features.sheets import Sheet, one_thread
from scoring.items import MAX_RESPONSE_CHARACTERS, Item, Progress, no_progress
from scoring.paraphrase.assessment import Assessment, share_of_scale
from scoring.paraphrase.assessor import Measured, measure, on_all_cores
from scoring.paraphrase.comparison import Source
from scoring.paraphrase.rater import Rater
from scoring.paraphrase.semantic import Weights
from scoring.paraphrase.tools import Tools, ToolsIdentity, same_tools
from scoring.patterns.reading import Reader, Readings, replacements
from scoring.patterns.scheme import Idea, Scheme
from scoring.progress import within
from scoring.screening.kinds import Flag, whole_flag
from scoring.screening.screener import Screened
from scoring.training import stored
from scoring.training.calibration import Calibration
from scoring.training.evidence import explanation
from scoring.training.judging import Finding, judge
from scoring.training.results import Explanation, MachineScore

KIND = "paraphrase"
_BATCH = 1_000
_MEANING_KEPT = ("good", "too_similar")


class ParaphraseExplanation(Explanation, frozen=True, kw_only=True):
    source: str
    assessment: Assessment


class ItemAssessor:
    """Assesses responses to one item, as its teachers' edits say."""

    def __init__(self, item: Item, scheme: Scheme, tools: Tools, weights: Weights) -> None:
        if not item.stimulus.strip():
            raise InputError(f"Item '{item.id}' has no text to paraphrase. Give it one as its passage.")
        self.item, self._weights, self._reader = item, weights, Reader(scheme)
        alternatives = ((each.head, other) for each in scheme.classes for other in each.alternatives)
        rejected = [(head, other.text) for head, other in alternatives if other.status == "rejected"]
        self._source = Source(item.stimulus, tools, replacements(scheme), rejected)

    def measure(self, texts: Sequence[str], progress: Progress = no_progress) -> list[Measured]:
        return on_all_cores(lambda text: measure(self._source, text, self._weights), texts, progress)

    def read(self, texts: Sequence[str]) -> Readings:
        """What the scheme finds, for its rules and for the ideas that teachers added."""
        return self._reader.read(self._reader.corpus(text[:MAX_RESPONSE_CHARACTERS] for text in texts))

    def findings(
        self, readings: Readings, measured: Sequence[Measured], corrections: Floats
    ) -> list[Finding]:
        """A correction is a share of the scale, which people's scores add to the assessment's quality."""
        scale, ideas = self.item.scale, readings.scheme.ideas
        shares = (qualities(measured) + corrections).clip(0, 1)
        findings = []
        for row, (assessment, share) in enumerate(
            zip((each.assessment for each in measured), shares, strict=True)
        ):
            flags = _flags(assessment)
            share = 0 if any(flag.withholds for flag in flags) else share
            found = (
                idea.id
                for idea, hit in zip(ideas, readings.found[row], strict=True)
                if (hit if _is_added(idea) else self._restates(idea, assessment))
            )
            raw = round(float(scale.minimum + share * (scale.maximum - scale.minimum)), 4)
            findings.append(
                Finding(raw=raw, marks=None, flags=flags, ideas=tuple(found), rules=readings.rules(row))
            )
        return findings

    def _restates(self, idea: Idea, assessment: Assessment) -> bool:
        """The source's sentences are ideas too. Patterns miss a paraphrase, so the verdict decides."""
        if assessment.verdict in _MEANING_KEPT:
            return True
        start = self.item.stimulus.find(idea.text)
        marked = assessment.source_highlights
        faults = [each.span for each in marked if each.kind == "changed"] or [each.span for each in marked]
        return (
            bool(faults)
            and start >= 0
            and not any(start <= span.start < start + len(idea.text) for span in faults)
        )


class ItemPart(Struct, frozen=True):
    item: Item
    scheme: Scheme
    calibration: Calibration

    def __post_init__(self) -> None:
        if self.calibration.scale != self.item.scale:
            raise ValueError("an item's parts do not belong together")


class ParaphraseModel(Struct, frozen=True, kw_only=True, dict=True):
    """Safe to share between threads. Keep it loaded: its first score loads what later ones reuse."""

    tools: ToolsIdentity
    weights: Weights
    """Stored, so that a later release's weights change no score."""
    rater: Rater | None
    items: dict[str, ItemPart]

    @property
    def recipe(self) -> str:
        return KIND

    @property
    def item_ids(self) -> tuple[str, ...]:
        return tuple(self.items)

    def item(self, item_id: str) -> Item:
        return self._part(item_id).item

    def scheme(self, item_id: str) -> Scheme:
        return self._part(item_id).scheme

    def score(
        self, item_id: str, texts: Sequence[str], *, progress: Progress = no_progress
    ) -> list[MachineScore]:
        assessor, distinct = self._assessor(item_id), list(dict.fromkeys(texts))
        scores: dict[str, MachineScore] = {}
        for start in range(0, len(distinct), _BATCH):
            batch = distinct[start : start + _BATCH]
            measured = assessor.measure(
                batch, within(progress, start / len(distinct), (start + len(batch)) / len(distinct))
            )
            findings = self._findings(assessor, assessor.read(batch), measured)
            scores.update(
                zip(batch, machine_scores(findings, measured, self._part(item_id).calibration), strict=True)
            )
        return [scores[text] for text in texts]

    def explain(self, item_id: str, text: str) -> ParaphraseExplanation:
        part, assessor = self._part(item_id), self._assessor(item_id)
        readings, measured = assessor.read([text]), assessor.measure([text])
        findings = self._findings(assessor, readings, measured)
        machine = machine_scores(findings, measured, part.calibration)[0]
        general = explanation(
            (), Sheet(part.item, readings), Screened((), text, (), []), findings[0], machine
        )
        added = {idea.id for idea in part.scheme.ideas if _is_added(idea)}
        shown = tuple(idea for idea in general.ideas if idea.idea in added or idea.feedback)
        return ParaphraseExplanation(
            **asdict(replace(general, ideas=shown, repairs=measured[0].assessment.repairs)),
            source=part.item.stimulus,
            assessment=measured[0].assessment,
        )

    def to_bytes(self) -> bytes:
        return stored.pack(KIND, self)

    def _findings(
        self, assessor: ItemAssessor, readings: Readings, measured: Sequence[Measured]
    ) -> list[Finding]:
        with one_thread():
            corrections = self.rater.predict(measured) if self.rater else np.zeros(len(measured))
        return assessor.findings(readings, measured, corrections)

    def _part(self, item_id: str) -> ItemPart:
        if item_id not in self.items:
            raise InputError(f"This model was not trained for item '{item_id}'.")
        return self.items[item_id]

    def _assessor(self, item_id: str) -> ItemAssessor:
        if item_id not in self._assessors:
            part = self._part(item_id)
            self._assessors[item_id] = ItemAssessor(
                part.item, part.scheme, same_tools(self.tools), self.weights
            )
        return self._assessors[item_id]

    @cached_property
    def _assessors(self) -> dict[str, ItemAssessor]:
        return {}


def qualities(measured: Sequence[Measured]) -> Floats:
    """As shares of the scale. With no scores, this is all that the model has."""
    return np.array([share_of_scale(each.assessment.quality) for each in measured])


def machine_scores(
    findings: Sequence[Finding], measured: Sequence[Measured], calibration: Calibration
) -> list[MachineScore]:
    return [
        replace(machine, feedback=f"{each.assessment.verdict_name}. {each.assessment.advice}")
        for machine, each in zip(judge(findings, calibration), measured, strict=True)
    ]


def _is_added(idea: Idea) -> bool:
    return idea.source == "teacher" or idea.misconception


def _flags(assessment: Assessment) -> tuple[Flag, ...]:
    """Garbage and irrelevant responses get the lowest score, and so are flagged for a person to see."""
    if assessment.is_an_attempt:
        return assessment.flags
    usual = whole_flag("gibberish" if assessment.verdict == "garbage" else "off_topic", withholds=True)
    return tuple(replace(flag, withholds=True) for flag in assessment.flags) or (usual,)
