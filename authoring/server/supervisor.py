"""The workers that `rubricate start` keeps alive, one for each queue."""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from authoring.models.jobs import Queue

logger = logging.getLogger(__name__)

_SECONDS_TO_STOP = 4
_SECONDS_BETWEEN_STARTS = 3


@contextmanager
def supervised_workers(*, label: str) -> Iterator[None]:
    stopping = threading.Event()
    keepers = [
        threading.Thread(target=_keep, args=(queue, f"{socket.gethostname()}-{label}-{queue}", stopping))
        for queue in Queue.values
    ]
    try:
        for keeper in keepers:
            keeper.start()
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep(queue: str, name: str, stopping: threading.Event) -> None:
    # This process's import path, not the current folder, so that both run the same code.
    program = [sys.executable, "-P", "-m", "authoring"]
    command = [*program, "worker", f"--queue={queue}", f"--name={name}", "--supervised"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    while not stopping.is_set():
        started = time.monotonic()
        # A worker stops when its standard input closes, which also happens if this process is killed.
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as worker:
            logger.info("The %s queue's worker is process %s.", queue, worker.pid)
            while worker.poll() is None and not stopping.wait(0.2):
                pass
            with suppress(subprocess.TimeoutExpired):
                worker.communicate(timeout=_SECONDS_TO_STOP)
            worker.kill()
        pause = max(0.2, started + _SECONDS_BETWEEN_STARTS - time.monotonic())
        # One that has been idle ends with no error, to give its memory back.
        if not stopping.wait(pause) and worker.returncode:
            logger.warning(
                "The %s queue's worker ended with code %s. Starting another.", queue, worker.returncode
            )
