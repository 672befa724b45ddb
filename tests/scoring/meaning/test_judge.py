"""The judge through trained models, on model-written responses."""

from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace

import scoring
from scoring import Item, Response, Scale
from scoring.meaning import adaptation
from scoring.patterns import edits as e
from scoring.patterns.preparing import prepare_edit
from scoring.patterns.scheme import Band, Graph, Idea, Mark, Scheme

CORK = Item(
    id="cork", scale=Scale(0, 1), prompt="Why does a log float?", rubric="Wood is less dense than water."
)
GAS = Item(
    id="gas",
    scale=Scale(0, 1),
    prompt="What happens to a gas's volume as it cools?",
    rubric="The volume decreases.",
)
OWLS = Item(id="owls", scale=Scale(0, 1), prompt="How are owls and voles linked?", rubric="Owls hunt voles.")
ORGAN = Item(id="organ", scale=Scale(0, 1), prompt="Which organ makes bile?", rubric="the liver")
RUST = Item(
    id="rust",
    scale=Scale(0, 2),
    prompt="Why did the gate rust?",
    rubric="- Iron reacts with oxygen.\n- Rain keeps the metal wet.",
)


@cache
def model_of(item, recipe="full"):
    return scoring.train([item], recipe=recipe).items[item.id].model


def findings(model, text):
    return [idea.finding for idea in model.explain(model.item_ids[0], text).ideas]


@pytest.mark.parametrize(
    ("item", "text", "verdict"),
    [
        (CORK, "It has a lower density than the water.", "stated"),
        (CORK, "Wood is more dense than water.", "contradicted"),
        (CORK, "Water is less dense than wood.", "contradicted"),
        (CORK, "Wood is not less dense than water.", "contradicted"),
        (CORK, "dense wood water less", "absent"),
        (CORK, "Beavers push it along.", "absent"),
        (GAS, "It gets smaller.", "stated"),
        (GAS, "The volume increases or decreases.", "contradicted"),
        (GAS, "The volume of the gas decreases or increases when it cools.", "contradicted"),
        (OWLS, "Either the owls hunt the voles or it is the other way round.", "contradicted"),
        (OWLS, "maybe the owls hunt the voles or share burrows or warn them", "contradicted"),
        (GAS, "It increases, decreases or stays the same.", "contradicted"),
        (GAS, "It decreases but could also increase.", "contradicted"),
        (GAS, "The volume decreases and the pressure might increase.", "stated"),
        (ORGAN, "could be the liver, could be the pancreas", "contradicted"),
        (ORGAN, "maybe liver maybe kidney", "contradicted"),
        (ORGAN, "Liver but might also be kidney", "contradicted"),
        (ORGAN, "The liver, and it could be damaged.", "stated"),
        (OWLS, "Voles are hunted by owls.", "stated"),
        (OWLS, "Voles hunt owls.", "contradicted"),
        (OWLS, "Owls are hunted by voles.", "contradicted"),
        (ORGAN, "The liver, not the stomach.", "stated"),
        (ORGAN, "the gall bladder", "absent"),
        (CORK, "It is less dense than the water, whether it is a big or small log.", "stated"),
        (
            replace(ORGAN, prompt="What kind of change gives out heat?", rubric="exergonic"),
            "endergonic",
            "contradicted",
        ),
        (replace(ORGAN, prompt="What do seedlings bend toward?", rubric="light"), "sunshine", "stated"),
        (
            replace(ORGAN, prompt="Why wrap ice in wool?", rubric="Wool is an insulator."),
            "wool does not let heat pass through it",
            "stated",
        ),
        (replace(ORGAN, rubric="copper(II) sulfate"), "copper(II) sulfide", "contradicted"),
        (replace(ORGAN, prompt="Is wax polar or non-polar?", rubric="non-polar"), "polar", "contradicted"),
        (ORGAN, "Maybe the stomach, or the liver, but I am not sure.", "contradicted"),
        (
            replace(OWLS, prompt="Compare owls and hawks.", rubric="Owls hunt at night."),
            "Hawks hunt at night.",
            "contradicted",
        ),
        (
            replace(OWLS, prompt="Compare owls and hawks.", rubric="Owls hunt at night."),
            "Hawks hunt by day, owls hunt at night.",
            "stated",
        ),
        (ORGAN, "liver or pancreas", "contradicted"),
        (ORGAN, "stomach, liver, kidney", "contradicted"),
    ],
)
def test_with_no_scores_the_finding_gives_the_score(item, text, verdict):
    explanation = model_of(item).explain(item.id, text)
    (idea,) = explanation.ideas
    assert idea.finding.verdict == verdict
    assert explanation.machine.score == (verdict == "stated")
    assert explanation.machine.ideas == (idea.idea,) * (verdict == "stated")
    assert explanation.machine.contradicted == (idea.idea,) * (verdict == "contradicted")


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("enqueue adds to the back, dequeue removes from the front", 2),
        ("Dequeue takes the oldest item out. Enqueue puts a new one in.", 2),
        ("enqueue, but it is not dequeue", 1),
        ("add and sort", 0),
    ],
)
def test_one_term_of_several_is_no_denial_of_another(text, score):
    queue = replace(RUST, prompt="What are the two operations on a queue?", rubric="enqueue and dequeue")
    assert model_of(queue).score("rust", [text])[0].score == score


def test_a_finding_quotes_its_own_clause_as_it_was_typed():
    text = "Showers leave the metel damp all year, and the iron reacts with oxygen."
    first, second = (
        [text[s.start : s.end] for s in finding.spans] for finding in findings(model_of(RUST), text)
    )
    assert "oxygen" in first[-1]
    assert second == ["Showers leave the metel damp all year"]


def test_a_finding_does_not_depend_on_its_batch():
    texts = ["It gets smaller.", "It grows.", "", "The gas shrinks as it cools " * 20]
    model = model_of(GAS)
    assert model.score("gas", texts) == [model.score("gas", [text])[0] for text in texts]


def scored(right, wrong):
    return [Response(id=text, item="cork", text=text, score=float(text in right)) for text in right + wrong]


RIGHT = [
    f"{start} less dense than water" for start in ("Wood is", "it is", "The log is", "logs are", "oak is")
]
WRONG = ["It is long", "it has bark", "It is brown and round", "fish hold it up", "because of the wind"]
OPPOSITES = [
    "Wood is more dense than water.",
    "The log is more dense than water",
    "oak is more dense than water",
]


def test_scores_on_like_words_do_not_earn_a_contradiction_the_mark():
    model = scoring.train([CORK], scored(RIGHT, WRONG)).items["cork"].model
    assert [each.score for each in model.score("cork", OPPOSITES[:1])] == [0]


def test_a_teacher_who_credits_contradictions_is_obeyed():
    model = scoring.train([CORK], scored(RIGHT + OPPOSITES, WRONG)).items["cork"].model
    assert model.score("cork", ["logs are more dense than water"])[0].score == 1


def with_edits(item, *edits):
    scheme = scoring.suggest(item)
    prepared = [prepare_edit(edit, scheme, item.scale) for edit in edits]
    return scoring.train([item], edits={item.id: prepared}).items[item.id].model


def marks(item, **texts):
    idea = scoring.suggest(item).ideas[0].id
    return [
        e.AddMark(idea=idea, mark=Mark(id=text, idea=idea, text=text, expresses=kind == "yes"))
        for kind, listed in texts.items()
        for text in listed
    ]


def test_a_mark_is_law_for_its_text_and_teaches_others_without_being_stored():
    yes = ["Its cells are full of air pockets.", "There are air pockets in it.", "air pockets hold it up"]
    model = with_edits(CORK, *marks(CORK, yes=yes, no=["Wood is less dense than water."]))
    like = "It has lots of air pockets."
    assert findings(model_of(CORK), like)[0].verdict != "stated"
    assert findings(model, like)[0].verdict == "stated"
    assert [(f.verdict, f.decided_by) for text in (yes[0], CORK.rubric) for f in findings(model, text)] == [
        ("stated", "person"),
        ("absent", "person"),
    ]
    assert b"pockets" not in model.to_bytes()


def test_a_rejected_alternative_is_not_credited_by_entailment():
    text = "The volume shrinks."
    assert findings(model_of(GAS), text)[0].verdict == "stated"
    model = with_edits(GAS, e.DecideAlternative(word="decreases", alternative="shrink", decision="reject"))
    assert (findings(model, text)[0].verdict, findings(model, text)[0].decided_by) == ("absent", "person")


def test_without_the_inference_model_the_lower_rungs_work_and_say_so(monkeypatch):
    model = model_of(CORK)
    monkeypatch.setenv("RUBRICATE_INFERENCE", "off")
    swapped, reworded = (
        model.explain("cork", t) for t in ("Water is less dense than wood.", "The log's less dense")
    )
    assert swapped.machine.score == 0
    assert "without the inference model" in reworded.notice
    assert reworded.machine.confidence < 0.6
    assert "without the inference model" in reworded.machine.doubt
    assert (
        "without the inference model" in scoring.train([CORK], scored(RIGHT, WRONG)).items["cork"].notices[0]
    )


def test_the_patterns_recipe_checks_its_matches():
    model = model_of(OWLS, "patterns")
    assert [each.score for each in model.score("owls", ["I think owls hunt voles", "voles hunt owls"])] == [
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("credited", "verdict"), [("Drizzle falls on it.", "stated"), ("Nobody paid a painter.", "absent")]
)
def test_many_scores_tell_a_new_wording_of_an_idea_from_a_point_of_its_own(credited, verdict, monkeypatch):
    monkeypatch.setenv("RUBRICATE_INFERENCE", "off")
    fillers = [f"{who} {what}" for who in ("I saw", "We saw", "Dad said", "Look", "Maybe") for what in (
        "it was old", "it was green", "it squeaked", "it was by the road", "it was heavy", "it was open",
    )]  # fmt: skip
    parts = {
        "": 0,
        "The iron reacts with oxygen.": 1,
        credited: 1,
        "Rain keeps it wet.": 1,
    }
    text = f"Iron reacts with oxygen. {credited}"
    both = {text: 2}
    responses = [
        Response(id=f"{filler}{part}", item="rust", text=f"{filler}. {part}", score=score)
        for filler in fillers
        for part, score in (parts | both).items()
    ]
    model = scoring.load_model(scoring.train([RUST], responses).items["rust"].model.to_bytes())
    assert [finding.verdict for finding in findings(model_of(RUST), text)] == ["stated", "absent"]
    assert [finding.verdict for finding in findings(model, text)] == ["stated", verdict]


def test_the_chance_of_an_idea_given_a_score_is_that_of_counting_every_case(monkeypatch):
    monkeypatch.setattr(adaptation, "_UNLISTED_RATE", 0)
    ideas = tuple(Idea(id=str(at), text="", graph=Graph()) for at in range(4))
    scheme = replace(Scheme(ideas=ideas), marking=(Band(0, 0), Band(1, 1), Band(2, 2)))
    chances, scores = np.random.default_rng(0).random((6, 4)), np.array([0, 1, 2, 0, 1, 2.0])
    cases = np.array(list(np.ndindex(2, 2, 2, 2)))
    prior = np.where(cases, chances[:, None], 1 - chances[:, None]).prod(axis=2)
    gaps = (scores[:, None] - cases.sum(axis=1).clip(max=2)) / adaptation._SCORE_SD
    joint = prior * (np.exp(-(gaps**2) / 2) + adaptation._STRAY_SCORE)
    expected = joint @ cases / joint.sum(axis=1, keepdims=True)
    assert adaptation._given_scores(scheme, chances, scores) == pytest.approx(expected)


def test_the_top_score_stays_in_reach_when_ideas_are_added_or_deleted():
    bare = replace(OWLS, rubric="The answer is clear and complete.")
    assert (
        with_edits(bare, e.AddIdea(idea="new", text="Owls hunt voles.")).score("owls", [OWLS.rubric])[0].score
        == 1
    )
    without = with_edits(RUST, e.DeleteIdea(idea=scoring.suggest(RUST).ideas[1].id))
    assert without.score("rust", ["Iron reacts with oxygen."])[0].score == 2


def test_scores_that_agree_with_the_marking_table_leave_it_in_charge():
    both = "iron reacts with oxygen and rain keeps the metal wet"
    full = [
        Response(id=start, item="rust", text=f"{start} {both}", score=2)
        for start in ("The", "Its", "Old", "As")
    ]
    model = scoring.train([RUST], full).items["rust"].model
    assert [each.score for each in model.score("rust", ["The iron reacts with oxygen", "It is old."])] == [
        1,
        0,
    ]


def test_firm_findings_do_not_bind_a_teacher_who_marks_by_degrees():
    item = replace(CORK, scale=Scale(0, 5))
    graded = [replace(each, score=4.0 if each.score else 3.0) for each in scored(RIGHT, WRONG)]
    assert scoring.train([item], graded).items["cork"].model.score("cork", OPPOSITES[:1])[0].score >= 3


@pytest.mark.parametrize(
    ("last_line", "is_open"),
    [
        ("- Other acceptable responses.", True),
        ("Accept any other valid point", True),
        ("- AVP", True),
        ("Other reasonable answers are also acceptable.", True),
        ("No other acceptable answers.", False),
        ("Other acceptable answers: wind", False),
        ("", False),
    ],
)
def test_an_open_ended_list_is_judged_more_kindly(last_line, is_open):
    points = "Any three from:\n- Paint the gate.\n- Oil the hinges.\n- Keep it dry.\n- Coat it with zinc.\n"
    closed = Item(id="rust", scale=Scale(0, 3), prompt="How can a gate be kept from rusting?", rubric=points)
    before, after = (
        findings(model_of(item), "Put varnish on the gate.")[0].probability
        for item in (closed, replace(closed, rubric=points + last_line))
    )
    assert scoring.suggest(replace(closed, rubric=points + last_line)).open_ended == is_open
    assert after > before or not is_open


GATE = Item(
    id="gate",
    scale=Scale(0, 3),
    prompt="Give three ways to keep a gate from rusting.",
    rubric="Any three from:\n- Paint the gate.\n- Oil the hinges.\n- Keep it dry.\n- Coat it with zinc.",
)


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("dont let it get wet", 1),
        ("grease the hinges, keep the rain off it", 2),
        ("paint, oil on the hinges, a zinc layer", 3),
        ("keep it wet and scrape off the paint", 0),
        ("stop it from rusting", 0),
    ],
)
def test_terse_points_of_a_list_are_credited_in_other_words(text, score):
    assert model_of(GATE).score("gate", [text])[0].score == score


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("rotten filthy hall", 2),
        ("ghastly smell met", 1),
        ("smell, old, silent", 0),
        ("gloomy crooked filthy", 3),
    ],
)
def test_one_word_does_not_pay_for_its_neighbours_in_a_list(text, stated):
    item = Item(
        id="house",
        scale=Scale(0, 1),
        prompt="The old house was gloomy and silent. Its crooked door hung open on a rotten, filthy hall, "
        "where a ghastly smell met the children. Give three words that make the house seem unpleasant.",
        rubric="Any three of: gloomy, crooked, rotten, filthy, ghastly",
    )
    assert [found.verdict for found in findings(model_of(item), text)].count("stated") == stated


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("spring, summer, autumn, winter", "absent"),
        ("then the fish start to swim", "absent"),
        ("It evaporates from the sea.", "stated"),
    ],
)
def test_what_the_question_says_is_not_credited_to_the_response(text, verdict):
    item = Item(
        id="cycle",
        scale=Scale(0, 2),
        prompt="Starting with water evaporating from the sea, describe the water cycle.",
        rubric="- Water evaporates from the ocean.\n- Vapour condenses into clouds.",
    )
    assert findings(model_of(item), text)[0].verdict == verdict
