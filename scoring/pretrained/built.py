"""Files that take seconds to build, and are kept in the cache."""

import threading
import uuid
from collections.abc import Callable
from pathlib import Path

from scoring.cache import cache_folder

_locks: dict[str, threading.Lock] = {}


def built_once(name: str, build: Callable[[], bytes]) -> Path:
    """Two processes may both build it. Each renames a whole file into place, so neither reads half of one."""
    path = cache_folder("paraphrase") / name
    with _locks.setdefault(name, threading.Lock()):
        if not path.is_file():
            draft = path.with_suffix(f".{uuid.uuid4().hex}")
            try:
                draft.write_bytes(build())
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
    return path
