"""Trained models, kept loaded in each process. They never change, so nothing here can go stale."""

import threading
from operator import itemgetter
from typing import TYPE_CHECKING

from cachetools import LRUCache, cached

import scoring
from authoring.models import Blob, Run
from authoring.services.blobs import read_blob
from scoring import InputError

if TYPE_CHECKING:
    from scoring.training import Scorer

MAX_STORED_BYTES = 300 * 2**20

_most_models = 32


def model_of(run: Run) -> "Scorer":
    """A finished run's model. Its item is called `run.item_key` there."""
    blob_id = model_blob_id(run)
    return _load(blob_id, *Blob.objects.values_list("sha256", "size").get(pk=blob_id))[0]


def keep_at_most(models: int) -> None:
    global _most_models
    _most_models = models


def model_blob_id(run: Run) -> int:
    if run.model_id is None:
        why = "it was deleted" if run.finished_at else "it did not finish"
        raise InputError(f"Run {run.pk} has no model, because {why}.")
    return run.model_id


# With the condition, a class that arrives at once waits for one load, and loaded models go on answering.
@cached(
    LRUCache(MAX_STORED_BYTES, getsizeof=itemgetter(1)),
    key=lambda blob_id, sha256, size: sha256,
    condition=threading.Condition(),
)
def _load(blob_id: int, sha256: str, size: int) -> "tuple[Scorer, int]":
    """A model, and its size in the cache: enough to limit their number, and never too much to keep."""
    room = min(max(size, MAX_STORED_BYTES // _most_models), MAX_STORED_BYTES)
    return scoring.load_model(read_blob(blob_id)), room
