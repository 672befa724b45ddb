import platform
from unittest import mock

import pytest

from authoring.server import heap


@pytest.mark.parametrize(("seconds", "tidied"), [(0.1, False), (2, True)])
def test_only_a_long_request_is_tidied_after(seconds, tidied, monkeypatch):
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc", "2.36"))
    parts = mock.Mock(**{"time.thread_time.side_effect": [0, seconds]})
    for name in ("ctypes", "time", "connection", "gc"):
        monkeypatch.setattr(heap, name, getattr(parts, name))
    assert heap.with_a_tidy_heap(lambda *_: [b"page"])({}, None) == [b"page"]
    steps = parts.connection.close, parts.gc.collect, parts.ctypes.CDLL().malloc_trim
    assert [step.called for step in steps] == [tidied] * 3


def test_another_c_library_is_left_alone(monkeypatch):
    monkeypatch.setattr(platform, "libc_ver", lambda: ("", ""))
    assert heap.with_a_tidy_heap(print) is print
