import shutil

import numpy as np
import pytest

from scoring.cache import cache_folder
from scoring.errors import InputError
from scoring.pretrained import hub
from scoring.pretrained.encoder import HUB_NAME, EncoderIdentity, EncoderUnavailable, load_encoder
from scoring.text import vectors
from scoring.training.model import load_model
from scoring.training.pipeline import train
from tests.scoring.training.fixtures import BAD, FAIR, GOOD, ITEM, LEARNED, encoder_or_skip, scores, trained


@pytest.fixture
def encoder():
    return encoder_or_skip()


@pytest.fixture
def encoded(encoder, monkeypatch, tmp_path):
    """The texts that the network is run on, with a vector cache that starts empty."""
    texts, encode = [], encoder._encode
    monkeypatch.setattr(vectors, "cache_folder", lambda name: tmp_path)
    monkeypatch.setattr(encoder, "_encode", lambda text: texts.append(text) or encode(text))
    return texts


def test_texts_that_mean_the_same_are_near(encoder):
    one, same, other = encoder.vectors(
        ["The puddle dried up.", "The water evaporated.", "Taxes rose in May."]
    )
    assert one @ same > one @ other + 0.2


@pytest.mark.parametrize("text", ["", "Ice melts.", "steam \ud83d", "ice melts and " * 300])
def test_each_word_piece_has_a_vector_and_a_place(encoder, text):
    tokens = encoder.encode([text])[0].tokens
    assert len(tokens) == len(encoder.offsets(text))
    assert np.allclose(np.linalg.norm(tokens, axis=1), 1, atol=1e-4)


def test_the_middle_layer_is_read_and_comes_back_from_the_cache(encoder, encoded):
    fresh, cached = (encoder.encode([GOOD], remember=True)[0] for _ in range(2))
    assert encoded == [GOOD]
    assert fresh.middle.shape == fresh.packed.shape
    assert np.mean(fresh.middle == fresh.packed) < 0.1
    assert np.array_equal([fresh.packed, fresh.middle], [cached.packed, cached.middle])


def test_retraining_encodes_only_the_texts_that_changed(encoded):
    first = train([ITEM], LEARNED[:10]).items[ITEM.id].model
    encoded.clear()
    assert train([ITEM], LEARNED[:10]).items[ITEM.id].model.to_bytes() == first.to_bytes()
    train([ITEM], LEARNED[:11])
    assert len(encoded) == 1


def test_the_cache_holds_no_text_and_can_be_cleared(encoder, encoded, tmp_path):
    encoder.encode([GOOD], remember=True)
    assert b"condenses" not in b"".join(path.read_bytes() for path in tmp_path.iterdir())
    vectors.clear_vector_cache()
    encoder.encode([GOOD], remember=True)
    assert encoded == [GOOD, GOOD]


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_AGE_SECONDS"])
def test_the_cache_is_bounded(encoder, encoded, monkeypatch, limit):
    monkeypatch.setattr(vectors, limit, -1)
    for _ in range(2):
        encoder.encode([GOOD], remember=True)
    assert encoded == [GOOD, GOOD]


def test_a_damaged_cache_is_started_again(encoder, encoded, tmp_path):
    encoder.encode([GOOD], remember=True)
    next(tmp_path.iterdir()).write_bytes(b"not a database" * 99)
    for _ in range(3):
        encoder.encode([GOOD], remember=True)
    assert encoded == [GOOD] * 3


def test_a_copy_in_a_named_folder_is_the_same_encoder(encoder, monkeypatch, tmp_path):
    if encoder.identity.name != HUB_NAME:
        pytest.skip("The encoder already comes from a folder.")
    shutil.copytree(cache_folder("hub") / HUB_NAME, tmp_path / "copy")
    monkeypatch.setenv("RUBRICATE_ENCODER", str(tmp_path / "copy"))
    assert load_encoder(encoder.identity).identity.name == "copy"
    with pytest.raises(EncoderUnavailable, match="another encoder"):
        load_encoder(EncoderIdentity("other", "0" * 64))


@pytest.mark.parametrize("setting", ["off", "no/such/folder"])
def test_training_goes_on_without_the_encoder_and_says_so(monkeypatch, setting):
    monkeypatch.setenv("RUBRICATE_ENCODER", setting)
    training = train([ITEM], LEARNED[:40])
    assert training.notices[0].startswith("Trained without the encoder")
    bad, fair, good = scores(training.items[ITEM.id].model, [BAD, FAIR, GOOD])
    assert bad < fair < good


def test_a_model_trained_with_the_encoder_never_scores_without_it(encoder, monkeypatch):
    data = trained().model.to_bytes()
    monkeypatch.setenv("RUBRICATE_ENCODER", "off")
    model = load_model(data)
    assert model.encoder == encoder.identity
    with pytest.raises(InputError, match="can't score without its encoder"):
        model.score(ITEM.id, [GOOD])


def test_a_failed_fetch_is_not_tried_again_at_once(monkeypatch, tmp_path):
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    monkeypatch.setattr(hub, "cache_folder", lambda name: tmp_path)
    for _ in range(2):
        with pytest.raises(InputError, match="could not be fetched"):
            hub.fetch("some/model", ["weights"])
    assert len(attempts) == 1
