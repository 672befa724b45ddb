"""The folder for whatever can be rebuilt: WordNet's files, the encoder, vectors, the LSA space."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_VARIABLE = "RUBRICATE_CACHE"


def use_cache_folder(folder: Path) -> None:
    """Name the folder for this process and for those that it starts."""
    os.environ[_VARIABLE] = str(folder)


def cache_folder(name: str) -> Path:
    """The named part of the cache, created if need be."""
    folder = Path(os.environ.get(_VARIABLE) or user_cache_path("rubricate")) / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
