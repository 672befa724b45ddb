"""How much memory and processor time other processes use."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

# A look walks the pages of each process, which takes milliseconds.
_SECONDS_BETWEEN_LOOKS = 0.2
# Finding the children reads every process of the machine.
_LOOKS_TO_A_LISTING = 5


@dataclass
class Memory:
    """Megabytes of proportional set size (PSS), in which a page that processes share counts once in all.

    Only Linux tells that. Elsewhere it is the resident size, whose sum errs high.
    """

    together: int = 0
    largest: int = 0

    def __str__(self) -> str:
        return f"{self.together:,} ({self.largest:,})"


def family(pids: Iterable[int]) -> list[psutil.Process]:
    found = []
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            found += [parent := psutil.Process(pid), *parent.children(recursive=True)]
    return found


def memory_of(processes: Iterable[psutil.Process]) -> Memory:
    sizes = [0]
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            used = process.memory_full_info()
            sizes.append(round(getattr(used, "pss", used.rss) / 1e6))
    return Memory(sum(sizes), max(sizes))


@contextmanager
def peak_memory(processes: Callable[[], Iterable[psutil.Process]]) -> Iterator[Memory]:
    peak, done = Memory(), threading.Event()

    def watch() -> None:
        while not done.is_set():
            listed = list(processes())
            for _ in range(_LOOKS_TO_A_LISTING):
                now = memory_of(listed)
                peak.together, peak.largest = max(peak.together, now.together), max(peak.largest, now.largest)
                if done.wait(_SECONDS_BETWEEN_LOOKS):
                    break

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def processor_time() -> float:
    """Of all that this process has started, running or ended."""
    own = psutil.Process()
    total = sum(own.cpu_times()[2:4])
    for child in own.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(child.cpu_times()[:4])
    return float(total)
