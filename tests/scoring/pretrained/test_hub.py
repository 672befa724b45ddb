"""What is asked of the model hub, and what is not told to it or to anyone else."""

import hashlib
import os
import subprocess
import sys

import pytest

from scoring.estimators.deep.plan import DEFAULT_BASES
from scoring.pretrained import encoder, hub, inference


@pytest.fixture
def revision_asked(monkeypatch, tmp_path):
    def fetch(model):
        asked = []
        monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **options: asked.append(options))
        monkeypatch.setattr(hub, "cache_folder", lambda name: tmp_path)
        hub.fetch(model, ["tokenizer.json"])
        return asked[0]["revision"]

    return fetch


@pytest.mark.parametrize("model", [encoder.HUB_NAME, inference.HUB_NAME, *DEFAULT_BASES])
def test_each_default_model_is_fetched_at_a_commit(revision_asked, model):
    assert len(bytes.fromhex(revision_asked(model))) == 20


def test_a_user_can_pin_a_model_of_her_own(revision_asked):
    assert revision_asked("some/model@0a1b2c") == "0a1b2c"


def test_telemetry_is_off_before_the_libraries_load():
    program = (
        "import os, sys, scoring; assert 'onnxruntime' not in sys.modules;"
        "from huggingface_hub import constants;"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], constants.HF_HUB_DISABLE_TELEMETRY)"
    )
    bare = {name: value for name, value in os.environ.items() if not name.endswith(("TELEMETRY", "TRACK"))}
    assert subprocess.check_output([sys.executable, "-c", program], env=bare).split() == [b"1", b"True"]


def test_the_weights_are_read_once_unless_they_change(monkeypatch, tmp_path):
    monkeypatch.setenv("RUBRICATE_CACHE", str(tmp_path))
    weights, read, file_digest = tmp_path / "weights", [], hashlib.file_digest
    monkeypatch.setattr(hashlib, "file_digest", lambda *given: read.append(1) or file_digest(*given))
    for data in (b"first", b"another"):
        weights.write_bytes(data)
        assert [hub.file_digest(weights) for _ in range(2)] == [hashlib.sha256(data).digest()] * 2
    assert len(read) == 2
