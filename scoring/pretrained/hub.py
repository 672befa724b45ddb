"""Fetching a pretrained model's files from the model hub, once."""

import time
from collections.abc import Sequence
from pathlib import Path

from scoring.cache import cache_folder
from scoring.errors import InputError

_RETRY_SECONDS = 300

_failures: dict[Path, tuple[float, str]] = {}


def fetch(repository: str, names: Sequence[str]) -> Path:
    """The folder in the cache that holds the named files. Once it does, the hub is never asked again."""
    folder = cache_folder("hub") / repository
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
            hf_hub_download(repository, name, local_dir=folder, token=False)
    except Exception as error:  # The hub's client raises its own errors and its transport's.
        message = f"{repository} could not be fetched ({type(error).__name__})."
        _failures[folder] = (time.monotonic(), message)
        raise InputError(message) from error
    return folder
