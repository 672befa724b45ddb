"""A text's vectors, and the cache on disk that spares encoding it twice.

Vectors give away much of what a student wrote. So the cache holds no text, is readable by its owner alone,
is bounded in size and age, and can be cleared at any time.
"""

import hashlib
import sqlite3
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scoring.cache import cache_folder

MAX_BYTES = 1 << 30
MAX_AGE_SECONDS = 30 * 24 * 3600


class Encoding(Struct, frozen=True, eq=False):
    vector: NDArray[np.float32]
    """The whole text's, of unit length."""
    packed: NDArray[np.int8]
    """The direction of each word piece, a byte to a dimension."""

    @classmethod
    def of(cls, vector: NDArray[np.float32], tokens: NDArray[np.float32]) -> Self:
        packed = np.rint(tokens * (127 / np.abs(tokens).max(axis=1, keepdims=True))).astype(np.int8)
        return cls(vector / np.linalg.norm(vector), packed)

    @property
    def tokens(self) -> NDArray[np.floating[Any]]:
        """A row of unit length for each word piece. An empty text has none."""
        return unit_rows(self.packed.astype(np.float32))


def unit_rows(rows: NDArray[np.floating[Any]]) -> NDArray[np.floating[Any]]:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    scaled: NDArray[np.floating[Any]] = rows / np.maximum(lengths, np.float32(1e-9))[:, None]
    return scaled


class VectorCache:
    """One encoder's vectors by the hash of their text. A locked, full or damaged cache only costs time."""

    def __init__(self, encoder_digest: str, dimensions: int, *, enabled: bool = True) -> None:
        self._salt = encoder_digest.encode()
        self._dimensions = dimensions
        self._database = _connect() if enabled else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._database:
            with suppress(sqlite3.Error), self._database:
                _evict(self._database)
            self._database.close()

    def get(self, texts: Sequence[str]) -> dict[str, Encoding]:
        if not self._database:
            return {}
        by_key = {self._key(text): text for text in texts}
        query = f"SELECT key, vector, packed FROM vectors WHERE key IN ({','.join('?' * len(by_key))})"
        with suppress(sqlite3.Error, ValueError):
            return {
                by_key[key]: Encoding(
                    np.frombuffer(vector, np.float32),
                    np.frombuffer(packed, np.int8).reshape(-1, self._dimensions),
                )
                for key, vector, packed in self._database.execute(query, list(by_key))
            }
        return {}

    def put(self, encodings: Mapping[str, Encoding]) -> None:
        if self._database and encodings:
            now = time.time()
            rows = [(self._key(t), now, e.vector.tobytes(), e.packed.tobytes()) for t, e in encodings.items()]
            with suppress(sqlite3.Error), self._database:
                self._database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?, ?)", rows)

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(self._salt + text.encode(errors="replace")).digest()


def clear_vector_cache() -> None:
    """Forget every vector, as after deleting responses. Nothing is lost but time."""
    if database := _connect():
        with database:
            database.execute("DELETE FROM vectors")
        database.close()


def _connect() -> sqlite3.Connection | None:
    path = _path()
    database = sqlite3.connect(path, timeout=10)
    try:
        database.executescript(
            """PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = ON;
            CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, added REAL, vector BLOB, packed BLOB);
            CREATE INDEX IF NOT EXISTS by_age ON vectors (added);"""
        )
    except sqlite3.DatabaseError as error:
        database.close()
        if not isinstance(error, sqlite3.OperationalError):  # Damaged, rather than busy.
            path.unlink(missing_ok=True)
        return None
    return database


def _evict(database: sqlite3.Connection) -> None:
    database.execute("DELETE FROM vectors WHERE added < ?", [time.time() - MAX_AGE_SECONDS])
    used = "SELECT (page_count - freelist_count) * page_size"
    used += " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    oldest = "DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY added LIMIT 100)"
    while database.execute(used).fetchone()[0] > MAX_BYTES and database.execute(oldest).rowcount:
        pass


def _path() -> Path:
    return cache_folder("vectors") / "vectors-1.sqlite3"
