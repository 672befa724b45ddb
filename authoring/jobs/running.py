"""Running one job, and deciding what becomes of it when that goes wrong."""

import errno
import logging
import sqlite3
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from django.db import InterfaceError, OperationalError

from authoring import services
from authoring.jobs.claim import Claim, ClaimLost
from authoring.jobs.kinds import KINDS, JobKind
from scoring.errors import InputError

logger = logging.getLogger(__name__)

_POSTGRESQL_DISK_FULL = "53100"


@cache
def all_kinds() -> dict[str, JobKind]:
    for module in walk_packages(services.__path__, f"{services.__name__}."):
        import_module(module.name)
    return KINDS


def run_job(claim: Claim) -> None:
    """Run a claimed job. A lost database is raised to the caller, because the job itself is not at fault."""
    try:
        all_kinds()[claim.job.kind].handler(claim)
        if not claim.finished:
            with claim.finishing():
                pass
    except ClaimLost:
        logger.info("%s was cancelled or taken over.", claim.job)
    except InputError as error:
        claim.fail(str(error))
    except Exception as error:
        if isinstance(error, OperationalError | InterfaceError) and not is_disk_full(error):
            raise
        logger.exception("%s failed.", claim.job)
        claim.fail(_reason(error))


def is_disk_full(error: BaseException) -> bool:
    cause = error.__cause__ or error
    return (
        getattr(cause, "errno", None) in {errno.ENOSPC, errno.EFBIG}
        or getattr(cause, "sqlite_errorcode", None) in {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE}
        or getattr(cause, "sqlstate", None) == _POSTGRESQL_DISK_FULL
    )


def _reason(error: Exception) -> str:
    if is_disk_full(error):
        return "The server's disk is full. Free some space, then try again."
    if isinstance(error, MemoryError):
        return "The worker ran out of memory."
    return f"Something went wrong in Rubricate ({type(error).__name__}). The server's log says where."
