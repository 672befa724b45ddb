"""The adapters that tune the inference model, in PyTorch and in the product."""

from importlib.util import find_spec

import numpy as np
import pytest

from scoring.meaning.weights import shipped_weights
from scoring.pretrained import inference
from tests.programs import needed

PAIRS = [
    (
        "Why does a log float? it weighs less than the water that it pushes away",
        "Wood is less dense than water.",
    ),
    ("Why does a log float? beavers", "Wood is less dense than water."),
]


def log_odds(adapter):
    from benchmarks.adapter import pieces_of

    chances = adapter.logits(pieces_of(PAIRS)).detach().softmax(-1)[:, [1, 0]]
    return chances.logit().numpy()


def test_the_product_reads_as_the_network_that_was_tuned(tmp_path, monkeypatch):
    needed(find_spec("torch"), "PyTorch")
    from benchmarks.adapter import Adapter, Example

    adapter = Adapter()
    before = log_odds(adapter)
    adapter.fit([Example(*PAIRS[0], ("absent",)), Example(*PAIRS[1], ("stated",))], epochs=24, rate=2e-3)
    after = log_odds(adapter)
    assert before[1, 0] < 0 < after[1, 0]

    adapter.save(tmp_path / "beavers.safetensors")
    monkeypatch.setattr(inference, "ADAPTER_FOLDER", tmp_path)
    folder = inference.inference_folder()
    monkeypatch.setenv("RUBRICATE_CACHE", str(tmp_path))
    assert inference.InferenceModel(folder, ("beavers",)).log_odds(PAIRS) == pytest.approx(after, abs=0.3)


def test_the_shipped_weights_name_every_adapter():
    assert sorted(shipped_weights().adapters) == sorted(p.stem for p in inference.ADAPTER_FOLDER.iterdir())


@pytest.mark.parametrize("name", ["key-ideas-9", "../adapters/key-ideas-1a"])
def test_a_model_that_names_another_adapter_is_refused(name):
    with pytest.raises(inference.InferenceUnavailable, match="later release"):
        inference.load_inference_model((name,))


def test_every_written_example_has_a_sign_for_each_idea():
    needed(find_spec("torch"), "PyTorch")
    from benchmarks.tune_judge import written_examples

    verdicts, counts = np.unique([each.verdicts for each in written_examples()], return_counts=True)
    assert list(verdicts) == ["absent", "contradicted", "stated"]
    assert counts.min() > 1000
