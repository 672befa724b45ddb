"""A model file is an upload like any other: whatever its bytes are, it gives a result or a clear error."""

import hashlib
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.items import Item, Response, Scale
from scoring.kinds import load_model, train

ITEM = Item(id="ice", scale=Scale(0, 1), prompt="Why does ice float?", rubric="Ice is less dense than water.")
TEXTS = ["It is less dense than water", "Ice is not as dense", "It is cold and hard", "Because of the wind"]
ODD = [0, -1, 2, 10**9, 1e308, "", "zz", "(", [], [0], {}, None]


@pytest.fixture(scope="module", params=["paper", "patterns", "full"])
def stored(request):
    responses = [
        Response(id=str(n), item="ice", text=f"{TEXTS[n % 4]}, I think {n}.", score=float(n % 4 < 2))
        for n in range(16)
    ]
    return train([ITEM], responses, recipe=request.param).items["ice"].model.to_bytes()


def places(value):
    """Each container in some JSON with a key of it. A list's first entry stands for the rest."""
    keys = (
        list(value)[:30]
        if isinstance(value, dict)
        else range(len(value[:1]))
        if isinstance(value, list)
        else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


def resealed(stored, change):
    """The file with its JSON changed, under a checksum that holds."""
    label, _, rest = stored.partition(b"\n")
    line, _, arrays = rest[32:].partition(b"\n")
    header = json.loads(line)
    change(header)
    body = json.dumps(header).encode() + b"\n" + arrays
    return label + b"\n" + hashlib.sha256(body).digest() + body


def scores(data):
    model = load_model(data)
    return [model.explain(item, TEXTS[0]).machine.score for item in model.item_ids]


def test_resealing_alone_changes_nothing(stored):
    assert scores(resealed(stored, lambda header: None)) == scores(stored) == [1]


@settings(max_examples=30)
@given(st.integers(0), st.binary(min_size=1, max_size=8))
def test_any_damage_is_refused(stored, place, patch):
    at = place % len(stored)
    with pytest.raises(InputError):
        load_model(stored[:at] + patch + stored[at:])


@settings(max_examples=60)
@given(st.randoms(use_true_random=True), st.sampled_from(ODD))
def test_any_change_under_a_sound_checksum_gives_a_score_or_a_clear_error(stored, random, odd):
    def change(header):
        container, key = random.choice(list(places(header)))
        container[key] = odd

    try:
        assert all(math.isfinite(score) for score in scores(resealed(stored, change)))
    except InputError as error:
        assert "\n" not in str(error)  # noqa: PT017  A result is as good as an error.
