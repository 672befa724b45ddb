"""Against llama.cpp with a model that is far too small to be right, so this tests the protocol alone."""

import shutil
from dataclasses import replace

import pytest

from benchmarks.harness.small_model import small_model
from scoring.meaning import NoAnswer, ask, example_query
from tests.programs import needed


def test_a_real_server_takes_the_key_and_answers_in_the_form_asked_for():
    pytest.importorskip("torch")
    query = example_query()
    with small_model(needed(shutil.which("llama-server"), "llama.cpp")) as endpoint:
        answers = ask(endpoint, query, query.text)
        with pytest.raises(NoAnswer, match="did not accept the key"):
            ask(replace(endpoint, key="another"), query, query.text)
    assert list(answers) == query.keys
