from concurrent.futures import Future

import pytest
from cachetools import LRUCache

from authoring.models import Response
from authoring.services import classrooms
from authoring.services.piles import Pile


@pytest.mark.parametrize(("characters", "kept"), [(20, 16), (2_000, 5), (5_000, 4)])
def test_fewer_readings_are_kept_of_longer_responses(item, monkeypatch, characters, kept):
    monkeypatch.setattr(classrooms, "_full", LRUCache(classrooms._full.maxsize, classrooms._full.getsizeof))
    monkeypatch.setattr(classrooms, "in_thread", lambda work: Future())
    Response.objects.bulk_create(Response(item=item, text="a" * characters) for _ in range(100))
    for turn in range(20):
        item.rubric = f"It has been reworded {turn} times."
        classrooms.read_ahead(Pile(item))
    assert len(classrooms._full) == kept
