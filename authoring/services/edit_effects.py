"""Which scores an item's edits changed, from one run to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from authoring.models import Edit, Run
from authoring.services.edits import Log
from authoring.services.loaded import model_of
from scoring import patterns
from scoring.items import Response

if TYPE_CHECKING:
    from scoring.workbench import Workbench

MAX_RESCORED = 40
"""For each edit: how many responses with no held-out score are scored by both models there and then."""


@dataclass(frozen=True)
class Moved:
    response: Response
    before: float
    after: float

    @property
    def nearer(self) -> bool | None:
        """Whether it came nearer to the human score. None where there is none, or it is as far as before."""
        if (human := self.response.score) is None or abs(self.after - human) == abs(self.before - human):
            return None
        return abs(self.after - human) < abs(self.before - human)


@dataclass(frozen=True)
class EditEffect:
    entry: Edit
    undone: bool
    touched_responses: int
    """The responses that it makes the scheme read differently."""
    compared: int
    moved: list[Moved]
    rejection: patterns.DecideAlternative | None

    @property
    def nearer(self) -> int:
        return sum(each.nearer is True for each in self.moved)

    @property
    def lowered(self) -> bool:
        return any(each.after < each.before for each in self.moved)

    @property
    def further(self) -> int:
        return sum(each.nearer is False for each in self.moved)


def earlier_run(run: Run) -> Run | None:
    """The latest run before this one that lacked some of its edits, of the same recipe if there is one."""
    runs = run.item.runs.filter(finished_at__isnull=False, pk__lt=run.pk, last_edit_id__lt=run.last_edit_id)
    runs = runs.defer("scheme", "report").order_by("-pk")
    return runs.filter(recipe=run.recipe).first() or runs.first()


def actions(old: Log, new: Log) -> list[list[tuple[Edit, patterns.Edit]]]:
    """What was done, or undone, between two logs: each action's edits."""
    found: dict[int, list[tuple[Edit, patterns.Edit]]] = {}
    for row, edit in new.differences(old):
        found.setdefault(row.part_of_id or row.pk, []).append((row, edit))
    return list(found.values())


class ScoreChanges:
    def __init__(self, earlier: Run, run: Run) -> None:
        self._runs = earlier, run
        before, after = (
            dict(each.predictions.filter(set_aside=False).values_list("response_id", "score"))
            for each in self._runs
        )
        self._scores = {str(pk): (before[pk], after[pk]) for pk in before.keys() & after.keys()}
        self.held_out = len(self._scores)
        self.changed = sum(old != new for old, new in self._scores.values())

    def effect(
        self, workbench: "Workbench", log: Log, action: Sequence[tuple[Edit, patterns.Edit]]
    ) -> EditEffect:
        """A change is put down to an action where the scheme reads the response differently without it."""
        from scoring.workbench import touched_responses

        entry, first = action[0]
        otherwise = dict(zip(log.rows, log.edits, strict=True)).items() ^ set(action)
        without = tuple(edit for _, edit in sorted(otherwise, key=lambda pair: pair[0].pk))
        responses = touched_responses(workbench.version(without), workbench.version(log.edits))
        self._score([each for each in responses if each.id not in self._scores][:MAX_RESCORED])
        compared = [Moved(each, *self._scores[each.id]) for each in responses if each.id in self._scores]
        stands = entry in log.rows
        rejection = (
            first
            if stands and isinstance(first, patterns.DecideAlternative) and first.decision == "reject"
            else None
        )
        moved = [each for each in compared if each.before != each.after]
        return EditEffect(entry, not stands, len(responses), len(compared), moved, rejection)

    def _score(self, responses: list[Response]) -> None:
        if responses:
            texts = [response.text for response in responses]
            before, after = (model_of(run).score(run.item_key, texts) for run in self._runs)
            for response, old, new in zip(responses, before, after, strict=True):
                self._scores[response.id] = old.score, new.score
