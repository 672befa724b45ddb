"""The model that explains a text to a student, loaded in the background.

It is the item's published model. Without one, it is made from the item and its edits alone.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from cachetools import LRUCache

from authoring.models import Item, Run
from authoring.services.background import in_thread
from authoring.services.loaded import model_of
from authoring.services.values import edit_values, item_value
from scoring import InputError, items
from scoring.patterns import Edit

if TYPE_CHECKING:
    from scoring.training import Explanation, Scorer


_GLANCE_SECONDS = 0.05
_KEPT_READY = 32


class _Ready(NamedTuple):
    model: "Scorer"
    notices: tuple[str, ...] = ()


_ready: LRUCache[Hashable, Future[_Ready]] = LRUCache(_KEPT_READY)
_lock = threading.Lock()
# Items of one kind load the same tools, which they should do once.
_turns: dict[str, threading.Lock] = defaultdict(threading.Lock)


class ModelLoading(Exception):
    """The model is still loading, which takes minutes the first time that a machine assesses a paraphrase."""


def explain_within(item: Item, text: str, patience: float) -> tuple["Explanation", bool]:
    """The text's explanation, and whether the published model gave it. May raise `ModelLoading`."""
    loading, run = _loading(item)
    if not wait([loading], patience).done:
        raise ModelLoading
    return loading.result().model.explain(run.item_key if run else item.name, text), run is not None


def explainers_of(asked: Sequence[Item], patience: float) -> dict[int, Callable[[str], "Explanation"]]:
    """By item, what explains a text as practice would. An item whose model cannot be had is left out."""
    loads = {}
    for item in asked:
        with suppress(InputError):
            loads[item] = _loading(item)
    if wait([loading for loading, _ in loads.values()], patience).not_done:
        raise ModelLoading
    return {
        item.pk: partial(loading.result().model.explain, run.item_key if run else item.name)
        for item, (loading, run) in loads.items()
        if not isinstance(loading.exception(), InputError)
    }


def get_ready(item: Item) -> None:
    """Start loading in the background, while the student reads the question."""
    _loading(item)


def troubles(item: Item) -> tuple[str, ...]:
    """Why answers are checked less well than they could be, or not at all. This is for the teacher."""
    try:
        loading, _ = _loading(item)
        return loading.result().notices if wait([loading], _GLANCE_SECONDS).done else ()
    except InputError as error:
        return (f"Answers can't be checked. {error}",)


def _loading(item: Item) -> tuple[Future[_Ready], Run | None]:
    """The model that serves the item, and its run if it is the published one."""
    value = item_value(item)
    if item.published_run_id:
        run = Run.objects.only("model", "item_key", "finished_at").get(pk=item.published_run_id)
        model = model_of(run)
        trained = model.item(run.item_key)
        if (trained.prompt, trained.stimulus, trained.scale) == (value.prompt, value.stimulus, value.scale):
            return _once((run.pk, run.finished_at), trained, lambda: _Ready(model)), run
    edits = edit_values(item)
    return _once((value, edits), value, lambda: _untrained(value, edits)), None


def _untrained(item: items.Item, edits: tuple[Edit, ...]) -> _Ready:
    from scoring import train

    training = train([item], edits={item.id: edits})
    return _Ready(training.items[item.id].model, training.notices)


def _once(key: Hashable, item: items.Item, make: Callable[[], _Ready]) -> Future[_Ready]:
    """Start loading a model unless that has begun. A failure is tried afresh by the next request."""

    def load() -> _Ready:
        try:
            with _turns[item.kind]:
                ready = make()
                trial = ready.model.explain(
                    item.id, item.stimulus[:200] or "The first score loads what later ones reuse."
                )
        except Exception:
            with _lock:
                _ready.pop(key, None)
            raise
        return ready._replace(notices=tuple(filter(None, dict.fromkeys((*ready.notices, trial.notice)))))

    with _lock:
        if key not in _ready:
            _ready[key] = in_thread(load)
        return _ready[key]
