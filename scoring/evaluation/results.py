"""A report, as frozen data that turns into JSON and back. A figure that is undefined is None."""

from typing import Literal

from msgspec import Struct

from scoring.items import Scale

FORMAT_VERSION = 1

REVIEW_PERCENTS = (0, 5, 10, 15, 20, 25, 30, 40, 50)

Readiness = Literal["ready", "review", "by_hand", "too_few"]

READINESS_NAMES: dict[Readiness, str] = {
    "ready": "Ready",
    "review": "Use with review",
    "by_hand": "Score by hand",
    "too_few": "Too few to tell",
}


class ScoreRow(Struct, frozen=True, kw_only=True):
    """How often people and the model gave one score."""

    score: float
    human: int
    machine: int
    recall: float | None
    """Of the responses that people gave this score, the share that the model gave it too."""


class Raters(Struct, frozen=True, kw_only=True):
    """How the first and second raters agree, on the responses that both scored."""

    n: int
    qwk: float | None
    kappa: float | None
    exact: float | None
    adjacent: float | None
    r: float | None


class Subgroup(Struct, frozen=True, kw_only=True):
    column: str
    name: str
    n: int
    qwk: float | None
    difference: float | None
    """The group's standardised machine mean less its standardised human mean."""
    passed: bool | None
    """Whether the difference is within the limit. None where the group is too small to judge."""


class ReviewStep(Struct, frozen=True, kw_only=True):
    """The agreement once people have rescored a percentage: flagged responses, then the least confident."""

    percent: int
    qwk: float | None
    exact: float | None


class Check(Struct, frozen=True, kw_only=True):
    """One of the field's limits, and how the model stands against it. None means it can't be judged."""

    name: str
    passed: bool | None
    finding: str


class LanguageModelEffect(Struct, frozen=True, kw_only=True):
    """Agreement on the same held-out responses, without a language model and with it."""

    model: str
    weight: float
    """From 0 to 1: how far its findings move a score that is in doubt."""
    n: int
    answered: int
    unanswered: int
    qwk_without: float | None
    qwk_with: float | None
    exact_without: float | None
    exact_with: float | None

    @property
    def summary(self) -> str:
        if not self.answered:
            use = "It decides the scores in doubt" if self.weight else "It gets no weight"
            return f"{self.model} has not been tested on this item's scores. {use} until it is."
        share = "full" if self.weight == 1 else "half" if self.weight else "no"
        return (
            f"The model gave the person's score {self.exact_with:.0%} of the time with {self.model}, "
            f"and {self.exact_without:.0%} without. It gets {share} weight."
        )


class Report(Struct, frozen=True, kw_only=True):
    verdict: Readiness = "too_few"
    summary: str = ""
    notices: tuple[str, ...] = ()
    """What a reader must know before trusting the figures."""
    scale: Scale
    n: int
    matched: int
    qwk: float | None
    qwk_low: float | None
    qwk_high: float | None
    exact: float | None
    adjacent: float | None
    kappa: float | None
    r: float | None
    rmse: float | None
    smd: float | None
    raw_r: float | None
    raw_rmse: float | None
    prmse: float | None
    raters: Raters | None
    drop: float | None
    """The raters' QWK less the model's."""
    scores: tuple[ScoreRow, ...]
    confusion: tuple[tuple[int, ...], ...]
    """A row for each human score and a column for each machine score, in the order of `scores`."""
    subgroups: tuple[Subgroup, ...] = ()
    review: tuple[ReviewStep, ...] = ()
    checks: tuple[Check, ...] = ()
    undefined: dict[str, str] = {}
    """Why, for each figure that is None."""
    language_model: LanguageModelEffect | None = None

    @property
    def verdict_name(self) -> str:
        return READINESS_NAMES[self.verdict]

    @property
    def used_scores(self) -> list[int]:
        """The positions in `scores` worth showing: on a long scale, only those that somebody gave."""
        return [
            at for at, row in enumerate(self.scores) if len(self.scores) <= 11 or row.human or row.machine
        ]
