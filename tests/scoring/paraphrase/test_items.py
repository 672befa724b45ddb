"""Paraphrase items through the same training and scoring as short answers."""

import pytest
from msgspec.structs import replace

from scoring.errors import InputError
from scoring.items import Item, Response, Scale
from scoring.kinds import load_model, train
from scoring.patterns.edits import AddIdea, AddMark, DecideAlternative, SetRule
from scoring.patterns.scheme import Mark, Rule
from scoring.patterns.suggest import suggest
from tests.scoring.paraphrase.pairs import rated_pairs

PAIRS = list(rated_pairs())
SOURCE, GOOD = PAIRS[0][:2]
ITEM = Item(id="fox", kind="paraphrase", scale=Scale(1, 6), stimulus=SOURCE)


def model_with(*edits):
    return train([ITEM], edits={"fox": edits}).items["fox"].model


def test_with_no_scores_the_assessment_scores_on_the_items_scale(offline):
    model = train([replace(ITEM, scale=Scale(0, 10))]).items["fox"].model
    good, copy, blank, other = model.score("fox", [GOOD, SOURCE, "", "My sister plays the trumpet."])
    assert good.score > 6 > copy.score > blank.score == other.score == 0
    assert copy.feedback.startswith("Too close to the original. You copied")
    assert [flag.kind for flag in (*blank.flags, *other.flags)] == ["blank", "off_topic"]


def test_items_learn_together_what_their_raters_want_and_survive_storage(offline):
    """These raters care for meaning alone, so a copy earns the most."""
    items = [replace(ITEM, id=source, stimulus=source) for source in dict.fromkeys(row[0] for row in PAIRS)]
    responses = [Response(id=str(at), item=row[0], text=row[1], score=row[3]) for at, row in enumerate(PAIRS)]
    answer = Item(id="why", scale=Scale(0, 1), prompt="Why do foxes hunt?", rubric="Foxes need food.")
    training = train([*items, answer], responses, recipe="patterns")
    assert "without the pretrained models" in training.notices[-1]
    assert training.items["why"].model.recipe == "patterns"
    held_out = [held for item in items for held in training.items[item.id].held_out]
    assert [held.response for held in held_out] == [response.id for response in responses]
    assert all(abs(held.machine.score - row[3]) <= 1 for held, row in zip(held_out, PAIRS, strict=True))

    model = training.items[SOURCE].model
    stored = load_model(model.to_bytes())
    assert stored.score(SOURCE, [SOURCE, GOOD]) == model.score(SOURCE, [GOOD, SOURCE])[::-1]
    assert stored.explain(SOURCE, SOURCE).machine == model.score(SOURCE, [SOURCE])[0]
    assert stored.score(SOURCE, [SOURCE])[0].score == 6
    assert train(items, responses[::-1]).items[SOURCE].model.to_bytes() == model.to_bytes()


def test_held_out_scores_never_saw_their_own_rating(offline):
    texts = [f"{row[1]} {word}" for row in PAIRS[:4] for word in ("Yes.", "Truly.", "Indeed.")]
    responses = [Response(id=str(at), item="fox", text=text, score=3) for at, text in enumerate(texts)]
    raws = [
        train([ITEM], [replace(responses[0], score=score), *responses[1:]])
        .items["fox"]
        .held_out[0]
        .machine.raw_score
        for score in (4, 6)
    ]
    assert raws[0] == raws[1]


@pytest.mark.parametrize("tools", ["offline", "best"])
def test_an_accepted_alternative_keeps_the_meaning_and_is_not_copying(request, tools):
    request.getfixturevalue(tools)
    invented = GOOD.replace("rabbit", "zorbex")
    accepting = model_with(DecideAlternative(word="rabbit", alternative="zorbex", decision="accept"))
    original, accepted = (accepting.explain("fox", text).assessment for text in (GOOD, invented))
    assert (accepted.verdict, accepted.semantic) == ("good", original.semantic)
    assert accepted.lexical < original.lexical
    assert model_with().explain("fox", invented).assessment.semantic < accepted.semantic - 0.3


def test_a_rejected_alternative_no_longer_stands_for_its_word(offline):
    rejecting = model_with(DecideAlternative(word="river", alternative="stream", decision="reject"))
    before, after = (model.explain("fox", GOOD).assessment for model in (model_with(), rejecting))
    assert after.indices.entail_forward < before.indices.entail_forward
    assert after.semantic < before.semantic


def test_a_teachers_rule_binds_a_paraphrase_too(offline):
    rule = Rule(id="r", name="No streams", action="cap", score=2, idea="stream")
    model = model_with(AddIdea(idea="stream", text="stream", misconception=True), SetRule(rule=rule))
    explanation = model.explain("fox", GOOD)
    assert (explanation.machine.score, explanation.machine.rules) == (2, ("No streams",))
    assert [(idea.idea, idea.found) for idea in explanation.ideas[1:]] == [("stream", True)]


def test_a_model_never_scores_without_the_tools_it_was_trained_with(best, monkeypatch):
    data = model_with().to_bytes()
    monkeypatch.setenv("RUBRICATE_INFERENCE", "off")
    with pytest.raises(InputError, match="inference model is turned off"):
        load_model(data).score("fox", [GOOD])


def test_an_item_needs_its_text(offline):
    with pytest.raises(InputError, match="'fox' has no text to paraphrase"):
        train([replace(ITEM, stimulus=" ")])


def test_a_sentence_of_the_source_is_missed_where_the_assessment_says_so(offline):
    item = replace(ITEM, stimulus=f"{SOURCE} Heavy snow covered the forest all winter.")
    trained = train([item]).items["fox"]
    first, second = (idea.id for idea in trained.scheme.ideas)
    snow = "All winter the forest lay under heavy snow."
    texts = ["Near the river a rabbit was caught by a fox.", f"{PAIRS[2][1]} {snow}", f"{GOOD} {snow}"]
    assert [score.ideas for score in trained.model.score("fox", texts)] == [
        (first,),
        (second,),
        (first, second),
    ]


def test_a_model_keeps_no_words_that_were_marked_in_a_response(offline):
    item = Item(id="ice", scale=Scale(1, 6), stimulus="Ice floats on water.", kind="paraphrase")
    idea = suggest(item).ideas[0].id
    edits = [AddMark(idea=idea, mark=Mark(id="m", idea=idea, text="It bobs about", expresses=True))]
    assert suggest(item, (), edits).marks
    trained = train([item], edits={"ice": edits}).items["ice"]
    assert trained.scheme.marks == trained.model.scheme("ice").marks == ()


def test_each_sentence_of_the_source_has_a_finding(offline):
    source = "The fox chased the hen. Lead is heavier than tin."
    model = train([replace(ITEM, stimulus=source)]).items["fox"].model
    explanation = model.explain("fox", "The hen was pursued by the fox. Tin is heavier than lead.")
    assert [idea.finding.verdict for idea in explanation.ideas] == ["stated", "contradicted"]
    assert explanation.machine.contradicted == (explanation.ideas[1].idea,)
