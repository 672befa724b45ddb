"""What is slow to make is made once: in a process, or in the folder for whatever can be rebuilt."""

import os
import threading
import uuid
from collections.abc import Callable, Sequence
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from cachetools import cached
from numpy.typing import ArrayLike, NDArray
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


def mapped_tables(
    folder: str, names: Sequence[str], build: Callable[[], Sequence[ArrayLike]]
) -> list[NDArray[Any]]:
    """Arrays that are slow to build. They are mapped from their files, so processes share their memory."""
    built = cache(build)

    def saved(at: int) -> bytes:
        np.save(file := BytesIO(), built()[at])
        return file.getvalue()

    paths = (built_once(folder, f"{name}.npy", partial(saved, at)) for at, name in enumerate(names))
    return [np.asarray(np.load(path, mmap_mode="r")) for path in paths]
