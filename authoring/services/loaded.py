"""Trained models, kept loaded in each process. They never change, so nothing here can go stale."""

import threading
from collections import OrderedDict
from typing import TYPE_CHECKING

from authoring.models import Blob, Run
from authoring.services.blobs import read_blob
from scoring import InputError

if TYPE_CHECKING:
    from scoring.training import Scorer

MAX_STORED_BYTES = 300 * 2**20

_most_models = 32
_loaded: "OrderedDict[tuple[str, int], Scorer]" = OrderedDict()
_lock = threading.Lock()
_loading = threading.Lock()


def model_of(run: Run) -> "Scorer":
    """A finished run's model. Its item is called `run.item_key` there."""
    blob_id = model_blob_id(run)
    key = Blob.objects.values_list("sha256", "size").get(pk=blob_id)
    if (model := _recall(key)) is not None:
        return model
    # A class that arrives at once waits for one load, and models that are loaded go on answering.
    with _loading:
        if (model := _recall(key)) is None:
            from scoring import load_model

            model = load_model(read_blob(blob_id))
            _keep(key, model)
        return model


def keep_at_most(models: int) -> None:
    global _most_models
    _most_models = models


def model_blob_id(run: Run) -> int:
    if run.model_id is None:
        why = "it was deleted" if run.finished_at else "it did not finish"
        raise InputError(f"Run {run.pk} has no model, because {why}.")
    return run.model_id


def _recall(key: tuple[str, int]) -> "Scorer | None":
    with _lock:
        if key in _loaded:
            _loaded.move_to_end(key)
        return _loaded.get(key)


def _keep(key: tuple[str, int], model: "Scorer") -> None:
    with _lock:
        while _loaded and (
            len(_loaded) >= _most_models or key[1] + sum(size for _, size in _loaded) > MAX_STORED_BYTES
        ):
            _loaded.popitem(last=False)
        _loaded[key] = model
