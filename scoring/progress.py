"""Progress through a part of some work, and through several parts at once."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from functools import partial
from itertools import accumulate, pairwise
from typing import TypeVar

from scoring.items import Progress

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.25


def within(progress: Progress, start: float, end: float) -> Progress:
    """The `Progress` of the part that runs from one share of the whole to another."""
    return lambda share, activity: progress(start + share * (end - start), activity)


def in_parts(progress: Progress, sizes: Sequence[float]) -> list[Progress]:
    """The `Progress` of each of several parts that run in turn, given how much work each is."""
    edges = list(accumulate(sizes, initial=0))
    total = edges[-1] or 1
    return [within(progress, start / total, end / total) for start, end in pairwise(edges)]


def side_by_side(
    threads: ThreadPoolExecutor, tasks: Sequence[Callable[[Progress], T]], progress: Progress
) -> list[T]:
    """Each task's result. `progress` is called from this thread alone, and stops them all if it raises."""
    shares, activities, stopped = [0.0] * len(tasks), [""] * len(tasks), threading.Event()

    def note(at: int, share: float, activity: str) -> None:
        if stopped.is_set():
            raise CancelledError
        shares[at], activities[at] = max(share, shares[at]), activity

    with threads:
        futures = [threads.submit(task, partial(note, at)) for at, task in enumerate(tasks)]
        try:
            while waiting := [at for at, future in enumerate(futures) if not future.done()]:
                if activity := activities[waiting[0]]:
                    done = len(tasks) - sum(1 - shares[at] for at in waiting)
                    progress(done / len(tasks), activity)
                for future in wait(futures, _SECONDS_BETWEEN_REPORTS, FIRST_EXCEPTION).done:
                    future.result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            stopped.set()
    return [future.result() for future in futures]
