import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from scoring.cache import loaded_once


def test_threads_that_arrive_together_get_one_copy():
    together = threading.Barrier(4)

    @loaded_once
    def load():
        return sorted(map(str, range(200_000)))

    def ask(_):
        together.wait()
        return load()

    with ThreadPoolExecutor(4) as threads:
        first, *others = threads.map(ask, range(4))
    assert all(other is first for other in others)


def test_a_load_that_failed_is_tried_again():
    answers = {}
    load = loaded_once(lambda name: answers[name])
    with pytest.raises(KeyError):
        load("encoder")
    answers["encoder"] = "here"
    assert load("encoder") == "here"
