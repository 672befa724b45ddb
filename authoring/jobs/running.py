"""Running one job, and deciding what becomes of it when that goes wrong."""

import logging
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from django.db import InterfaceError, OperationalError

from authoring import services
from authoring.jobs.claim import Claim, ClaimLost
from authoring.jobs.kinds import KINDS, JobKind
from authoring.storage.disk import DISK_FULL, is_disk_full
from scoring import InputError

logger = logging.getLogger(__name__)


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


def _reason(error: Exception) -> str:
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, MemoryError):
        return "The worker ran out of memory."
    return f"Something went wrong in Rubricate ({type(error).__name__}). The server's log says where."
