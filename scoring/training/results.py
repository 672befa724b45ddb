"""What training and scoring give back: machine scores, and the evidence for them."""

from collections.abc import Container, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from scoring.evaluation.agreement import agreement, nearest, qwk
from scoring.evaluation.results import LanguageModelEffect
from scoring.items import Item, Progress, Scale, no_progress
from scoring.meaning.findings import Finding
from scoring.patterns.scheme import Scheme
from scoring.screening.kinds import Flag
from scoring.text.normal import Repair
from scoring.text.tokens import Span


class Consulted(Struct, frozen=True):
    """A language model's part in a score that was in doubt. Unless it answered, the local findings stand."""

    model: str
    outcome: Literal["answered", "unanswered", "misquoted", "withheld", "swayed"]
    """A response that addresses its marker is withheld from it, or else may have swayed it."""
    level: float | None = None
    """Where it was asked about the whole rubric: the score whose requirements it found met."""
    spans: tuple[Span, ...] = ()
    """The words that it quoted for that."""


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
    consulted: Consulted | None = None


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


class Weighting(Struct, frozen=True):
    """All that a model stores of a language model: its name, and the weight that it earned."""

    model: str
    weight: float


class TriedScore(Struct, frozen=True):
    """A held-out response's score without a language model, and with it."""

    response: str
    human: float
    without: float
    with_it: float
    outcome: str


class Trial(Struct, frozen=True):
    weighting: Weighting
    scale: Scale
    scores: tuple[TriedScore, ...]

    def effect(self, among: Container[str] | None = None) -> LanguageModelEffect:
        """Its figures are of the responses `among` these ids, by default of all."""
        own = [each for each in self.scores if among is None or each.response in among]
        human = nearest([each.human for each in own], self.scale)
        both = [each.without for each in own], [each.with_it for each in own]
        return LanguageModelEffect(
            model=self.weighting.model,
            weight=self.weighting.weight,
            n=len(own),
            answered=sum(each.outcome == "answered" for each in own),
            unanswered=sum(each.outcome == "unanswered" for each in self.scores),
            qwk_without=qwk(human, both[0]),
            qwk_with=qwk(human, both[1]),
            exact_without=agreement(human, both[0], self.scale),
            exact_with=agreement(human, both[1], self.scale),
        )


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
    trial: Trial | None = None
    """Of the language model, if one was given and some responses are held out."""


class Training(Struct, frozen=True):
    items: dict[str, TrainedItem]
    notices: tuple[str, ...] = ()
    """What the report must say at its top."""
