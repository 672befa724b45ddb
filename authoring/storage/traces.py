"""What deleted text leaves on this machine's disk."""

from django.db import connection, transaction

from scoring.text import clear_vector_cache


def wipe_traces_after_commit() -> None:
    transaction.on_commit(_wipe, robust=True)


def _wipe() -> None:
    clear_vector_cache()
    if connection.vendor == "sqlite":
        # Deleted rows are overwritten in the database, but their old pages stay in its log until now.
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
