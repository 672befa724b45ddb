import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

import benchmarks
from scoring.errors import InputError
from scoring.formats.pairs import read_pairs
from scoring.paraphrase.assessor import Assessor
from scoring.paraphrase.tools import best_paraphrase_tools

FOX = "The fox ate the rabbit because it was hungry."
MILL = "The old mill sends 40 sacks of flour from the village to the city."
KETTLE = "When the water gets hot, the pressure in the kettle increases."


def marked(text, highlights, kind):
    return [text[each.span.start : each.span.end] for each in highlights if each.kind == kind]


@pytest.mark.parametrize(
    ("source", "response", "verdict"),
    [
        (FOX, "Being hungry, the fox made a meal of the rabbit.", "good"),
        (FOX, "the rabit was eaten by a hungrey fox", "good"),
        (MILL, "Forty bags of flour go to the city, sent by an old village mill.", "good"),
        (KETTLE, "A kettle's pressure goes up as its water heats.", "good"),
        (FOX, FOX, "too_similar"),
        (FOX, FOX.upper(), "too_similar"),
        (FOX, f"This is saying that {FOX.lower()}", "too_similar"),
        (FOX, f"{FOX} Foxes are red and have long bushy tails, and they live in dens.", "too_similar"),
        (KETTLE, "The pressure in the kettle increases when the water gets hot.", "too_similar"),
        (MILL, MILL.replace("sacks", "bags"), "too_similar"),
        (FOX, "The rabbit ate the fox because it was hungry.", "meaning_changed"),
        (FOX, "The fox was eaten by a hungry rabbit.", "meaning_changed"),
        (FOX, "The hungry fox never ate that rabbit.", "meaning_changed"),
        (MILL, "The old mill sends 40 sacks of flour from the city to the village.", "meaning_changed"),
        (MILL, "Twelve bags of flour go to the city, sent by an old village mill.", "meaning_changed"),
        (KETTLE, "A kettle's pressure decreases as its water heats.", "meaning_changed"),
        ("Curie discovered radium in 1898.", "In 1898 polonium was found by Curie.", "meaning_changed"),
        ("Bees find flowers without a map.", "Flowers are never located by any bee.", "meaning_changed"),
        ("Snakes have no legs.", "A snake has got legs.", "meaning_changed"),
        ("The dam broke, so the town flooded.", "The dam broke because the town flooded.", "meaning_changed"),
        (MILL, "There is an old mill.", "incomplete"),
        (KETTLE, "The water gets hot.", "incomplete"),
        (FOX, "My sister plays the trumpet on Tuesdays.", "irrelevant"),
        (FOX, "I don't know", "irrelevant"),
        (FOX, "sdfkj wwwww qpqpq", "garbage"),
        (FOX, "", "garbage"),
        (FOX, "The sentence is saying that", "garbage"),
    ],
)
def test_verdicts(assessor, source, response, verdict):
    assert assessor.assess(source, response).verdict == verdict


@pytest.mark.parametrize(
    ("source", "response"),
    [
        ("Acids react with bases.", "Bases will react with acids."),
        ("Salt and sugar dissolve in water.", "In water, both sugar and salt will dissolve."),
        ("Lead is heavier than wood.", "Wood is not heavier than lead."),
        ("The tank is empty.", "That tank is not full."),
        ("The crowd had 98 people.", "About 100 people were in the crowd."),
        ("The crowd had 2,500 people.", "Two thousand five hundred people were in the crowd."),
        ("The crowd had 125 people.", "A hundred and twenty-five people were in the crowd."),
        ("The city has 1,200,000 people.", "In the city there are 1.2 million people."),
        ("The pump works all night.", "At night the pump never stops working."),
    ],
)
def test_changes_that_keep_the_meaning_are_no_conflict(plain, source, response):
    assert plain.assess(source, response).verdict != "meaning_changed"


@pytest.mark.parametrize("salad", ["hungry because rabbit the ate fox was it the", "fox ate rabbit hungry"])
def test_the_sources_own_words_in_any_order_are_never_good(assessor, salad):
    assert assessor.assess(FOX, salad).verdict != "good"


def test_quality_rises_with_meaning_kept_and_with_changed_structure(assessor):
    responses = (
        "Hunger drove the fox to eat the rabbit.",
        "A fox ate a bunny since it was hungry.",
        FOX,
        "The rabbit ate the fox because it was hungry.",
        "Trumpets are loud.",
    )
    qualities = [assessor.assess(FOX, response).quality for response in responses]
    assert qualities == sorted(set(qualities), reverse=True)


def test_highlights_and_advice_quote_what_was_typed(plain):
    response = "The old mill sends 40 sacks of flower from the citty to the village."
    swapped = plain.assess(MILL, response)
    assert marked(response, swapped.response_highlights, "changed") == ["citty", "village"]
    assert marked(response, swapped.response_highlights, "copied")[0].startswith(
        "The old mill sends 40 sacks"
    )
    assert "“citty” and “village” have changed places" in swapped.advice

    partial = plain.assess(KETTLE, "The water gets hot.")
    assert marked(KETTLE, partial.source_highlights, "dropped") == ["pressure", "kettle increases"]
    assert "“pressure in the kettle increases”" in partial.advice


def test_a_passage_is_read_sentence_by_sentence(best):
    source = f"{FOX} {MILL} {KETTLE} Snow covered the road all winter."
    parts = [
        "Hunger drove the fox to eat the rabbit.",
        "Forty bags of flour go to the city, sent by an old village mill.",
        "A kettle's pressure goes up as its water heats.",
    ]
    endings = {
        "Through the winter the road lay under snow.": "good",
        "Through the winter the road stayed free of snow.": "meaning_changed",
        "": "incomplete",
    }
    assert {end: best.assess(source, " ".join([*parts, end])).verdict for end in endings} == endings


def test_the_development_probes_keep_their_verdicts(best):
    file = read_pairs(Path(benchmarks.__file__).with_name("probes") / "paraphrase-dev.csv")
    expected = file.table.cells(file.table.require("expected"))[::10]
    measured = best.measure([(pair.source, pair.response) for pair in file.pairs[::10]])
    wrong = [(wanted, each.assessment.verdict) for wanted, each in zip(expected, measured, strict=True)]
    wrong = [pair for pair in wrong if pair[0] != pair[1]]
    assert len(wrong) <= 0.05 * len(expected)
    assert not {("meaning_changed", "good"), ("too_similar", "good")} & set(wrong)


WORDS = f"{FOX} {MILL} not never than so , ; don't u 3.5 1/2 CO2 = 😀 \ud800 \0 é ١٢".split(" ")
TEXTS = st.text(max_size=40) | st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join)


@pytest.mark.parametrize(("tools", "examples"), [("plain", 150), ("best", 25)])
def test_any_two_texts_give_figures_in_range_or_a_clear_error(request, tools, examples):
    assessor = request.getfixturevalue(tools)

    @settings(max_examples=examples)
    @given(TEXTS, TEXTS)
    def check(source, response):
        try:
            assessment = assessor.assess(source, response)
        except InputError as error:
            refusal = str(error)
        else:
            assert all(1 <= figure <= 6 for figure in astuple(assessment)[:4])
            assert all(map(math.isfinite, astuple(assessment.indices)))
            assert assessment.advice
            for text, highlights in (
                (source, assessment.source_highlights),
                (response, assessment.response_highlights),
            ):
                edges = [0, *(edge for each in highlights for edge in astuple(each.span)), len(text)]
                assert edges == sorted(edges)
            return
        assert "no words to paraphrase" in refusal

    check()


@pytest.mark.parametrize("setting", ["off", "a-folder-that-is-not-there"])
def test_assessment_goes_on_without_the_inference_model_and_says_so(best, monkeypatch, setting):
    monkeypatch.setenv("RUBRICATE_INFERENCE", setting)
    tools = best_paraphrase_tools("")
    assert tools.level == "encoder"
    assert "without the inference model" in tools.notices[0]
    assert Assessor(tools).assess(FOX, "The fox was eaten by a hungry rabbit.").verdict == "meaning_changed"
