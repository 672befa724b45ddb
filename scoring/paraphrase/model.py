"""The model of a paraphrase item. It offers what a short answer's does, so the app treats them alike."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np
from msgspec import field
from msgspec.structs import asdict, replace

from scoring.arrays import Floats, one_thread
from scoring.errors import InputError
from scoring.features.batches import Batch
from scoring.items import MAX_RESPONSE_CHARACTERS, Item, Progress, no_progress
from scoring.meaning.findings import Finding, Rung
from scoring.meaning.table import FindingsTable
from scoring.paraphrase.assessment import SCALE, Assessment
from scoring.paraphrase.assessor import Measured, measure, on_all_cores
from scoring.paraphrase.comparison import Source
from scoring.paraphrase.kernel_ridge import KernelRidge
from scoring.paraphrase.semantic import Weights
from scoring.paraphrase.tools import ParaphraseTools, ToolsIdentity, same_tools
from scoring.patterns.reading import Reader, Readings, accepted_replacements
from scoring.patterns.scheme import Idea, Scheme
from scoring.progress import within
from scoring.screening.kinds import Flag, whole_flag
from scoring.screening.screener import Screened
from scoring.training import stored
from scoring.training.explaining import explanation
from scoring.training.parts import ByItem, ItemPart
from scoring.training.postprocessing import DIGITS, RawPrediction, is_withheld, machine_scores
from scoring.training.results import Explanation, MachineScore

KIND = "paraphrase"
_BATCH = 1_000
_BY_VERDICT = 0.9  # about how often the verdict is right on the probes
_MEANING_KEPT = ("good", "too_similar")


class ParaphraseExplanation(Explanation, frozen=True, kw_only=True):
    source: str
    assessment: Assessment


class ItemAssessor:
    """Assesses responses to one item, as its teachers' edits say."""

    def __init__(self, item: Item, scheme: Scheme, tools: ParaphraseTools, weights: Weights) -> None:
        if not item.stimulus.strip():
            raise InputError(f"Item '{item.id}' has no text to paraphrase. Give it one as its passage.")
        self.item, self._weights, self._reader = item, weights, Reader(scheme)
        self._rung: Rung = "entailment" if tools.inference else "similarity"
        alternatives = ((each.head, other) for each in scheme.classes for other in each.alternatives)
        rejected = [(head, other.text) for head, other in alternatives if other.status == "rejected"]
        self._source = Source(item.stimulus, tools, accepted_replacements(scheme), rejected)

    def measure(self, texts: Sequence[str], progress: Progress = no_progress) -> list[Measured]:
        return on_all_cores(lambda text: measure(self._source, text, self._weights), texts, progress)

    def read(self, texts: Sequence[str]) -> Readings:
        """What the scheme finds, for its rules and for the ideas that teachers added."""
        return self._reader.read(self._reader.corpus(text[:MAX_RESPONSE_CHARACTERS] for text in texts))

    def predictions(
        self, readings: Readings, measured: Sequence[Measured], ridge: KernelRidge | None
    ) -> list[RawPrediction]:
        """The ridge regression corrects the assessment's quality by what people's scores showed."""
        with one_thread():
            fractions = (qualities(measured) + (ridge.predict(measured) if ridge else 0)).clip(0, 1)
        predicted, findings = [], self.findings(readings, measured)
        ids = [idea.id for idea in readings.scheme.ideas]
        for row, assessment in enumerate(each.assessment for each in measured):
            flags = _flags(assessment)
            raw = self.item.scale.from_fraction(0.0 if is_withheld(flags) else float(fractions[row]))
            predicted.append(
                RawPrediction(
                    raw=round(raw, DIGITS),
                    flags=flags,
                    ideas=tuple(compress(ids, findings.stated[row])),
                    contradicted=tuple(compress(ids, findings.contradicted[row])),
                    rules=readings.rules(row),
                    feedback=f"{assessment.verdict_name}. {assessment.advice}",
                )
            )
        return predicted

    def findings(self, readings: Readings, measured: Sequence[Measured]) -> FindingsTable:
        """The source's sentences are ideas too. Patterns miss a paraphrase, so the verdict decides those."""
        table = FindingsTable.by_patterns(readings)
        table.settle(
            {
                (row, at): self._finding(idea, each.assessment)
                for row, each in enumerate(measured)
                for at, idea in enumerate(readings.scheme.ideas)
                if not _is_added(idea)
            }
        )
        return table

    def _finding(self, idea: Idea, assessment: Assessment) -> Finding:
        stated = Finding(idea=idea.id, verdict="stated", probability=_BY_VERDICT, decided_by=self._rung)
        if self._restates(idea, assessment):
            return stated
        absent = replace(stated, verdict="absent", probability=round(1 - _BY_VERDICT, DIGITS))
        if assessment.verdict != "meaning_changed":
            return absent
        changed = tuple(each.span for each in assessment.response_highlights if each.kind == "changed")
        return replace(absent, verdict="contradicted", spans=changed)

    def _restates(self, idea: Idea, assessment: Assessment) -> bool:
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


class ParaphraseModel(ByItem[ItemPart], frozen=True, kw_only=True, dict=True):
    """Safe to share between threads. Keep it loaded: its first score loads what later ones reuse."""

    tools: ToolsIdentity
    weights: Weights
    """Stored, so that a later release's weights change no score."""
    ridge: KernelRidge | None = field(name="rater")

    @property
    def recipe(self) -> str:
        return KIND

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
            predicted = assessor.predictions(assessor.read(batch), measured, self.ridge)
            scores.update(zip(batch, machine_scores(predicted, self._part(item_id).calibration), strict=True))
        return [scores[text] for text in texts]

    def explain(self, item_id: str, text: str) -> ParaphraseExplanation:
        part, assessor = self._part(item_id), self._assessor(item_id)
        readings, measured = assessor.read([text]), assessor.measure([text])
        predicted = assessor.predictions(readings, measured, self.ridge)
        machine = machine_scores(predicted, part.calibration)[0]
        general = explanation(
            (),
            Batch(part.item, assessor.findings(readings, measured)),
            Screened((), text, (), []),
            predicted[0],
            machine,
        )
        return ParaphraseExplanation(
            **asdict(replace(general, repairs=measured[0].assessment.repairs)),
            source=part.item.stimulus,
            assessment=measured[0].assessment,
        )

    def to_bytes(self) -> bytes:
        return stored.pack(KIND, self)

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
    return np.array([SCALE.to_fraction(each.assessment.quality) for each in measured])


def _is_added(idea: Idea) -> bool:
    return idea.source == "teacher" or idea.misconception


def _flags(assessment: Assessment) -> tuple[Flag, ...]:
    """Garbage and irrelevant responses get the lowest score, and so are flagged for a person to see."""
    if assessment.is_an_attempt:
        return assessment.flags
    usual = whole_flag("gibberish" if assessment.verdict == "garbage" else "off_topic", withholds=True)
    return tuple(replace(flag, withholds=True) for flag in assessment.flags) or (usual,)
