import pytest

from scoring.grading.classroom import Classroom
from scoring.grading.results import Clash
from scoring.items import Item, Response, Scale
from scoring.patterns.edits import AddIdea, AddMark, SetRule
from scoring.patterns.scheme import Mark, Rule

ITEM = Item(
    id="puddle",
    scale=Scale(0, 2),
    prompt="Where does a puddle go on a hot day?",
    rubric="- The sun heats the water.\n- The water evaporates.",
)
TEXTS = {
    "both": "The sun heats the water and the water evaporates.",
    "both again": "the sun heats the water and the water evaporates",
    "both misspelt": "The sun heats the watter and the water evaporates.",
    "heat": "The sun heats the water.",
    "denied": "The sun heats the water and the water does not evaporate.",
    "ground": "The ground soaks it up.",
    "ground 2": "The ground soaks up the puddle.",
    "ground 3": "The dry ground soaks it all up.",
    "dog": "A thirsty dog drinks it.",
    "blank": "",
    "idk": "idk",
    "list": "evaporates, heats, water, sun, vapour, gas, puddle, hot",
}
TRUTH = dict.fromkeys(TEXTS, 0) | {"both": 2, "both again": 2, "both misspelt": 2, "heat": 1, "denied": 1}


def read(texts=TEXTS, item=ITEM, edits=()):
    return Classroom(item, [Response(id=key, item=item.id, text=text) for key, text in texts.items()], edits)


@pytest.fixture(scope="module", params=["", "off"], ids=["with the encoder", "without"])
def classroom(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param:
            patch.setenv("RUBRICATE_ENCODER", request.param)
        return read()


def ids(group):
    return [key for wording in group.wordings for key in wording.responses]


def groups(classroom):
    scores, seen = {}, []
    while group := classroom.next_group(scores):
        seen.append(ids(group))
        scores |= {key: TRUTH[key] for key in ids(group)}
    return seen


def test_every_response_is_offered_once_with_those_like_it(classroom):
    seen = groups(classroom)
    assert sorted(key for group in seen for key in group) == sorted(TEXTS)
    for together in ({"both", "both again", "both misspelt"}, {"ground", "ground 2"}, {"blank", "idk"}):
        assert any(together <= set(group) for group in seen)
    assert ["list"] in seen


def test_the_first_suggestions_come_from_the_model_answer_with_reasons(classroom):
    suggested = classroom.suggestions({})
    assert [suggested[key] for key in ("both", "heat", "dog", "blank")] == [2, 1, 0, 0]
    explanation = classroom.next_group({}, show=["heat"]).wordings[0].explanation
    assert [idea.found for idea in explanation.ideas] == [True, False]


def test_suggestions_follow_her_scores_and_name_the_precedent(classroom):
    scores = {"ground": 2, "ground 2": 2, "dog": 0, "both": 2}
    suggested = classroom.suggestions(scores)
    assert suggested["ground 3"] > classroom.suggestions({})["ground 3"]
    assert classroom.next_group(scores, show=["ground 3"]).precedent in ("ground", "ground 2")
    assert classroom.suggestions({"both": 0})["both again"] == 0


def test_a_suggestion_that_her_scores_pull_from_the_findings_is_unsure(classroom):
    scores = {"ground": 2, "ground 2": 2, "dog": 2}
    (pulled,), (hers,) = (classroom.next_group(scores, show=[key]).wordings for key in ("ground 3", "ground"))
    assert pulled.is_unsure
    assert "would earn 0" in pulled.explanation.machine.doubt
    assert not hers.doubt


def test_what_is_certain_teaches_nothing_and_comes_last(classroom):
    order = [key for group in groups(classroom) for key in group]
    assert order.index("blank") > max(order.index(key) for key in ("denied", "ground", "dog"))


def test_a_group_that_is_put_off_comes_when_nothing_else_is_left(classroom):
    first = ids(classroom.next_group({}))
    assert set(first).isdisjoint(ids(classroom.next_group({}, later=first)))
    rest = {key: score for key, score in TRUTH.items() if key not in first}
    assert ids(classroom.next_group(rest, later=first))[0] == first[0]


@pytest.mark.parametrize(
    ("scores", "clashes"),
    [
        ({"both": 2, "both again": 1}, (Clash("both", "both again"),)),
        ({"both": 1, "both misspelt": 2}, (Clash("both misspelt", "both"),)),
        ({"both": 2, "both again": 2}, ()),
        ({"both": 2, "denied": 1, "heat": 0}, ()),
    ],
)
def test_like_answers_with_different_scores_clash(classroom, scores, clashes):
    assert classroom.clashes(scores) == clashes


def test_answers_that_differ_in_a_label_or_in_case_are_not_the_same():
    long = "Bulb {} stays on because it is still in a closed path with the battery and the switch"
    texts = {"a": long.format("B"), "b": long.format("C"), "cobalt": "It is Co", "gas": "It is CO"}
    classroom = read(texts)
    assert classroom.clashes({"a": 2, "b": 0}) == ()
    assert len(classroom.next_group({}, show=["cobalt", "gas"]).wordings) == 2


def test_the_summary_has_the_ideas_missed_and_the_common_wrong_answers(classroom):
    summary = classroom.summary(TRUTH)
    assert [(idea.label, idea.stated + idea.contradicted + idea.absent) for idea in summary.ideas] == [
        ("The sun heats the water.", 10),
        ("The water evaporates.", 10),
    ]
    assert summary.ideas[0].stated > summary.ideas[1].stated == 3
    assert classroom.summary(dict.fromkeys(TEXTS, 2)).ideas == summary.ideas
    assert set(summary.wrong_answers[0]) == {"ground", "ground 2", "ground 3"}
    assert set(summary.blanks) == {"blank", "idk"}


def test_a_marked_response_is_suggested_what_its_ideas_earn():
    ideas = [idea.id for idea in read().scheme.ideas]
    marks = [Mark(id=idea, idea=idea, text=TEXTS["ground"], expresses=True) for idea in ideas]
    classroom = read(edits=[AddMark(idea=mark.idea, mark=mark) for mark in marks])
    scores = {"ground 2": 0, "ground 3": 0, "both": 0, "heat": 0}
    group = classroom.next_group(scores, show=["ground", "dog"])
    assert (ids(group), group.score) == (["ground"], 2)
    assert all("ground" not in doubt.responses for doubt in classroom.doubts())


def test_another_classs_scores_teach_and_its_responses_are_never_named():
    earlier = [Response(id=key, item=ITEM.id, text=TEXTS[key], score=2) for key in ("ground", "ground 2")]
    texts = {"same": TEXTS["ground"], "dog": TEXTS["dog"]}
    own = [Response(id=key, item=ITEM.id, text=text) for key, text in texts.items()]
    classroom = Classroom(ITEM, own, earlier=earlier)
    assert (read(texts).suggestions({})["same"], classroom.suggestions({})["same"]) == (0, 2)
    assert classroom.next_group({}, show=["same"]).precedent is None
    assert ids(classroom.next_group({"dog": 0}, show=["ground"])) == ["same"]
    assert classroom.next_group({"same": 0, "dog": 0}) is None
    summary = classroom.summary({"same": 0})
    assert (summary.answered, summary.clashes) == (2, ())


def test_her_misconceptions_are_counted_and_her_rules_bind_suggestions():
    edits = [
        AddIdea(idea="soak", text="The ground soaks it up.", misconception=True),
        SetRule(rule=Rule(id="r", name="No soaking", action="cap", score=0, idea="soak")),
    ]
    classroom = read(edits=edits)
    assert classroom.suggestions({"ground": 2, "ground 2": 2})["ground 3"] == 0
    assert [idea.stated for idea in classroom.summary(TRUTH).ideas if idea.misconception] == [3]


@pytest.mark.parametrize("texts", [{"only": "It dries."}, {"only": ""}])
def test_one_response_and_no_model_answer_are_enough(texts):
    classroom = read(texts, Item(id="bare", scale=Scale(0, 10, 0.5)))
    assert ids(classroom.next_group({})) == ["only"]
    assert classroom.next_group({"only": 7.5}) is None
    assert classroom.summary({"only": 7.5}).ideas == ()


@pytest.mark.parametrize(
    ("prompt", "rubric", "alike"),
    [
        ("What share is left?", "0.2", [{"0.2", "1/5", "20%"}, {"0.25", "a quarter"}, {"0.02"}, {"-0.2"}]),
        ("What share is left?", "", [{"0.2", "1/5", "20%"}, {"0.25", "a quarter"}, {"0.02"}, {"-0.2"}]),
        ("Give the genotype.", "Bb", [{"Bb", "bB"}, {"bb"}, {"BB"}]),
        ("Expand 3(x + 1).", "3x + 3", [{"3x+3", "3 + 3x"}, {"3x+1", "1 + 3x"}, {"3x-3"}, {"3(x+1)"}]),
    ],
)
def test_equal_values_are_grouped_and_unequal_ones_never_are(prompt, rubric, alike):
    item = Item(id="value", scale=Scale(0, 1), prompt=prompt, rubric=rubric)
    classroom, scores = read({text: text for texts in alike for text in sorted(texts)}, item), {}
    while group := classroom.next_group(scores):
        texts = set(ids(group))
        assert texts in alike
        scores |= dict.fromkeys(texts, group.score)
