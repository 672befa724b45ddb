"""Writing a database file whole or not at all, and how long the automatic ones are kept."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from django.conf import settings
from django.db import DatabaseError, connection

from scoring import InputError

AUTOMATIC_BACKUP_LIFETIME = timedelta(days=30)

_STAMP = "%Y%m%d-%H%M%S-%f"


def automatic_backup_path(occasion: Literal["migration", "restore"]) -> Path:
    expire_automatic_backups()
    _folder().mkdir(mode=0o700, exist_ok=True)
    return _folder() / f"{datetime.now(UTC):{_STAMP}}-before-{occasion}.sqlite3"


def expire_automatic_backups() -> None:
    """They hold students who may since have been deleted. A file that a person named is left alone."""
    for path in _folder().glob("*-before-*.sqlite3"):
        with suppress(ValueError, FileNotFoundError):
            made = datetime.strptime(path.name.partition("-before-")[0], _STAMP).replace(tzinfo=UTC)
            if datetime.now(UTC) - made > AUTOMATIC_BACKUP_LIFETIME:
                path.unlink()


def _folder() -> Path:
    return Path(settings.HOME) / "backups"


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
