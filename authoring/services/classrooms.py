"""The responses that a teacher is working through, read once and kept in this process."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from authoring.models import Item, Response
from authoring.services.values import edit_values, item_value
from scoring import items
from scoring.patterns import Edit

if TYPE_CHECKING:
    from scoring.grading import Classroom

BATCH = 300
"""A larger item is graded this many responses at a time, with the batch before to learn from."""

# Two pages that open the same class at once would each read it.
_reading = [threading.Lock() for _ in range(16)]


@dataclass(frozen=True)
class Desk:
    classroom: "Classroom"
    responses: dict[str, Response]
    """For showing, and never for saving: their texts have the students' names hidden."""

    @property
    def scores(self) -> dict[str, float]:
        return {key: row.human_score for key, row in self.responses.items() if row.human_score is not None}


def desk_of(item: Item, around: int | None = None) -> Desk | None:
    """The batch that holds a response, by default the first that is not graded. None if there are none."""
    rows = item.readable_responses.order_by("pk")
    around = around or rows.filter(human_score=None).values_list("pk", flat=True).first()
    before = rows.filter(pk__lt=around).count() if around else rows.count() - 1
    end = (max(before // BATCH, 1) + 1) * BATCH
    batch = {str(row.pk): row for row in rows.select_related("student")[end - 2 * BATCH : end]}
    if not batch:
        return None
    hide_names(item, batch.values())
    unscored = tuple(items.Response(id=key, item=item.name, text=row.text) for key, row in batch.items())
    with _reading[item.pk % len(_reading)]:
        return Desk(_read(item_value(item), unscored, edit_values(item)), batch)


def hide_names(item: Item, responses: Iterable[Response]) -> None:
    """Take each student's own name out of her response's text, in memory only."""
    from scoring.grading import without_name

    value = item_value(item)
    for row in responses:
        if row.student:
            row.text = without_name(row.text, value, name=row.student.name, key=row.student.key)


@lru_cache(maxsize=16)
def _read(item: items.Item, responses: tuple[items.Response, ...], edits: tuple[Edit, ...]) -> "Classroom":
    from scoring import train
    from scoring.grading import Classroom

    judge = train([item], edits={item.id: edits}).items[item.id].model if item.kind == "paraphrase" else None
    return Classroom(item, responses, edits, judge)
