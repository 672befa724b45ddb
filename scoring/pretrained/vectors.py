"""A text's vectors, and how they go into the cache on disk and come back."""

import hashlib
import sqlite3
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scoring.text.vectors import evict, open_vector_cache

_LAYOUT = b"2"  # Part of every key, so that rows of another layout are never read.


class Encoding(Struct, frozen=True, eq=False, weakref=True):
    vector: NDArray[np.float32]
    """The whole text's, of unit length."""
    packed: NDArray[np.int8]
    """The direction of each word piece, a byte to a dimension."""
    middle: NDArray[np.int8] = np.zeros((0, 0), np.int8)
    """The same at the encoder's middle layer, which holds more of the phrase and less of the topic."""

    @classmethod
    def of(cls, vector: NDArray[np.float32], layers: NDArray[np.float32]) -> Self:
        """`layers` holds the word pieces' states at the last layer, and then at the middle one."""
        return cls(vector / np.linalg.norm(vector), *packed(layers))

    @property
    def tokens(self) -> NDArray[np.floating[Any]]:
        """A row of unit length for each word piece. An empty text has none."""
        return unit_rows(self.packed.astype(np.float32))


def packed(states: NDArray[np.float32]) -> NDArray[np.int8]:
    """The direction of each state, a byte to a dimension."""
    scales = 127 / np.abs(states).max(axis=-1, keepdims=True)
    rounded: NDArray[np.int8] = np.rint(states * scales).astype(np.int8)
    return rounded


def unit_rows(rows: NDArray[np.floating[Any]]) -> NDArray[np.floating[Any]]:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    scaled: NDArray[np.floating[Any]] = rows / np.maximum(lengths, np.float32(1e-9))[:, None]
    return scaled


class VectorCache:
    """One encoder's vectors by the hash of their text. A locked, full or damaged cache only costs time."""

    def __init__(self, encoder_digest: str, dimensions: int, *, enabled: bool = True) -> None:
        self._salt = _LAYOUT + encoder_digest.encode()
        self._dimensions = dimensions
        self._database = open_vector_cache() if enabled else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._database:
            with suppress(sqlite3.Error), self._database:
                evict(self._database)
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
                    *np.frombuffer(layers, np.int8).reshape(2, -1, self._dimensions),
                )
                for key, vector, layers in self._database.execute(query, list(by_key))
            }
        return {}

    def put(self, encodings: Mapping[str, Encoding]) -> None:
        if self._database and encodings:
            now = time.time()
            rows = [
                (self._key(text), now, each.vector.tobytes(), each.packed.tobytes() + each.middle.tobytes())
                for text, each in encodings.items()
            ]
            with suppress(sqlite3.Error), self._database:
                self._database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?, ?)", rows)

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(self._salt + text.encode(errors="replace")).digest()
