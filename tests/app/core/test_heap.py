import platform
import subprocess
import sys

import pytest

from authoring.server import heap

# Work in a thread of its own frees 100 MB, which a small block that it keeps pins in the heap.
SERVER = """
import sys, threading, psutil
from django.conf import settings
from authoring.server import heap
from authoring.services.background import in_thread

settings.configure()
heap._LONG_SECONDS = float(sys.argv[1])
kept = []

def upload(environment, start_response):
    rows = [b"x" * 10_000 + bytes(row % 2) for row in range(10_000)]
    kept.append(b"y" * 20_000 + bytes(len(rows)))
    return [b"page"]

before = psutil.Process().memory_info().rss
if sys.argv[2] == "request":
    threading.Thread(target=heap.with_a_tidy_heap(upload), args=({}, None)).start()
else:
    heap.keep_heap_compact()
    in_thread(lambda: upload({}, None))
for thread in threading.enumerate()[1:]:
    thread.join()
print((psutil.Process().memory_info().rss - before) / 1e6)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc's heap is tidied.")
@pytest.mark.parametrize("work", ["request", "background"])
def test_the_memory_of_long_work_goes_back_to_the_system_and_quick_work_is_not_held_up(work):
    long, quick = (
        float(subprocess.check_output([sys.executable, "-c", SERVER, limit, work])) for limit in ("0", "60")
    )
    assert long < 20
    assert quick > 80


def test_another_c_library_is_left_alone(monkeypatch):
    monkeypatch.setattr(platform, "libc_ver", lambda: ("", ""))
    assert heap.with_a_tidy_heap(print) is print
