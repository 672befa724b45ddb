"""The demo's items and responses, and models trained on them once."""

from functools import cache
from pathlib import Path

import pytest
from msgspec.structs import replace

from scoring.formats.items import read_items
from scoring.formats.responses import read_responses
from scoring.pretrained.encoder import EncoderUnavailable, load_encoder
from scoring.training.pipeline import train

DEMO = Path(__file__).parents[3] / "authoring" / "demo"
ITEMS = {item.id: item for item in read_items(DEMO / "items.csv")}
RESPONSES = read_responses(DEMO / "responses.csv", ITEMS.values())
ITEM = ITEMS["condensation"]
RECIPES = ["full", "patterns", "paper"]

GOOD = "Water vapor in the air is cooled by the cold can, and the vapor condenses into liquid drops."
FAIR = "The water comes from water vapor in the air."
BAD = "The soda leaks out through the metal."


def scored(item=ITEM):
    return [response for response in RESPONSES if response.item == item.id and response.score is not None]


def unscored(responses):
    return [replace(response, score=None, score2=None) for response in responses]


LEARNED, UNSEEN = scored()[:80], scored()[80:]


@cache
def trained(recipe="full", edits=()):
    return train([ITEM], LEARNED, recipe=recipe, edits={ITEM.id: edits}).items[ITEM.id]


def scores(model, texts, item=ITEM):
    return [machine.score for machine in model.score(item.id, texts)]


def raw_scores(model, texts, item=ITEM):
    return [machine.raw_score for machine in model.score(item.id, texts)]


def encoder_or_skip():
    try:
        return load_encoder()
    except EncoderUnavailable as error:
        pytest.skip(str(error))
