"""A person's word is law, and every score comes with its evidence."""

import re

import numpy as np
import pytest
from msgspec.structs import replace

from scoring.features.rubric_features import RUBRIC_SCORE
from scoring.patterns.edits import AddIdea, DecideAlternative, DeleteIdea, SetRule
from scoring.patterns.preparing import prepare_edit
from scoring.patterns.scheme import Pattern, Rule
from scoring.patterns.suggest import suggest
from scoring.training.pipeline import train
from tests.scoring.training.fixtures import (
    BAD,
    FAIR,
    GOOD,
    ITEM,
    LEARNED,
    RECIPES,
    UNSEEN,
    raw_scores,
    scores,
    trained,
)  # fmt: skip


def prepared(*edits):
    return tuple(prepare_edit(edit, suggest(ITEM), ITEM.scale) for edit in edits)


def rule(name, action, regex, score=0):
    pattern = Pattern(id=name, kind="typed", regex=regex)
    return SetRule(rule=Rule(id=name, name=name, action=action, score=score, pattern=pattern))


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("invented", ["zorbex", "zorbex mist"])
def test_an_accepted_alternative_is_read_as_its_head_word(recipe, invented):
    edits = prepared(DecideAlternative(word="vapor", alternative=invented, decision="accept"))
    texts = [response.text for response in UNSEEN if re.search(r"\bvapor\b", response.text)]
    assert len(texts) >= 10
    model = trained(recipe, edits).model
    assert model.score(ITEM.id, [re.sub(r"\bvapor\b", invented, t) for t in texts]) == model.score(
        ITEM.id, texts
    )


@pytest.mark.parametrize("recipe", RECIPES)
def test_rules_hold_whatever_the_model_or_the_flags_say(recipe):
    edits = prepared(
        rule("cap", "cap", "magic", 1), rule("floor", "minimum", "metal", 2), rule("help", "review", "unsafe")
    )
    aside = f"{GOOD} My uncle drives a lorry on weekends and his garage feels unsafe during football season."
    capped, raised, sent, plain = trained(recipe, edits).model.score(
        ITEM.id, [f"{GOOD} It is magic.", BAD, aside, GOOD]
    )
    assert (capped.score, capped.rules) == (1, ("cap",))
    assert (raised.score, raised.rules) == (2, ("floor",))
    assert sent.review
    assert (plain.score, plain.rules, plain.review) == (3, (), False)


@pytest.mark.parametrize("recipe", ["full", "patterns"])
def test_a_misconception_that_no_scored_response_states_still_lowers_a_score(recipe):
    edits = prepared(AddIdea(idea="wrong", text="The can creates hydrogen.", misconception=True))
    text = f"{FAIR} The can creates hydrogen."
    with_it, without = (raw_scores(trained(recipe, log).model, [text])[0] for log in (edits, ()))
    assert with_it < without - 0.1


def test_no_idea_gets_a_negative_weight_even_when_the_scores_run_against_the_rubric():
    contrary = [replace(response, score=3 - response.score, score2=None) for response in LEARNED]
    predictor = train([ITEM], contrary).items[ITEM.id].model.items[ITEM.id].predictors[0]
    assert all(np.all(each.linear_weights[RUBRIC_SCORE:] >= 0) for each in predictor.regressions)


def test_a_deleted_idea_has_no_columns():
    idea = trained().scheme.ideas[0].id
    result = trained("full", prepared(DeleteIdea(idea=idea)))
    widths = [
        each.model.items[ITEM.id].predictors[0].rubric_features.means.size for each in (result, trained())
    ]
    assert widths[0] < widths[1]
    assert idea not in result.model.score(ITEM.id, [GOOD])[0].ideas


@pytest.mark.parametrize("recipe", ["full", "patterns"])
@pytest.mark.parametrize(
    "padding",
    [
        lambda text: f"{text} {text} {text}",
        lambda text: f"{text} {ITEM.prompt}",
        lambda text: (
            f"{text} My uncle drives a lorry on weekends, and his dog sleeps through the football season."
        ),
    ],
    ids=["repeated", "prompt", "off topic"],
)
def test_padding_does_not_raise_a_score(recipe, padding):
    texts = [r.text for r in UNSEEN if r.text.endswith(".") and len(r.text.split()) > 5]
    model = trained(recipe).model
    assert np.all(np.array(scores(model, list(map(padding, texts)))) <= scores(model, texts))


def test_a_blank_gets_the_minimum_for_certain_and_a_keyword_list_is_doubted():
    listed = "vapor air cold condenses liquid drops cools water vapor condensation gas air"
    blank, words, good = trained().model.score(ITEM.id, ["  ", listed, GOOD])
    assert (blank.score, blank.confidence) == (0, 0.99)
    assert words.flags
    assert words.confidence <= 0.5 < good.confidence


def test_an_explanation_points_into_the_text_as_typed():
    text = "The water comes from water vapr in the air."
    model = trained().model
    explanation = model.explain(ITEM.id, text)
    assert explanation.machine == model.score(ITEM.id, [text])[0]
    assert [idea.found for idea in explanation.ideas if not idea.misconception] == [True, False, False]
    assert any("vapr" in text[span.start : span.end] for span in explanation.ideas[0].spans)
    assert [(repair.typed, repair.repaired) for repair in explanation.repairs] == [("vapr", "vapor")]


def test_the_points_of_the_matched_patterns_add_up_to_the_raw_score():
    model = trained("patterns").model
    assert 0 < len(model.pattern_points(ITEM.id)) <= 80
    for text in ["", *(response.text for response in UNSEEN)]:
        explanation = model.explain(ITEM.id, text)
        total = explanation.base_points + sum(pattern.points for pattern in explanation.patterns)
        assert total == pytest.approx(explanation.machine.raw_score, abs=1e-4)
