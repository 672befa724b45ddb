import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from scoring.items import no_progress
from scoring.paraphrase import tools
from scoring.paraphrase.assessor import on_all_cores
from scoring.pretrained import inference


def test_the_space_is_built_while_the_models_are_fetched(monkeypatch):
    both = threading.Barrier(2, timeout=30)
    monkeypatch.setattr(tools, "load_space", lambda corpus: (both.wait(), "space")[1])
    monkeypatch.setattr(tools, "load_encoder", lambda: "encoder")
    monkeypatch.setattr(tools, "load_inference_model", lambda: (both.wait(), "model")[1])
    assert tools.best_paraphrase_tools() == tools.ParaphraseTools("space", "encoder", "model")


def test_callers_who_arrive_together_share_one_inference_model(monkeypatch, tmp_path):
    monkeypatch.setenv(inference.VARIABLE, str(tmp_path))
    monkeypatch.setattr(inference, "_loaded", cache(lambda *_: time.sleep(0.05) or object()))
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(lambda _: inference.load_inference_model(), range(4)))) == 1


def test_the_first_pair_loads_what_all_threads_need():
    loads = []
    load = cache(lambda: time.sleep(0.05) or loads.append(1))
    assert on_all_cores(lambda number: load() or number, range(70), no_progress) == list(range(70))
    assert loads == [1]
