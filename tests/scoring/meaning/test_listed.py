import pytest
from msgspec.structs import replace

from scoring.items import Item, Scale
from scoring.meaning.listed import ListedAnswers, listed_score, without_ignored
from scoring.patterns.rubric_ideas import rubric_scheme

QUESTION = "Which part of a flower makes pollen?"
ANTHER = "anther\nAccept: pollen sac\nReject: stigma, flower\nIgnore: male part"


def scheme(rubric, top=1):
    return rubric_scheme(Item(id="flower", prompt=QUESTION, rubric=rubric, scale=Scale(0, top)))


def verdicts(rubric, typed, top=1):
    ideas = scheme(rubric, top).ideas
    found = ListedAnswers(ideas, QUESTION).findings(typed)
    return [found[idea.id].verdict if idea.id in found else None for idea in ideas]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("anther", "stated"),
        ("I think it is the Anthers.", "stated"),
        ("a pollen-sac", "stated"),
        ("the male part, the anther", "stated"),
        ("stigma", "contradicted"),
        ("anther and stigma", "contradicted"),
        ("The anther makes it. The stigma makes it too.", "contradicted"),
        ("the flower", "contradicted"),
        ("the male part", "absent"),
        ("the anther, not the stigma", "stated"),
        ("the stigma, not the anther", "contradicted"),
        ("not the stigma", "absent"),
        ("the anther of the flower", None),
        ("not the anther", None),
        ("anther or petal", None),
        ("panther", None),
        ("", None),
    ],
)
def test_the_lists_decide_only_what_is_certain(typed, verdict):
    assert verdicts(ANTHER, typed) == [verdict]


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("Sn", "SN"),
        ("Bb", "bb"),
        ("4", "-4"),
        ("4", ".4"),
        ("y < 2", "y > 2"),
        ("B", "A and B"),
        ("II", "I and II"),
    ],
)
def test_a_sign_or_a_symbols_case_is_never_overlooked(key, typed):
    assert (verdicts(key, key), verdicts(key, typed)) == (["stated"], [None])


@pytest.mark.parametrize(
    ("rubric", "typed", "verdict"),
    [
        ("pollen tube\nReject: pollen", "pollen tube", "stated"),
        ("sac\nReject: egg sac", "egg sac", "contradicted"),
    ],
)
def test_the_longer_listed_answer_is_the_one_given(rubric, typed, verdict):
    assert verdicts(rubric, typed) == [verdict]


def test_a_response_made_of_listed_terms_settles_every_idea():
    assert verdicts("Any two from: bees, wind, bats", "bats and bats", 2) == ["absent", "absent", "stated"]


@pytest.mark.parametrize(
    ("typed", "stated"),
    [
        ("bees, rocks", 1),
        ("1. rocks 2. wind", 1),
        ("bees or rocks", 0),
        ("bees, rocks, cars", 0),
        ("no bees, cars", 0),
    ],
)
def test_a_wrong_member_of_a_list_that_was_asked_for_spoils_no_other(typed, stated):
    found = ListedAnswers(
        scheme("Any two from: bees, wind, bats", 2).ideas, "Name two pollinators."
    ).findings(typed)
    assert sum(finding.verdict == "stated" for finding in found.values()) == stated


def test_an_ignored_word_does_not_complete_an_idea():
    assert verdicts("attracts bees\nIgnore animals", "It attracts animals.") == ["absent"]


def test_a_rejected_word_in_passing_goes_to_a_person():
    (finding,) = (
        ListedAnswers(scheme(ANTHER).ideas, QUESTION).findings("The anther sits near the stigma").values()
    )
    assert finding.needs_person


def test_a_finding_quotes_the_words_as_typed():
    typed = "It is the  Pollen sac."
    (finding,) = ListedAnswers(scheme(ANTHER).ideas, QUESTION).findings(typed).values()
    assert [typed[span.start : span.end] for span in finding.spans] == ["Pollen sac"]


def test_ignored_words_are_blanked_at_the_same_offsets():
    assert without_ignored(scheme(ANTHER).ideas[0], "the male part on top") == "the           on top"


@pytest.mark.parametrize(
    ("typed", "score"),
    [("the anther makes it", 2), ("A stalk does.", 0), ("A stalk does not.", None), ("", None)],
)
def test_a_listed_example_has_its_listed_score(typed, score):
    rubric = "The anther makes it.\nIncorrect example: A stalk does."
    assert listed_score(scheme(rubric, 2).examples, typed) == score


@pytest.mark.parametrize(
    ("typed", "verdicts"),
    [
        ("I think that it is the bees and also the wind", ["stated", "stated", "absent"]),
        ("the small birds, the bees", ["stated"]),
        ("Flowers are often visited by bees", []),
        ("Flowers are often visited in the summer, and wasps do it", ["contradicted"] * 3),
    ],
)
def test_in_prose_only_a_rejected_answer_settles_anything(typed, verdicts):
    ideas = [replace(i, rejected=("wasps",)) for i in scheme("Any two from: bees, wind, bats", 2).ideas]
    found = ListedAnswers(ideas, "Name two pollinators.").findings(typed)
    assert [finding.verdict for finding in found.values()] == verdicts
