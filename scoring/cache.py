"""The folder for whatever can be rebuilt: WordNet's files, the encoder, vectors, the LSA space."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    """The named part of the cache, created if need be."""
    folder = Path(os.environ.get("RUBRICATE_CACHE") or user_cache_path("rubricate")).expanduser() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
