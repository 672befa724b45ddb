"""Keeping a server's memory to what its requests and jobs need, where the C library is glibc."""

import ctypes
import gc
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager
from wsgiref.types import WSGIApplication

from django.db import connection

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
# A block this large is mapped on its own, and leaves no hole. The networks' many arrays are smaller.
_LARGE_BLOCK = 4 * 2**20
# So much may lie free at the heap's end, so that it does not shrink and grow for each response.
_SPARE = 16 * 2**20
# Quicker work cannot have used much.
_LONG_SECONDS = 0.5


def give_back_memory() -> None:
    """To the system. glibc would keep what each of the work's threads has freed."""
    gc.collect()
    trim_heap()


def trim_heap() -> None:
    """Give back the heap's free pages. It takes milliseconds."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def keep_heap_compact() -> None:
    """glibc would give each thread a heap and put matrices in it, so uploads or folds would add up."""
    if platform.libc_ver()[0] == "glibc":
        set_option = ctypes.CDLL(None).mallopt
        set_option(_M_ARENA_MAX, 1)
        set_option(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
        set_option(_M_TRIM_THRESHOLD, _SPARE)


@contextmanager
def tidying_up() -> Iterator[None]:
    """Give back what this thread's work has freed, if it was long."""
    start = time.thread_time()
    try:
        yield
    finally:
        if time.thread_time() - start > _LONG_SECONDS:
            connection.close()  # With SQLite's cache of pages, of which each thread has one.
            give_back_memory()


def with_a_tidy_heap(application: WSGIApplication) -> WSGIApplication:
    """The application, giving back what a long request has freed."""
    if platform.libc_ver()[0] != "glibc":
        return application
    keep_heap_compact()
    return tidying_up()(application)
