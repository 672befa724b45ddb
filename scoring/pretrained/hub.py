"""A pretrained model's files: fetched from the model hub once, and hashed once."""

import hashlib
import time
from collections.abc import Sequence
from pathlib import Path

from scoring.cache import built_once, cache_folder
from scoring.errors import InputError

# The commit of each model that Rubricate chooses, so that a change on the hub changes nobody's scores.
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "cross-encoder/nli-deberta-v3-large": "bab4bc7178836f731dcfd18c06ca9def0a137712",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
}

_RETRY_SECONDS = 300

_failures: dict[Path, tuple[float, str]] = {}


def fetch(model: str, names: Sequence[str]) -> Path:
    """The folder in the cache that holds the named files. Once it does, the hub is never asked again.

    `model` is a repository. One of a user's own choosing is pinned by writing `repository@revision`.
    """
    repository, _, revision = model.partition("@")
    revision = revision or REVISIONS.get(repository, "main")
    folder = cache_folder("hub") / model
    missing = [name for name in names if not (folder / name).is_file()]
    if not missing:
        return folder
    # Behind a firewall each attempt waits for a timeout, so a failure stands for a while.
    if folder in _failures and time.monotonic() - _failures[folder][0] < _RETRY_SECONDS:
        raise InputError(_failures[folder][1])
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import logging
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        disable_progress_bars()
        logging.set_verbosity_error()
        for name in missing:
            hf_hub_download(repository, name, revision=revision, local_dir=folder, token=False)
    except Exception as error:  # The hub's client raises its own errors and its transport's.
        message = f"{model} could not be fetched ({type(error).__name__})."
        _failures[folder] = (time.monotonic(), message)
        raise InputError(message) from error
    return folder


def file_digest(path: Path) -> bytes:
    """Its SHA-256. Reading takes longer than loading a model, so it is done once for a file as it stands."""

    def read() -> bytes:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()

    status = path.stat()
    stamp = repr((path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return built_once("digests", hashlib.sha256(stamp.encode()).hexdigest()[:16], read).read_bytes()
