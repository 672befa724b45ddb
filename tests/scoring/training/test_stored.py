import hashlib
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.training.model import load_model
from tests.scoring.training.fixtures import BAD, FAIR, GOOD, ITEM, RECIPES, UNSEEN, encoder_or_skip, trained

HEAD = len(b"RUBRICATE MODEL\n")


def rewritten(data, change):
    """The model with its JSON changed, and a checksum to match."""
    line, _, arrays = data[HEAD + 32 :].partition(b"\n")
    document = json.loads(line)
    change(document)
    body = json.dumps(document).encode() + b"\n" + arrays
    return data[:HEAD] + hashlib.sha256(body).digest() + body


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_loaded_model_scores_as_the_trained_one_did(recipe):
    model, texts = trained(recipe).model, [response.text for response in UNSEEN]
    loaded = load_model(model.to_bytes())
    assert loaded.score(ITEM.id, texts) == model.score(ITEM.id, texts)
    assert loaded.scheme(ITEM.id) == model.scheme(ITEM.id)


@pytest.mark.parametrize("recipe", RECIPES)
def test_models_stored_in_the_first_format_still_score_as_they_did(recipe):
    """These files are never made again. A release that can't read them needs a reader for their format."""
    folder = Path(__file__).parent / "format-1"
    model = load_model((folder / f"{recipe}.model").read_bytes())
    expected = json.loads((folder / "raw-scores.json").read_text())[recipe]
    assert [m.raw_score for m in model.score(ITEM.id, [BAD, FAIR, GOOD])] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_stored_networks_of_each_format_say_what_they_did(name):
    folder = Path(__file__).parent / name
    expected = json.loads((folder / "cue-shares.json").read_text())
    part = load_model((folder / "cues.model").read_bytes()).items["puddle"]
    batch, [predictor] = part.read(list(expected), encoder_or_skip())[0], part.predictors
    pieces = predictor.vectorizer.codebook.pieces(each.packed for each in batch.encodings)
    fractions = predictor.convnet.predict(pieces)
    assert fractions.tolist() == pytest.approx(list(expected.values()), abs=0.04)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a Rubricate model"),
        (lambda data: b"\x80\x04" + data, "not a Rubricate model"),
        (lambda data: data[:-1], "checksum"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "checksum"),
        (lambda data: rewritten(data, lambda document: document.update(format=4)), "format 4"),
        (lambda data: rewritten(data, lambda document: document.update(content=[])), "damaged"),
    ],
)
def test_other_bytes_are_refused_with_the_reason(damage, message):
    with pytest.raises(InputError, match=message):
        load_model(damage(trained("patterns").model.to_bytes()))


@settings(max_examples=40)
@given(
    st.sampled_from(RECIPES),
    st.randoms(),
    st.sampled_from([None, -1, 0, 3, 10**9, "", [], {}, [2, 2], "<i4"]),
)
def test_a_model_with_any_part_changed_either_scores_or_is_refused(recipe, random, value):
    def change(document):
        parent, key = (
            document["content"]["items"][ITEM.id],
            random.choice(["members", "members", "calibration"]),
        )
        while isinstance(parent[key], dict | list) and parent[key] and random.random() < 0.9:
            parent = parent[key]
            key = random.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        parent[key] = value

    try:
        model = load_model(rewritten(trained(recipe).model.to_bytes(), change))
    except InputError:
        return
    assert model.score(ITEM.id, [GOOD])[0].score in ITEM.scale


def test_an_unknown_item_is_refused():
    with pytest.raises(InputError, match="not trained for item 'other'"):
        trained("patterns").model.score("other", [GOOD])
