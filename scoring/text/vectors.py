"""The SQLite file that keeps texts' vectors, so that retraining need not encode them again.

Vectors give away much of what a student wrote. So the file holds no text, is readable by its owner alone,
is bounded in size and age, and can be cleared at any time. No cache in memory would outlast a process.
"""

import sqlite3
import time
from pathlib import Path

from scoring.cache import cache_folder

MAX_BYTES = 1 << 30
MAX_AGE_SECONDS = 30 * 24 * 3600


def clear_vector_cache() -> None:
    """Forget every vector, as after deleting responses. Nothing is lost but time."""
    if database := open_vector_cache():
        with database:
            database.execute("DELETE FROM vectors")
        database.close()


def open_vector_cache() -> sqlite3.Connection | None:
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


def evict(database: sqlite3.Connection) -> None:
    database.execute("DELETE FROM vectors WHERE added < ?", [time.time() - MAX_AGE_SECONDS])
    used = "SELECT (page_count - freelist_count) * page_size"
    used += " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    oldest = "DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY added LIMIT 100)"
    while database.execute(used).fetchone()[0] > MAX_BYTES and database.execute(oldest).rowcount:
        pass


def _path() -> Path:
    return cache_folder("vectors") / "vectors-1.sqlite3"
