import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from scoring.progress import side_by_side


def endless(report):
    while True:
        report(0.5, "Working")
        time.sleep(0.01)


def test_results_keep_their_order_and_progress_stays_on_the_calling_thread():
    reported, callers = threading.Event(), set()

    def slow(report):
        report(0.5, "Working")
        reported.wait()
        return "slow"

    def progress(share, activity):
        callers.add((threading.current_thread(), activity))
        reported.set()

    assert side_by_side(ThreadPoolExecutor(2), [slow, lambda _: "quick"], progress) == ["slow", "quick"]
    assert callers == {(threading.current_thread(), "Working")}


def test_cancelling_stops_running_tasks_and_starts_no_more():
    started = []

    def cancel(share, activity):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        side_by_side(ThreadPoolExecutor(2), [endless, endless, started.append], cancel)
    assert started == []


def test_a_failed_task_stops_the_others_and_its_own_error_is_raised():
    with pytest.raises(ZeroDivisionError):
        side_by_side(ThreadPoolExecutor(2), [endless, lambda _: 1 / 0], lambda *_: None)
