"""Keys in quiz tools' notations, answers with their worth beside them, and other names for a key."""

import pytest

import scoring
from scoring.formats.rubrics import split_rubric
from scoring.items import Item, Scale
from scoring.patterns.rubric_ideas import rubric_scheme
from tests.scoring.rubrics.test_conventions import NAME, TWO, item, reading


def scored(prompt, rubric, top, responses):
    model = scoring.train([Item(id="q", prompt=prompt, rubric=rubric, scale=Scale(0, top))]).items["q"].model
    return dict(zip(responses, model.score("q", list(responses)), strict=True))


@pytest.mark.parametrize(
    "rubric",
    [
        "{=basalt =lava rock ~granite}",
        "// a\n::Q1:: Name the rock. {\n=basalt # Yes\n=%100%*lava rock*\n~granite#No\n####It is dark.\n}",
        "=basalt\n=lava rock\n~granite",
        "It is {1:SHORTANSWER:=basalt~=lava rock#Good~granite~*#Try again}.",
        "basalt = 1\nlava rock = 1\ngranite = 0",
        "basalt=1, lava rock=1, granite=0, anything else=0",
        "basalt 100%\nlava rock 100%\ngranite 0%",
        "100%: basalt\n100%: lava rock\n0%: granite",
        "Answer\tGrade\nbasalt\t100%\nlava rock\t100%\ngranite\t0%",
        "Answer 1: basalt\nGrade: 100%\nAnswer 2: lava rock\nGrade: 100%\nAnswer 3: granite\nGrade: 0%",
        "basalt (1)\nlava rock (1)\ngranite (0)",
        "basalt - full marks\nAccept: lava rock\ngranite - no marks",
        "basalt ✓\nlava rock (correct)\ngranite ✗",
        "Good: basalt, lava rock\nDistractors: granite",
        "basalt (granite = wrong)\nAccept: lava rock",
        "- [ ] granite\n- [x] basalt\nAccept: lava rock",
    ],
)
def test_the_ways_to_key_answers(rubric):
    scheme = rubric_scheme(item(rubric, NAME))
    assert (reading(scheme), scheme.unread) == ("basalt +lava rock -granite", ())


@pytest.mark.parametrize(
    "rubric",
    [
        "A. granite\nB. basalt\nANSWER: B",
        "a. granite\n*b. basalt",
        "A) granite B) basalt (correct)",
        "Which rock is it?\n(a) granite\n(b) basalt ✓",
    ],
)
def test_only_the_marked_option_is_right(rubric):
    assert reading(rubric_scheme(item(rubric, "Which rock is it?"))) == "B +basalt +B) basalt -granite"


@pytest.mark.parametrize(
    ("prompt", "rubric", "scores"),
    [
        (NAME, "{=basalt =%50%pillow basalt}", {"basalt": 2, "pillow basalt": 1, "chalk": 0}),
        (NAME, "basalt 2/2\nlava 1/2\nmagma 1/2", {"It is basalt": 2, "lava, magma": 1}),
        (NAME, "basalt\nlava (half credit)", {"basalt": 2, "lava": 1}),
        (NAME, "basalt (half a mark for lava)", {"basalt": 2, "lava": 1}),
        (NAME, "1. chalk\n2. basalt ✓\n3. flint", {"basalt": 2, "chalk": 0}),
        (NAME, "slate ✓\nchalk ✓\nice", {"slate": 2, "chalk": 2, "ice": 0}),
        (TWO, "slate ✓\nchalk ✓\nflint ✓\nice", {"slate, flint": 2, "chalk": 1}),
        (NAME, "Options: chalk, basalt\nAnswer: basalt", {"basalt": 2, "chalk": 0}),
        (NAME, "basalt 50%", {"basalt": 1}),
        (TWO, "{~%50%slate ~%50%chalk ~%-50%ice}", {"slate, chalk": 2, "chalk": 1, "chalk, ice": 0}),
        (TWO, "slate: 1\nchalk: 1\nflint: 1", {"slate and flint": 2, "chalk": 1}),
        ("When did it erupt?", "{#=1883:0 =%50%1883:5}", {"1883": 2, "1885": 1, "1900": 0}),
        ("Ice melts to ___, then ___.", "{1:SA:=water} {1:SA:=steam~=vapour}", {"water, vapour": 2}),
        ("How do caves form?", "Acid dissolves the limestone rock = 2\nWater wears holes in it = 1",
         {"Acid dissolves the limestone rock": 2, "Water wears holes in it": 1}),
    ],
)  # fmt: skip
def test_an_answer_earns_its_worth(prompt, rubric, scores):
    assert {text: each.score for text, each in scored(prompt, rubric, 2, scores).items()} == scores


@pytest.mark.parametrize(
    ("prompt", "key"),
    [
        ("How steep is the line?", "gradient = 1"),
        ("What is its slope?", "slope = 1"),
        ("Which eruption is it?", "Type: 1"),
        ("Name the root.", "x = 1"),
        ("What share is quartz?", "quartz 100%"),
        ("What is it made of?", "quartz 31%"),
        ("Is the claim correct?", "Newton: incorrect"),
        ("Which primes are even?", "{2}"),
        ("Write the spreadsheet's formula.", "=price*weight"),
        ("Estimate its mass.", "~50 kg"),
        ("What does the Python print?", '["a", "b"]'),
    ],
)
def test_a_key_that_only_looks_like_a_notation_stays_whole(prompt, key):
    scheme = rubric_scheme(item(key, prompt))
    assert (reading(scheme), scheme.unread) == (key, ())


@pytest.mark.parametrize(
    "rubric",
    [
        "A) granite\nB) basalt\nC) chalk",
        "basalt 50%",
        "{=basalt -> dark =chalk -> pale}",
        "Name it. {=basalt}\nName another. {=chalk}",
        "basal*",
        "/^(pillow )?basalt$/i",
        '{"answer": "basalt"}',
        '<answer fraction="100"><text>basalt</text></answer>',
        "It is {{c1::basalt}}.",
        "match_mw(basalt)",
    ],
)
def test_a_notation_that_is_not_understood_is_reported(rubric):
    assert rubric_scheme(item(rubric, NAME)).unread


@pytest.mark.parametrize(
    "rubric", ["basalt 1", "basalt ≠ granite", "basalt && !granite", "Y: basalt\nN: ice"]
)
def test_a_response_that_is_a_term_of_a_strange_key_is_not_failed_with_confidence(rubric):
    machine = scored(NAME, rubric, 1, ["basalt"])["basalt"]
    assert machine.score or machine.doubt


@pytest.mark.parametrize(
    ("pasted", "title", "prompt", "rubric"),
    [
        ("// a\n::Rocks:: Name it. {\n=basalt\n~ice\n}", "Rocks", "Name it.", "{\n=basalt\n~ice\n}"),
        ("Name it. {\n=basalt\n#### It is dark\n}", "", "Name it.", "{\n=basalt\n####It is dark\n}"),
        ("Lava cools into {=basalt} at sea.", "", "Lava cools into ___ at sea.", "{=basalt}"),
        ("Ice melts to {1:SA:=water}", "", "Ice melts to ___", "{1:SA:=water}"),
    ],
)
def test_a_pasted_gift_question_is_split_into_its_parts(pasted, title, prompt, rubric):
    document = split_rubric(pasted)
    assert (document.title, document.prompt, document.rubric) == (title, prompt, rubric)


def test_one_click_says_which_option_is_right():
    scheme = rubric_scheme(item("A. granite\nB. basalt\nC. chalk", NAME), (("B. basalt", "idea"),))
    assert (reading(scheme), scheme.unread) == ("B +basalt +B) basalt -granite -chalk", ())


def test_options_with_none_marked_credit_no_choice():
    for machine in scored(NAME, "A) granite\nB) basalt\nC) chalk", 1, ["granite", "B"]).values():
        assert machine.doubt


@pytest.mark.parametrize(
    ("prompt", "key", "sure", "for_a_person", "wrong"),
    [
        ("Which country is it?", "the USA", ["United States", "It is the U.S."], ["America"],
         ["South America", "not the United States", "United Kingdom"]),
        ("Which part runs it?", "central processing unit", ["the CPU"], [], ["GPU"]),
        ("Which war was it?", "World War II", [], ["WW2"], ["WWI"]),
        ("Who wrote it?", "Jane Austen", [], ["Austen"], ["Jane Eyre"]),
        ("What does UN stand for?", "United Nations", [], [], ["UN"]),
    ],
)  # fmt: skip
def test_a_name_may_be_given_in_another_form(prompt, key, sure, for_a_person, wrong):
    machine = scored(prompt, key, 1, [*sure, *for_a_person, *wrong])
    assert [text for text, each in machine.items() if each.score] == [*sure, *for_a_person]
    assert [text for text in (*sure, *for_a_person) if machine[text].doubt] == for_a_person
