"""Each item's workbench, kept in this process. It is built in a thread, so that no page waits long."""

import gc
import logging
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

import msgspec
from cachetools import LRUCache
from django.db.models import Count, F, FloatField, Max, QuerySet, Sum
from threadpoolctl import threadpool_limits

from authoring.models import Item, Response, Run
from authoring.models.runs import unfinished_samples
from authoring.services.background import in_thread
from authoring.services.set_aside import set_aside
from authoring.services.values import edit_values, item_value, response_values
from scoring import InputError, items
from scoring.patterns import Edit, Scheme

if TYPE_CHECKING:
    from scoring.pretrained import Encoder
    from scoring.workbench import Workbench

MAX_WORKBENCHES = 24
MAX_KEPT_RESPONSES = 40_000
_RESPONSES_WORTH_FREEZING = 1_000
# How long a page waits for new responses or scores to be read before it shows the earlier reading.
_SECONDS_FOR_NEWS = 0.3
# The encoder may have to be fetched. Suggestions do without it meanwhile.
_SECONDS_FOR_THE_ENCODER = 5

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Sources:
    """What a workbench was built from."""

    item: items.Item
    trained: int | None
    count: int
    last: int
    scores: tuple[int, float]
    ids: int
    """Their sum, which changes when an undo brings an earlier text back."""


@dataclass(frozen=True)
class _Kept:
    sources: _Sources
    workbench: "Future[Workbench]"
    earlier: "_Kept | None" = None
    """A finished one that may stand in while this is being built."""


def _size(kept: _Kept) -> int:
    """In responses. A small workbench still takes its share of the room, and the largest fits alone."""
    return min(max(kept.sources.count, MAX_KEPT_RESPONSES // MAX_WORKBENCHES), MAX_KEPT_RESPONSES)


_kept: LRUCache[object, _Kept] = LRUCache(MAX_KEPT_RESPONSES, _size)
_lock = threading.Lock()
_builders = threading.Semaphore(2)


def workbench_of(item: Item) -> "Workbench":
    """The workbench for the item as it is now, however long that takes."""
    kept, sources = _keep(item)
    if kept.sources != sources:
        wait([kept.workbench])
        kept, _ = _keep(item)
    return kept.workbench.result()


def workbench_within(item: Item, seconds: float) -> "tuple[Workbench | None, bool]":
    """A workbench, unless none is ready in time, and whether it has the latest responses and scores."""
    kept, sources = _keep(item)
    wait([kept.workbench], _SECONDS_FOR_NEWS if kept.earlier else seconds)
    if kept.workbench.done():
        return kept.workbench.result(), kept.sources == sources
    return (kept.earlier.workbench.result() if kept.earlier else None), False


def current_scheme(item: Item) -> Scheme:
    """Today's suggestions with every edit that stands."""
    return workbench_of(item).scheme(edit_values(item))


def _keep(item: Item) -> tuple[_Kept, _Sources]:
    key, sources = (item.pk, item.created_at, item.hidden_assignments), _sources(item)
    with _lock:
        kept = _kept.get(key)
    if kept and kept.workbench.done():
        kept = None if kept.workbench.exception() else _Kept(kept.sources, kept.workbench)
    if kept and kept.sources != sources and not _only_adds(kept.sources, sources, item):
        kept = None
    build = None
    if kept is None or (kept.sources != sources and kept.workbench.done()):
        responses = response_values(item, _shown(item).order_by("pk"))
        hidden = set_aside(item, responses)
        responses = [each for each in responses if each.id not in hidden]
        build = partial(_build, sources.item, responses, _trained(sources), edit_values(item))
    with _lock:
        if build:
            started = _kept.get(key)
            raced = started and started.sources == sources and not started.workbench.done()
            kept = started if raced else _Kept(sources, in_thread(build), kept)
        assert kept
        _kept[key] = kept
    return kept, sources


def _shown(item: Item) -> QuerySet[Response]:
    """Whoever scores a blind sample must not have seen what the scheme makes of it."""
    return item.readable_responses.exclude(pk__in=unfinished_samples())


def _sources(item: Item) -> _Sources:
    found = _shown(item).aggregate(
        count=Count("pk"),
        last=Max("pk", default=0),
        ids=Sum("pk", default=0),
        scored=Count("human_score"),
        checksum=Sum(F("pk") * (F("human_score") + 0.25), output_field=FloatField(), default=0),
    )
    trained = Run.objects.filter(pk=item.published_run_id or 0, recipe="patterns").values_list(
        "pk", flat=True
    )
    scores = found["scored"], round(found["checksum"], 2)
    return _Sources(item_value(item), trained.first(), found["count"], found["last"], scores, found["ids"])


def _only_adds(old: _Sources, new: _Sources, item: Item) -> bool:
    """An earlier reading is no use once the rubric has changed, and must not show a deleted response."""
    same = (old.item, old.trained) == (new.item, new.trained) and 0 < new.count <= 2 * old.count
    kept = _shown(item).filter(pk__lte=old.last)
    return same and kept.aggregate(ids=Sum("pk", default=0))["ids"] == old.ids


def _trained(sources: _Sources) -> Scheme | None:
    stored = Run.objects.filter(pk=sources.trained or 0).values_list("scheme", flat=True).first()
    return msgspec.convert(stored, Scheme) if stored else None


def _build(
    item: items.Item, responses: list[items.Response], trained: Scheme | None, edits: tuple[Edit, ...]
) -> "Workbench":
    from scoring.workbench import Workbench

    loading = _encoder()
    wait([loading], _SECONDS_FOR_THE_ENCODER)
    with _builders:
        workbench = Workbench(
            item, responses, encoder=loading.result() if loading.done() else None, trained=trained
        )
        # Requests have threads of their own, and on small arrays more of them only wait for each other.
        threadpool_limits(1, "blas")
        workbench.warm(edits)
        if len(responses) >= _RESPONSES_WORTH_FREEZING:
            # Each full collection would walk every word of every response, and stall a page meanwhile.
            gc.unfreeze()
            gc.collect()
            gc.freeze()
    return workbench


@cache
def _encoder() -> "Future[Encoder | None]":
    def load() -> "Encoder | None":
        from scoring.pretrained import load_encoder

        try:
            return load_encoder()
        except InputError as error:
            logger.info("The workbench suggests without the encoder. %s", error)
            return None

    return in_thread(load)
