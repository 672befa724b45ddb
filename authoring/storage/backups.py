"""Backup and restore. A backup is a SQLite file whichever database it came from, and restores into either.

Its format version is its own table of applied migrations: restoring migrates a copy up to this release.
"""

import shutil
import sqlite3
import tempfile
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.models import F
from django.db.utils import ConnectionHandler

from authoring.environment import SQLITE
from authoring.models import Job
from authoring.services.audit import audit
from authoring.services.later_deletions import delete_again
from authoring.storage import schema
from authoring.storage.deletions import recorded_deletions
from authoring.storage.snapshots import automatic_backup_path, snapshot_sqlite, written_whole
from authoring.storage.tables import lock_tables, replace_rows
from scoring import InputError


def back_up(path: Path) -> None:
    """Write everything as it is at one moment, while others go on reading and writing."""
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        if not database.exists():
            raise InputError(f"There is nothing to back up in {settings.HOME}. Is RUBRICATE_HOME right?")
        if path.exists() and path.samefile(database):
            raise InputError(f"{path} is the database itself. Name another file.")
        snapshot_sqlite(path)
        return
    schema.require_current()
    with written_whole(path) as draft, _opened(draft) as file:
        schema.update_tables(file)
        with transaction.atomic(), transaction.atomic(using=file):
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            replace_rows(source=DEFAULT_DB_ALIAS, target=file)


class Restored(NamedTuple):
    replaced: Path
    """A backup of what was there before."""
    left_out: dict[str, int]
    """How many rows of each kind had been deleted since, and so stay deleted."""


def restore(path: Path, *, bring_back: Collection[str] = ()) -> Restored:
    """Replace all data in one transaction, so that a running server sees the old or the new and no mixture.

    What was deleted since stays deleted, but for the kinds of `Deletion` in `bring_back`.
    """
    with (
        tempfile.TemporaryDirectory(dir=settings.HOME) as folder,
        _opened(_checked_copy(path, Path(folder))) as file,
    ):
        if schema.is_behind(file):
            schema.update_tables(file)
        schema.migrate()
        replaced = automatic_backup_path("restore")
        back_up(replaced)
        try:
            with transaction.atomic():
                lock_tables(DEFAULT_DB_ALIAS)
                deleted = recorded_deletions()
                replace_rows(source=file, target=DEFAULT_DB_ALIAS)
                # No worker holds these any more. The count rises, so that none can think it does.
                Job.objects.filter(state=Job.State.RUNNING).update(
                    state=Job.State.QUEUED, attempt=F("attempt") + 1
                )
                left_out = delete_again(deleted, bring_back=bring_back)
                audit(actor=None, action="Restored a backup", detail=path.name)
        except DatabaseError as error:
            cause = type(error.__cause__).__name__
            raise InputError(f"{path} could not be restored ({cause}). Nothing has changed.") from error
    return Restored(replaced, left_out)


def _checked_copy(path: Path, folder: Path) -> Path:
    try:
        copy = Path(shutil.copyfile(path, folder / "backup.sqlite3"))
        with closing(sqlite3.connect(copy)) as file:
            sound = file.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            ours = file.execute("SELECT 1 FROM django_migrations WHERE app = 'authoring'").fetchone()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except sqlite3.Error:
        sound = ours = False
    if not (sound and ours):
        raise InputError(f"{path} is damaged, or is not a Rubricate backup. Nothing has changed.")
    return copy


@contextmanager
def _opened(path: Path) -> Iterator[str]:
    """Make a SQLite file a second database for a while. Gives its alias."""
    alias = str(path)
    options = {"ENGINE": SQLITE, "NAME": alias, "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}
    connections[alias] = ConnectionHandler({DEFAULT_DB_ALIAS: {}, alias: options})[alias]
    connections.settings[alias] = connections[alias].settings_dict
    try:
        yield alias
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]
