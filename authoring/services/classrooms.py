"""The responses that a teacher is working through, read once and kept in this process.

A quick reading opens the page. The full one, which asks the inference model, is made in the background.
"""

import logging
import threading
from collections.abc import Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from cachetools import LRUCache, cached
from django.db.models import QuerySet
from msgspec.structs import replace

from authoring.models import Item, Response
from authoring.services.background import in_thread
from authoring.services.idea_marks import mark_id
from authoring.services.language_model.answers import stored_answers
from authoring.services.piles import UNGRADED, Pile
from authoring.services.set_aside import set_aside
from authoring.services.values import edit_values, item_value, response_values
from scoring import items
from scoring.patterns import AddMark, Edit

if TYPE_CHECKING:
    from scoring.grading import Classroom, Doubt

BATCH = 300
"""A larger pile is graded this many responses at a time, with the batch before to learn from."""
EARLIER = 120
"""So many of the item's latest scores from other classes teach the suggestions too."""

_KEPT = 16
# Each mark on an idea makes a new reading. Those kept hold so many characters, in some 250 MB.
_KEPT_CHARACTERS = 1_000_000
# While a colleague grades another class, a reading is kept until this share of the earlier scores differs.
_MOST_STALE = 0.2
# After an edit most findings are known already, so the full reading is worth a short wait.
_SECONDS_AFTER_AN_EDIT = 4

logger = logging.getLogger(__name__)


class _Sources(NamedTuple):
    item: items.Item
    responses: tuple[items.Response, ...]
    edits: tuple[Edit, ...]
    earlier: tuple[items.Response, ...]


_full: LRUCache[_Sources, tuple["Future[Classroom]", int]] = LRUCache(_KEPT_CHARACTERS, itemgetter(1))
_lock = threading.Lock()
_quick: LRUCache[_Sources, tuple["Classroom", int]] = LRUCache(_KEPT_CHARACTERS, itemgetter(1))
_quick_lock = threading.Lock()
# Two pages that open the same class at once would each read it.
_opening = [threading.Lock() for _ in range(16)]
_readers = threading.Semaphore(2)


@dataclass(frozen=True)
class PileReading:
    """A batch of a pile's responses, with the `Classroom` that has read them."""

    classroom: "Classroom"
    responses: dict[str, Response]
    """By id. For showing, and never for saving: their texts have the students' names hidden."""
    is_final: bool
    """False while the full reading is still to come."""

    @property
    def scores(self) -> dict[str, float]:
        """The scores given so far. A skipped question counts as graded, at the lowest score."""
        lowest = self.classroom.scale.minimum
        return {
            key: lowest if row.human_score is None else row.human_score
            for key, row in self.responses.items()
            if row.human_score is not None or (row.attempt_id and not row.text)
        }


def reading_of(pile: Pile, around: int | None = None) -> PileReading | None:
    """The batch around a response, by default the first ungraded one. None if the pile is empty."""
    if not (batch := _batch(pile, around)):
        return None
    sources = _sources(pile.item, batch)
    with _lock:
        known = any(each[:2] == sources[:2] and future.done() for each, (future, _) in _full.items())
    if known:
        wait([_start(sources)], _SECONDS_AFTER_AN_EDIT)
    else:
        # First, so that the two do not compete for the processor while she waits.
        _quick_reading(pile.item, sources)
    full = _start(sources)
    is_final = full.done()
    if is_final and not full.exception():
        reading, answers = (
            PileReading(full.result(), batch, is_final=True),
            stored_answers(pile.item.project_id),
        )
        return (
            PileReading(reading.classroom.consulting(answers, reading.scores), batch, True)
            if answers
            else reading
        )
    return PileReading(_quick_reading(pile.item, sources), batch, is_final)


def doubts_of(pile: Pile, reading: PileReading) -> list["Doubt"]:
    """The findings to ask her about. None is of the test set, where a mark would flatter the report."""
    typed = response_values(pile.item, pile.responses.filter(pk__in=reading.responses.keys()))
    aside = set_aside(pile.item, typed)
    return [
        each for each in reading.classroom.doubts() if reading.is_final and aside.isdisjoint(each.responses)
    ]


def read_in_full(item: Item, responses: QuerySet[Response]) -> PileReading | None:
    """The full reading of some responses, for a job, which can wait for it."""
    batch = _named(item, responses.order_by("pk").select_related("student"))
    return PileReading(_read(_sources(item, batch), entailment=True), batch, is_final=True) if batch else None


def read_ahead(pile: Pile, around: int | None = None) -> bool:
    """Start the full reading, and say whether it has finished."""
    batch = _batch(pile, around)
    return not batch or _start(_sources(pile.item, batch)).done()


def hide_names(item: Item, responses: Iterable[Response]) -> None:
    """Take each student's own name out of her response's text, in memory only."""
    from scoring.grading import without_name

    value = item_value(item)
    for row in responses:
        if row.student:
            row.text = without_name(row.text, value, name=row.student.name, key=row.student.key)


def _batch(pile: Pile, around: int | None) -> dict[str, Response]:
    rows = pile.responses.order_by("pk")
    around = around or rows.filter(UNGRADED).values_list("pk", flat=True).first()
    before = rows.filter(pk__lt=around).count() if around else rows.count() - 1
    end = (max(before // BATCH, 1) + 1) * BATCH
    return _named(pile.item, rows.select_related("student")[end - 2 * BATCH : end])


def _named(item: Item, responses: Iterable[Response]) -> dict[str, Response]:
    batch = {str(row.pk): row for row in responses}
    hide_names(item, batch.values())
    return batch


def _sources(item: Item, batch: dict[str, Response]) -> _Sources:
    unscored = tuple(items.Response(id=key, item=item.name, text=row.text) for key, row in batch.items())
    # A mark binds a text, and the text that is read here has no name in it.
    edits = tuple(
        replace(edit, mark=replace(edit.mark, text=row.text))
        if isinstance(edit, AddMark)
        and (row := batch.get(edit.mark.response))
        and edit.mark.id == mark_id(edit.idea, row.pk)
        else edit
        for edit in edit_values(item)
    )
    others = item.responses.exclude(human_score=None).exclude(pk__in=batch.keys()).order_by("-pk")
    room = min(EARLIER, max(BATCH - len(batch), 0))
    earlier = tuple(
        items.Response(id=str(pk), item=item.name, text=text, score=score)
        for pk, text, score in others.values_list("pk", "text", "human_score")[:room]
    )
    sources = _Sources(item_value(item), unscored, edits, earlier)
    with _lock:
        alike = [each for each in _full if each[:3] == sources[:3]]
    near = (each for each in alike if len({*each.earlier} ^ {*earlier}) <= _MOST_STALE * len(earlier))
    return next(near, sources)


def _start(sources: _Sources) -> "Future[Classroom]":
    with _lock:
        if sources not in _full:
            _full[sources] = in_thread(partial(_full_reading, sources)), _room(sources)
        return _full[sources][0]


def _room(sources: _Sources) -> int:
    """A small reading still takes its share, and the largest leaves room for the next question's."""
    characters = sum(len(each.text) for each in (*sources.responses, *sources.earlier))
    return min(max(characters, _KEPT_CHARACTERS // _KEPT), _KEPT_CHARACTERS // 4)


def _full_reading(sources: _Sources) -> "Classroom":
    try:
        with _readers:
            classroom = _read(sources, entailment=True)
    except Exception:
        logger.exception("Grading goes on with the quick reading.")
        raise
    with _quick_lock:
        _quick.pop(sources, None)  # No page shows it again.
    return classroom


def _quick_reading(item: Item, sources: _Sources) -> "Classroom":
    with _opening[item.pk % len(_opening)]:
        return _kept_quick_reading(sources)[0]


@cached(_quick, key=lambda sources: sources, lock=_quick_lock)
def _kept_quick_reading(sources: _Sources) -> tuple["Classroom", int]:
    return _read(sources, entailment=False), _room(sources)


def _read(sources: _Sources, *, entailment: bool) -> "Classroom":
    from scoring import train
    from scoring.grading import Classroom

    item, responses, edits, earlier = sources
    scorer = train([item], edits={item.id: edits}).items[item.id].model if item.kind == "paraphrase" else None
    return Classroom(item, responses, edits, scorer, earlier=earlier, entailment=entailment)
