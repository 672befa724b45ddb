"""The `deep` recipe, on tiny base models that are made here."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from authoring.cli import main
from scoring.errors import InputError
from scoring.estimators.deep import plan
from scoring.estimators.deep.tuned import BaseModel, TunedPredictor
from scoring.estimators.recipes import RECIPES
from scoring.patterns.edits import DecideAlternative
from scoring.pretrained.vectors import unit_rows
from scoring.training.model import load_model
from scoring.training.pipeline import train
from tests.scoring.estimators.tiny_bases import ITEM, RESPONSES, RIGHT, SETTINGS, WRONG, write_bases

pytestmark = pytest.mark.skipif(
    not (plan.has_extra() or os.environ.get("CI")), reason="The deep extra is not installed."
)

FIXTURES = Path(__file__).parents[2] / "fixtures"
FEW = replace(ITEM, id="few")
EDITS = {ITEM.id: [DecideAlternative(word="sun", alternative="daystar", decision="accept")]}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """A folder that holds a base model of each kind."""
    folder = tmp_path_factory.mktemp("tiny")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(plan.VARIABLE, write_bases(folder, SETTINGS))
        patch.setenv("RUBRICATE_ENCODER", "off")
        patch.setattr(plan, "cache_folder", lambda name: folder)
        patch.setattr("scoring.estimators.deep.base._TEXTS_THAT_SHOW_THE_PACE", 100)
        patch.setattr("scoring.training.datasets.fold_count", lambda scored: 2)
        yield folder


@pytest.fixture(scope="module")
def run(base):
    reports = []
    few = [replace(response, item=FEW.id) for response in RESPONSES[:20]]
    training = train(
        [ITEM, FEW],
        RESPONSES + few,
        recipe="deep",
        edits=EDITS,
        progress=lambda *report: reports.append(report),
    )
    return training, reports


@pytest.fixture
def model(run):
    return run[0].items[ITEM.id].model


def networks_say(model, texts):
    part = model.items[ITEM.id]
    return part.predictors[-1].predict(part.read(texts, None)[0]).tolist()


@pytest.fixture
def tuned(base):
    """A fine-tuned predictor as formats 1 and 2 stored it, and the transformer and head that it holds."""
    import torch
    from safetensors.torch import save
    from transformers import AutoModel

    def stored(weights):
        return np.frombuffer(save({name: weight.half() for name, weight in weights.items()}), np.uint8)

    body = AutoModel.from_pretrained(base / "bert", add_pooling_layer=False)
    head = torch.linspace(-0.02, 0.02, 128)
    weights = {f"body.{name}": weight for name, weight in body.named_parameters()}
    words = weights.pop("body.embeddings.word_embeddings.weight")
    predictor = TunedPredictor(
        base=BaseModel(
            name="bert",
            config=json.loads((base / "bert" / "config.json").read_text()),
            tokenizer=(base / "bert" / "tokenizer.json").read_text(),
            words=stored({"words": words}),
        ),
        networks=(stored(weights | {"head.weight": head[None], "head.bias": torch.zeros(1)}),),
        share=0.5,
    )
    return predictor, body, head


def with_predictor(model, predictor, **changes):
    part = model.items[ITEM.id]
    predictors = (*part.predictors[:-1], replace(predictor, **changes))
    return load_model(replace(model, items={ITEM.id: replace(part, predictors=predictors)}).to_bytes())


def ids_of(folder, text):
    import torch
    from tokenizers import Tokenizer

    return torch.tensor([Tokenizer.from_file(str(folder / "tokenizer.json")).encode(text).ids])


@pytest.mark.parametrize(("at", "kind"), list(enumerate(SETTINGS)))
def test_a_base_model_gives_the_middle_layer_of_the_whole_transformer(base, at, kind):
    from transformers import AutoModel

    from scoring.estimators.deep.base import load_bases

    whole, ids = AutoModel.from_pretrained(base / kind), ids_of(base / kind, RIGHT)
    middle = whole.encoder(ids)[0] if kind == "t5" else whole(ids, output_hidden_states=True).hidden_states[1]
    expected = unit_rows(middle[0, 1:].detach().numpy())
    assert unit_rows(load_bases()[at].pieces(RIGHT).astype(float)) == pytest.approx(expected, abs=0.02)


def test_the_networks_learn_and_have_their_share_of_the_score(model):
    right, wrong = networks_say(model, [RIGHT, WRONG])
    assert right - wrong > 0.25  # They start by giving every text the same.
    part = model.items[ITEM.id]
    [full], share = part.predictors[0].predict(part.read([RIGHT], None)[0]), part.predictors[-1].share
    explanation = model.explain(ITEM.id, RIGHT)
    assert explanation.machine.raw_score == pytest.approx((1 - share) * full + share * right, abs=1e-4)
    assert (model.recipe, explanation.machine.score) == ("deep", 2)
    assert explanation.ideas[0].spans


def test_every_scored_response_is_held_out(run):
    assert len(run[0].items[ITEM.id].held_out) == len(RESPONSES)


def test_a_held_out_score_owes_nothing_to_its_own_fold(run):
    before = run[0].items[ITEM.id].held_out
    fold = {held.response for held in before if held.fold == 0}
    spoilt = [replace(r, score2=2 - r.score) if r.id in fold else r for r in RESPONSES]
    few = [replace(response, item=FEW.id) for response in RESPONSES[:20]]
    after = train([ITEM, FEW], spoilt + few, recipe="deep", edits=EDITS).items[ITEM.id].held_out
    moved = {
        old.fold
        for old, new in zip(before, after, strict=True)
        if old.machine.raw_score != new.machine.raw_score
    }
    assert moved == {1}


def test_an_item_with_too_few_scores_gets_full_and_says_so(run):
    trained = run[0].items[FEW.id]
    assert (trained.model.recipe, len(trained.held_out)) == ("full", 20)
    assert "Trained with the full recipe" in trained.notices[0]
    assert "this item has 20" in trained.notices[0]


def test_a_score_does_not_depend_on_its_batch(model):
    texts = [RIGHT, "", "it sank " * 200, "\ud800 ✓", WRONG]
    alone = [networks_say(model, [text])[0] for text in texts]
    assert networks_say(model, texts) == pytest.approx(alone, abs=1e-12)


@pytest.mark.parametrize(
    "typed", ["daystar heats the water and it evaporates", "sun heats the water and it evaporats"]
)
def test_the_networks_read_alternatives_and_repairs(model, typed):
    assert networks_say(model, [f"the {typed}"]) == networks_say(model, [RIGHT])


def test_a_stored_model_scores_with_the_same_base_models_wherever_they_are(
    model, base, tmp_path, monkeypatch
):
    expected = model.score(ITEM.id, [RIGHT, WRONG])
    copy = shutil.copytree(base / "bert", tmp_path / "copy")
    monkeypatch.setenv(plan.VARIABLE, f"{base / 'deberta-v2'},{base / 't5'},{copy}")
    assert load_model(model.to_bytes()).score(ITEM.id, [RIGHT, WRONG]) == expected


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("*/deep")), ids=lambda path: path.parent.name)
def test_a_model_that_a_release_stored_gives_the_scores_that_it_gave(folder, monkeypatch):
    monkeypatch.setenv(plan.VARIABLE, ",".join(map(str, (folder / "bases").iterdir())))
    given = json.loads((folder / "scores.json").read_bytes())
    model = load_model((folder / "deep.model").read_bytes())
    assert model.recipe == "deep"
    # With and without bfloat16 the arithmetic differs a little.
    raw_scores = [each.raw_score for each in model.score(ITEM.id, list(given))]
    assert raw_scores == pytest.approx(list(given.values()), abs=0.02)


def test_without_one_of_its_base_models_it_opens_and_scoring_names_that_one(model, base, monkeypatch):
    monkeypatch.setenv(plan.VARIABLE, str(base / "bert"))
    opened = load_model(model.to_bytes())
    with pytest.raises(InputError, match=r"another base model \(deberta-v2"):
        opened.score(ITEM.id, [RIGHT])


def test_a_fine_tuned_model_still_scores_and_needs_no_base(model, base, tuned, monkeypatch):
    predictor, body, head = tuned
    states = body(ids_of(base / "bert", RIGHT)).last_hidden_state[0]
    fraction = (head[:64] @ states.mean(0) + head[64:] @ states.amax(0)).item()
    monkeypatch.setenv(plan.VARIABLE, "/nowhere")
    assert 0 < fraction < 1
    assert networks_say(with_predictor(model, predictor), [RIGHT]) == pytest.approx([2 * fraction], abs=0.005)


@pytest.mark.parametrize(
    "settings",
    [{"model_type": "llama"}, {"hidden_size": 2**20}, {"num_hidden_layers": 10**9}, {"vocab_size": 3}],
)
def test_settings_that_do_not_fit_fine_tuned_weights_are_refused(model, tuned, settings):
    base = tuned[0].base
    with pytest.raises(InputError, match="damaged"):
        with_predictor(model, tuned[0], base=replace(base, config=base.config | settings))


def test_fine_tuned_weights_that_are_not_safetensors_are_refused(model, tuned):
    with pytest.raises(InputError, match="damaged"):
        with_predictor(model, tuned[0], networks=(np.arange(99, dtype=np.uint8),))


def test_no_setting_that_could_name_code_reaches_transformers(tuned):
    from scoring.estimators.deep.transformer import own_settings

    config = own_settings(tuned[0].base.config)
    names = ("auto_map", "attn_implementation", "_attn_implementation_internal", "quantization_config")
    assert own_settings(config | dict.fromkeys(names, "some/code")) == config


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", "junk", "could not be loaded"),
        ("config.json", json.dumps({"model_type": "gpt2"}), "its architecture is gpt2"),
    ],
)
def test_a_base_model_that_will_not_do_is_named(base, tmp_path, monkeypatch, file, content, message):
    folder = shutil.copytree(base / "bert", tmp_path / "mine")
    (folder / file).write_text(content) if content else (folder / file).unlink()
    monkeypatch.setenv(plan.VARIABLE, str(folder))
    with pytest.raises(InputError, match=f"The base model mine .*{message}"):
        train([ITEM], RESPONSES, recipe="deep")


def test_progress_only_rises(run):
    shares = [share for share, _ in run[1]]
    assert all(later >= earlier - 1e-9 for earlier, later in itertools.pairwise(shares))
    assert shares[-1] == 1


def test_cancelling_stops_the_reading_at_the_next_few_responses(model):
    from scoring.estimators.deep.base import load_bases, read

    def cancel(share, activity):
        if share:
            raise KeyboardInterrupt

    batch = model.items[ITEM.id].read([response.text for response in RESPONSES[:100]], None)[0]
    threads = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        read(load_bases(), batch, range(len(batch)), cancel)
    assert 0 < len(batch.base_pieces.pieces) < 50
    assert set(threading.enumerate()) <= threads


def test_the_forecast_goes_by_the_pace_of_the_last_run(run, base):
    [file] = base.glob("reading-pace-*")
    file.write_text(str(460 / plan.work(1000, 200_000)))
    assert RECIPES["deep"].forecast(1000, 200_000) == "It will take about 10 minutes for this item."


def test_without_the_extra_a_model_opens_and_scoring_says_what_to_install(model, monkeypatch):
    monkeypatch.setattr(plan, "find_spec", lambda name: None)
    opened = load_model(model.to_bytes())
    assert opened.scheme(ITEM.id) == model.scheme(ITEM.id)
    with pytest.raises(InputError, match=r"trained with the deep recipe.*pip install"):
        opened.score(ITEM.id, [RIGHT])


def test_without_the_extra_the_command_says_what_to_install(tmp_path):
    program = """
import sys, scoring.kinds
from authoring.cli import main
assert "torch" not in sys.modules
sys.modules["torch"] = None
sys.argv[1:] = "train items.csv --out models --recipe deep".split()
sys.exit(main())
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.endswith(f"The deep recipe {plan.NEEDS_EXTRA}\n")


def test_the_command_says_how_long_it_will_take_before_it_starts(base, tmp_path, monkeypatch, capsys):
    (tmp_path / "items.csv").write_text("item,rubric,min_score,max_score\npuddle,It dries.,0,2\n")
    rows = "".join(f"{r.id},puddle,{r.text},{r.score}\n" for r in RESPONSES)
    (tmp_path / "responses.csv").write_text(f"id,item,response,score\n{rows}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(plan.VARIABLE, str(tmp_path))
    with pytest.raises(SystemExit):
        sys.exit(main("train items.csv responses.csv --recipe deep --out models".split()))
    forecast, failure = capsys.readouterr().err.splitlines()
    assert forecast.startswith("Item 'puddle': It will take about")
    assert "has no config.json" in failure
