"""Keeping a server's memory to what its requests and jobs need, where the C library is glibc."""

import ctypes
import gc
import platform
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import connection

_M_ARENA_MAX = -8
# A quicker request cannot have used much.
_LONG_SECONDS = 0.5


def give_back_memory() -> None:
    """To the system. glibc would keep what each of the work's threads has freed."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def share_one_heap() -> None:
    """glibc keeps what a thread frees in that thread's own heap, so uploads or folds would add up."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def with_a_tidy_heap(application: WSGIApplication) -> WSGIApplication:
    """The application, giving back what a long request has freed."""
    if platform.libc_ver()[0] != "glibc":
        return application
    share_one_heap()

    def answer(environment: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        start = time.thread_time()
        try:
            return application(environment, start_response)
        finally:
            if time.thread_time() - start > _LONG_SECONDS:
                connection.close()  # With SQLite's cache of pages, of which each thread has one.
                give_back_memory()

    return answer
