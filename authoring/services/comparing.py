"""Two runs of an item, side by side on the responses that both held out."""

from dataclasses import dataclass

from authoring.models import Run
from authoring.services.held_out import is_on_test_set, report_of, tuning_edits
from scoring.evaluation import Report


@dataclass(frozen=True, slots=True)
class ScoreChange:
    response: int
    human: float
    before: float
    after: float

    @property
    def gain(self) -> float:
        """How much nearer the human score the newer run is."""
        return abs(self.before - self.human) - abs(self.after - self.human)


@dataclass(frozen=True, slots=True, kw_only=True)
class RunComparison:
    before: Report
    after: Report
    interval: tuple[float, float] | None
    """Of the rise in QWK."""
    changes: list[ScoreChange]
    """Those that got worse first. None is of the test set."""
    on_test_set: bool
    is_flattered: bool
    """Whether the newer run has edits that were made with these very responses in view."""
    better: int
    worse: int
    """Among the responses that the figures come from."""

    @property
    def conclusion(self) -> str:
        if not self.before.n:
            return "These runs have no scored responses in common."
        if not self.changes and self.before == self.after:
            return "The two runs give the same scores."
        if self.interval is None or self.interval[0] <= 0 <= self.interval[1]:
            return "No clear difference: what there is between these runs could be chance."
        if self.interval[0] > 0 and self.is_flattered:
            return (
                "No clear difference yet. The newer run agrees better on these responses, but its edits "
                "were made with them in view. A blind sample can tell."
            )
        return f"The newer run agrees with people {'better' if self.interval[0] > 0 else 'less well'}."

    @property
    def rise(self) -> float:
        return (self.after.qwk or 0) - (self.before.qwk or 0)


def compare(older: Run, newer: Run) -> RunComparison:
    """Both are held to the human scores that the newer run saw, so a corrected score favours neither."""
    from scoring.evaluation import change_interval, evaluate

    earlier = dict(older.predictions.values_list("response", "score"))
    on_test_set = is_on_test_set(older) or is_on_test_set(newer)
    rows = newer.predictions.values_list("response", "human_score", "score", "estimates", "set_aside")
    shown, tested = [], []
    for pk, human, score, estimates, set_aside in rows:
        if pk in earlier:
            change = ScoreChange(pk, human, earlier[pk], score)
            shown += [change] * (change.before != change.after and not set_aside)
            tested += [change] * (estimates and (set_aside or not on_test_set))
    people = [each.human for each in tested]
    before, after = [each.before for each in tested], [each.after for each in tested]
    scale = report_of(newer).scale
    return RunComparison(
        before=evaluate(scale, people, before),
        after=evaluate(scale, people, after),
        interval=change_interval(list(map(scale.nearest, people)), before, after),
        changes=sorted(shown, key=lambda change: (change.gain, change.response)),
        on_test_set=on_test_set,
        is_flattered=any(
            edit.pk > older.last_edit_id and not (on_test_set and edit.blind) for edit in tuning_edits(newer)
        ),
        better=sum(change.gain > 0 for change in tested),
        worse=sum(change.gain < 0 for change in tested),
    )
