"""Telling a full disk from other errors."""

import errno
import sqlite3

DISK_FULL = "The server's disk is full. Free some space, then try again."

_POSTGRESQL_DISK_FULL = "53100"


def is_disk_full(error: BaseException) -> bool:
    cause = error.__cause__ or error
    return (
        getattr(cause, "errno", None) in {errno.ENOSPC, errno.EFBIG}
        or getattr(cause, "sqlite_errorcode", None) in {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE}
        or getattr(cause, "sqlstate", None) == _POSTGRESQL_DISK_FULL
    )
