"""Two runs of an item, side by side on the responses that both held out."""

from dataclasses import dataclass

from authoring.models import Run
from authoring.services.held_out import report_of
from scoring.evaluation import Report


@dataclass(frozen=True, slots=True)
class Change:
    response: int
    human: float
    before: float
    after: float

    @property
    def gain(self) -> float:
        """How much nearer the human score the newer run is."""
        return abs(self.before - self.human) - abs(self.after - self.human)


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    before: Report
    after: Report
    interval: tuple[float, float] | None
    """Of the rise in QWK."""
    changes: list[Change]
    """Those that got worse first."""

    @property
    def conclusion(self) -> str:
        if not self.before.n:
            return "These runs have no scored responses in common."
        if not self.changes:
            return "The two runs give the same scores."
        if self.interval is None or self.interval[0] <= 0 <= self.interval[1]:
            return "The difference between these runs could be chance."
        return f"The newer run agrees with people {'better' if self.interval[0] > 0 else 'less well'}."

    @property
    def rise(self) -> float:
        return (self.after.qwk or 0) - (self.before.qwk or 0)

    @property
    def better(self) -> int:
        return sum(change.gain > 0 for change in self.changes)

    @property
    def worse(self) -> int:
        return sum(change.gain < 0 for change in self.changes)


def compare(older: Run, newer: Run) -> Comparison:
    """Both are held to the human scores that the newer run saw, so a corrected score favours neither."""
    from scoring.evaluation import change_interval, evaluate

    earlier = dict(older.predictions.values_list("response", "score"))
    rows = newer.predictions.values_list("response", "human_score", "score", "estimates")
    shared = [(pk, human, earlier[pk], score, fair) for pk, human, score, fair in rows if pk in earlier]
    human, before, after = ([row[column] for row in shared if row[4]] for column in (1, 2, 3))
    scale = report_of(newer).scale
    changes = [Change(*row[:4]) for row in shared if row[2] != row[3]]
    return Comparison(
        before=evaluate(scale, human, before),
        after=evaluate(scale, human, after),
        interval=change_interval(list(map(scale.nearest, human)), before, after),
        changes=sorted(changes, key=lambda change: (change.gain, change.response)),
    )
