"""Work that a page starts and does not wait for."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from authoring.server.heap import tidying_up

Result = TypeVar("Result")


def in_thread(work: Callable[[], Result]) -> Future[Result]:
    """Run work in a daemon thread, since a pool's threads would hold up the server's exit."""
    future: Future[Result] = Future()

    @tidying_up()
    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
