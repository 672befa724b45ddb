"""What training and scoring give back: machine scores, and the evidence for them."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from scoring.items import Item, Progress, no_progress
from scoring.meaning.findings import Finding
from scoring.patterns.scheme import Scheme
from scoring.screening.kinds import Flag
from scoring.text.normal import Repair
from scoring.text.tokens import Span


class MachineScore(Struct, frozen=True, kw_only=True):
    score: float
    """A point of the item's scale, after flags and rules."""
    raw_score: float
    """The expected human score, before cut points, flags and rules."""
    confidence: float
    """The chance that a person gives the same score."""
    flags: tuple[Flag, ...] = ()
    ideas: tuple[str, ...] = ()
    """Ids of the key ideas stated, misconceptions included."""
    contradicted: tuple[str, ...] = ()
    """Ids of those that the response denies."""
    rules: tuple[str, ...] = ()
    """Names of the rules that held."""
    review: bool = False
    """Whether a rule sends the response to a person."""
    doubt: str = ""
    """Why a person should look, where the judge is unsure or its findings speak for another score."""
    feedback: str = ""
    """What to tell the student, for kinds of item that give advice."""


class IdeaEvidence(Struct, frozen=True, kw_only=True):
    finding: Finding
    label: str
    misconception: bool
    feedback: str
    coverage: float
    """The share of its words that the response has."""

    @property
    def idea(self) -> str:
        return self.finding.idea

    @property
    def found(self) -> bool:
        return self.finding.verdict == "stated"

    @property
    def spans(self) -> tuple[Span, ...]:
        """The words that state it, in the text as typed."""
        return self.finding.spans if self.found else ()


class PatternEvidence(Struct, frozen=True, kw_only=True):
    pattern: str
    description: str
    idea: str
    points: float
    spans: tuple[Span, ...]


class Explanation(Struct, frozen=True, kw_only=True):
    machine: MachineScore
    ideas: tuple[IdeaEvidence, ...]
    """Every key idea that is no criterion of quality, stated or not."""
    repairs: tuple[Repair, ...]
    criteria: tuple[str, ...] = ()
    """The labels of the criteria of quality, which are learned from scores and have no findings."""
    patterns: tuple[PatternEvidence, ...] = ()
    base_points: float | None = None
    """For the `patterns` recipe: this and the points of `patterns` add up to the raw score."""
    contradiction: str = ""
    """A sentence for the page, where the ideas found speak for quite another score."""
    ignored: tuple[Span, ...] = ()
    """Padding, which the model did not read."""
    notice: str = ""
    """Which of the judge's rungs could not be had."""


class HeldOut(Struct, frozen=True):
    """What a model that had not seen a scored response said of it."""

    response: str
    fold: int
    machine: MachineScore


class Scorer(Protocol):
    """What a model of any kind offers."""

    @property
    def recipe(self) -> str: ...

    @property
    def item_ids(self) -> tuple[str, ...]: ...

    def item(self, item_id: str) -> Item: ...

    def scheme(self, item_id: str) -> Scheme: ...

    def score(
        self, item_id: str, texts: Sequence[str], *, progress: Progress = no_progress
    ) -> list[MachineScore]: ...

    def explain(self, item_id: str, text: str) -> Explanation: ...

    def to_bytes(self) -> bytes: ...


class TrainedItem(Struct, frozen=True, kw_only=True):
    model: Scorer
    scheme: Scheme
    held_out: tuple[HeldOut, ...]
    """One for each scored response, in the order given. Empty where fewer than two are scored.

    A recipe with a slow estimator may hold out only some folds.
    """
    notices: tuple[str, ...] = ()
    """What this item's report must say, after the training's notices."""


class Training(Struct, frozen=True):
    items: dict[str, TrainedItem]
    notices: tuple[str, ...] = ()
    """What the report must say at its top."""
