import random
from unittest.mock import patch

import numpy as np
import pytest
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.estimators import kernel_regression
from scoring.evaluation.agreement import qwk
from scoring.features.codebook import Codebook
from scoring.items import Item, Response, Scale
from scoring.training import datasets
from scoring.training.model import load_model
from scoring.training.pipeline import train
from tests.scoring.training.fixtures import (
    BAD,
    FAIR,
    GOOD,
    ITEM,
    ITEMS,
    LEARNED,
    RECIPES,
    UNSEEN,
    encoder_or_skip,
    raw_scores,
    scored,
    scores,
    trained,
    unscored,
)  # fmt: skip

TEXTS = [response.text for response in UNSEEN]
HUMAN = [response.score for response in UNSEEN]


def model_of(responses, item=ITEM, **options):
    return train([item], responses, **options).items[item.id].model


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_model_agrees_with_people_on_responses_that_it_has_not_seen(recipe):
    assert qwk(HUMAN, scores(trained(recipe).model, TEXTS)) > 0.7


@pytest.mark.parametrize("recipe", RECIPES)
def test_shuffled_scores_give_no_held_out_agreement(recipe):
    given = [response.score for response in scored()]
    random.Random(1).shuffle(given)
    responses = [replace(r, score=score, score2=None) for r, score in zip(scored(), given, strict=True)]
    held_out = train([ITEM], responses, recipe=recipe).items[ITEM.id].held_out
    assert [held.response for held in held_out] == [response.id for response in responses]
    assert abs(qwk(given, [held.machine.score for held in held_out])) < 0.25


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_same_responses_in_any_order_give_the_same_model(recipe):
    assert model_of(LEARNED[::-1], recipe=recipe).to_bytes() == trained(recipe).model.to_bytes()


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_score_does_not_depend_on_its_batch(recipe):
    model = trained(recipe).model
    assert model.score(ITEM.id, TEXTS) == [model.score(ITEM.id, [text])[0] for text in TEXTS]


@pytest.mark.parametrize("recipe", ["full", "patterns"])
@pytest.mark.parametrize("responses", [[], unscored(LEARNED)], ids=["no responses", "unscored"])
def test_with_no_scores_the_rubric_is_followed(recipe, responses):
    result = train([ITEM], responses, recipe=recipe).items[ITEM.id]
    bad, fair, good = scores(result.model, [BAD, FAIR, GOOD])
    assert 0 == bad < fair < good == 3
    assert result.held_out == ()
    assert "rubric alone" in result.notices[0]


def test_with_neither_rubric_nor_scores_the_report_calls_the_scores_guesses():
    assert "guesses" in train([replace(ITEM, rubric="")]).items[ITEM.id].notices[0]


def test_scores_move_the_model_from_the_prior_without_a_cliff():
    steps = [
        np.array(raw_scores(model_of(LEARNED[:count] + unscored(LEARNED[count:30])), TEXTS))
        for count in (0, 1, 2, 3)
    ]
    # Even a score far from the prior's guess moves the others by less than it takes to change one.
    assert 0 < np.abs(np.diff(steps, axis=0)).mean(axis=1).max() < ITEM.scale.step / 2
    errors = [
        np.square(raw - HUMAN).mean() for raw in (steps[0], np.array(raw_scores(trained().model, TEXTS)))
    ]
    assert errors[1] < errors[0]


def test_an_unscored_item_learns_from_the_items_trained_with_it():
    other = ITEMS["pond"]

    def mean_beside(score):
        responses = [replace(r, score=score, score2=None) for r in scored(other)[:30]] + unscored(
            LEARNED[:20]
        )
        return np.mean(raw_scores(train([ITEM, other], responses).items[ITEM.id].model, TEXTS))

    assert mean_beside(other.scale.maximum) > mean_beside(other.scale.minimum) + 0.3


@pytest.mark.parametrize("recipe", ["full", "paper"])
def test_per_unit_one_model_serves_the_items_of_a_unit(recipe):
    items = [replace(ITEM, unit="a"), replace(ITEMS["pond"], unit="a"), replace(ITEMS["rusting"], unit="")]
    responses = [response for item in items for response in scored(item)[:25]]
    training = train(items, responses, recipe=recipe, per_unit=True)
    assert training.items[ITEM.id].model is training.items["pond"].model
    assert training.items["rusting"].model.item_ids == ("rusting",)
    bad, good = scores(training.items["pond"].model, [BAD, GOOD])
    assert bad < good


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_scale_may_have_half_points_and_start_anywhere(recipe):
    item = replace(ITEM, scale=Scale(1, 2.5, 0.5), rubric="")
    responses = [replace(r, score=1 + r.score / 2, score2=None) for r in LEARNED]
    given = scores(model_of(responses, item, recipe=recipe), TEXTS, item)
    assert {1.5, 2} <= set(given) <= {1, 1.5, 2, 2.5}
    assert qwk([1 + score / 2 for score in HUMAN], given) > 0.6


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(
    "rows",
    [
        [("", 0), ("", 0), (" ", 0)],
        [("seven", 1), ("seven", 1), ("seven", 1)],
        [("7", 1), ("8", 0)],
        [("same words " * 20, 1), ("same words " * 20, 0)],
        [("水蒸气", 1), ("\ud83d", 0), ("?", 0), ("x" * 20_000, 0)],
    ],
    ids=["blank", "constant", "numbers", "copies", "odd"],
)
def test_the_barest_data_still_gives_scores_on_the_scale(recipe, rows):
    item = Item(id="bare", scale=Scale(0, 1))
    responses = [Response(id=str(at), item="bare", text=t, score=s) for at, (t, s) in enumerate(rows)]
    model = model_of(responses, item, recipe=recipe)
    assert model.to_bytes()
    for machine in model.score("bare", ["", "7", "seven is the answer", "\ud83d"]):
        assert machine.score in (0, 1)
        assert 0 <= machine.confidence <= 1
        assert np.isfinite(machine.raw_score)


def test_with_enough_scores_networks_are_fitted_and_stored(monkeypatch):
    encoder_or_skip()
    # First, since the shared model is trained on first use and must not see the patches.
    without_network = raw_scores(trained().model, TEXTS)
    monkeypatch.setattr(kernel_regression, "_FEW_SCORES", 1)
    monkeypatch.setattr(kernel_regression, "_CONVNET_WEIGHT", (0, 1))
    model = load_model(model_of(LEARNED).to_bytes())
    assert np.corrcoef(HUMAN, raw_scores(model, TEXTS))[0, 1] > 0.7
    assert raw_scores(model, TEXTS) != without_network
    first, second, _ = model.items[ITEM.id].predictors[0].middle_convnets.networks
    assert not np.allclose(first.filters, second.filters)
    assert model.score(ITEM.id, TEXTS[:5]) == [model.score(ITEM.id, [text])[0] for text in TEXTS[:5]]


def test_beyond_the_landmarks_every_response_still_teaches(monkeypatch):
    exact = raw_scores(trained().model, TEXTS)
    monkeypatch.setattr(kernel_regression, "MAX_LANDMARKS", 40)
    model = model_of(LEARNED)
    assert len(model.items[ITEM.id].predictors[0].landmarks) == 40
    assert np.abs(np.subtract(raw_scores(model, TEXTS), exact)).mean() < 0.15


def test_no_fold_suggests_from_the_responses_that_it_is_judged_on(monkeypatch):
    seen, suggester = [], datasets.Suggester

    def watched(item, responses, **options):
        seen.append({response.id for response in responses})
        return suggester(item, responses, **options)

    monkeypatch.setattr(datasets, "Suggester", watched)
    held_out = train([ITEM], LEARNED[:20], recipe="patterns").items[ITEM.id].held_out
    assert seen[1:] == [{held.response for held in held_out if held.fold != fold} for fold in range(5)]


def test_progress_only_rises_and_can_cancel():
    shares = []
    train([ITEM], LEARNED[:10], progress=lambda share, activity: shares.append(round(share, 9)))
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(share, activity):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train([ITEM], LEARNED[:10], progress=cancel)


@pytest.mark.parametrize(
    ("items", "responses", "recipe", "message"),
    [
        ([ITEM], [replace(LEARNED[0], score=7)], "full", "has the score 7"),
        ([ITEM], [replace(LEARNED[0], score=float("nan"))], "full", "has the score nan"),
        ([ITEM], unscored(LEARNED), "paper", "at least 2 scored"),
        ([ITEM, ITEM], [], "full", "Two items"),
        ([ITEM], [], "best", "no recipe 'best'"),
    ],
)
def test_bad_input_is_refused(items, responses, recipe, message):
    with pytest.raises(InputError, match=message):
        train(items, responses, recipe=recipe)


@pytest.mark.parametrize(("many", "fits"), [(len(LEARNED), 6), (1, 1)])
def test_folds_share_a_codebook_only_among_many_scores(monkeypatch, many, fits):
    encoder_or_skip()
    monkeypatch.setenv("RUBRICATE_INFERENCE", "off")
    monkeypatch.setattr(datasets, "MANY_SCORES", many + 1)
    with patch.object(Codebook, "fit", wraps=Codebook.fit) as fit:
        model_of(LEARNED)
    assert fit.call_count == fits
