"""The record of what was deleted for good. A copy in the data folder outlives a database that is lost."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from authoring.models.deletions import Deletion
from authoring.storage.snapshots import written_whole


class Deleted(NamedTuple):
    kind: str
    row_id: int
    row_created_at: datetime


def identities(kind: str, rows: QuerySet[Any]) -> set[Deleted]:
    return {Deleted(kind, *row) for row in rows.values_list("pk", "created_at")}


def record_deletion(kind: Deletion.Kind, rows: QuerySet[Any]) -> None:
    """Call this in the transaction that deletes the rows, while they are still there."""
    deleted = identities(kind, rows)
    _insert(deleted)

    def append() -> None:
        with _file().open("ab") as file:
            file.write(_lines(deleted))

    transaction.on_commit(append, robust=True)


def recorded_deletions() -> set[Deleted]:
    deleted = {Deleted(*row) for row in Deletion.objects.values_list(*Deleted._fields)}
    for line in _file().read_bytes().splitlines() if _file().exists() else ():
        with suppress(msgspec.DecodeError):  # A full disk can cut a line short.
            deleted.add(msgspec.json.decode(line, type=Deleted))
    return deleted


def replace_record(deleted: set[Deleted]) -> None:
    Deletion.objects.all().delete()
    _insert(deleted)

    def rewrite() -> None:
        with written_whole(_file()) as draft:
            draft.write_bytes(_lines(deleted))

    transaction.on_commit(rewrite, robust=True)


def _insert(deleted: Iterable[Deleted]) -> None:
    Deletion.objects.bulk_create((Deletion(**each._asdict()) for each in deleted), 300, ignore_conflicts=True)


def _lines(deleted: Iterable[Deleted]) -> bytes:
    return b"".join(b"\n" + msgspec.json.encode(each) for each in sorted(deleted))


def _file() -> Path:
    return Path(settings.HOME) / "deletions.jsonl"
