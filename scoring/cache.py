"""What is slow to make is made once: in a process, or in the folder for whatever can be rebuilt."""

import os
import threading
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from cachetools import cached
from platformdirs import user_cache_path

T = TypeVar("T")

_locks: dict[str, threading.Lock] = {}


def loaded_once(load: Callable[..., T]) -> Callable[..., T]:
    """`functools.cache`, but threads that arrive together wait for one load, and do not each make a copy."""
    return cached({}, condition=threading.Condition(), info=True)(load)


def cache_folder(name: str) -> Path:
    """The named part of the cache, created if need be."""
    folder = Path(os.environ.get("RUBRICATE_CACHE") or user_cache_path("rubricate")).expanduser() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def built_once(folder: str, name: str, build: Callable[[], bytes]) -> Path:
    """A file that is slow to build. Two processes may both build it, but neither reads half of one."""
    path = cache_folder(folder) / name
    with _locks.setdefault(name, threading.Lock()):
        if not path.is_file():
            draft = path.with_suffix(f".{uuid.uuid4().hex}")
            try:
                draft.write_bytes(build())
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
    return path
