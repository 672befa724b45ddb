"""Writing a database file whole or not at all."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection

from scoring import InputError


def automatic_backup_path(occasion: str) -> Path:
    folder = Path(settings.HOME) / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{occasion}.sqlite3"


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """An empty file that only its owner may read, which replaces `path` once it has been written."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".rubricate-") as folder:
            draft = Path(folder) / "draft"
            draft.touch(mode=0o600)
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file)
            draft.replace(path)
    except (OSError, sqlite3.Error, DatabaseError) as error:
        raise InputError(f"{path} could not be written: {getattr(error, 'strerror', error)}.") from error


def snapshot_sqlite(path: Path) -> None:
    """Copy the embedded database as it is at one moment. Writers carry on meanwhile."""
    connection.ensure_connection()
    with written_whole(path) as draft, closing(sqlite3.connect(draft)) as copy:
        connection.connection.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
