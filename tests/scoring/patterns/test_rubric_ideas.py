import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.items import Scale
from scoring.patterns.rubric_ideas import rubric_scheme
from scoring.patterns.suggest import suggest
from tests.scoring.patterns.schemes import finds, item, read, responses

LISTED = """Rubric for Tides
Key elements:
- The moon pulls the ocean.
- You need to know that the earth rotates.
- Two bulges form.
- The sun adds a weaker pull.
- Other acceptable responses.

Score 3
The response is an excellent answer. It gives four key elements.
Score 2
Three key elements
Score 1
One or two key elements
Score 0
Other"""

GROUPED = """Findings:
- Seeds in the light grew taller.
- Seeds in the dark turned yellow.
Improvements to the method:
- Use more seeds.
- Water every pot equally.
- Measure daily.

3 points
The response gives a finding and suggests two improvements.
0 points
The response is incorrect."""

TABLE = """2 points
The response picks a coat and says why, using the data.
Examples:
Coat | Says why | Uses the data
Wool | The hiker stays warm. | The wool jar lost 2 degrees.
Nylon | The hiker stays dry. | The nylon soaked up no rain.
0 points
The response shows no understanding."""

QUALITY = """2 points
Proficient: The response meets every requirement of the task with relevant, accurate evidence.
1 point
The answer is partly correct, but vague.
0 points
No credit is given for a blank or irrelevant response."""


@pytest.mark.parametrize(
    ("rubric", "ideas"),
    [
        (
            LISTED,
            [
                "The moon pulls the ocean.",
                "The earth rotates.",
                "Two bulges form.",
                "The sun adds a weaker pull.",
            ],
        ),
        (QUALITY, []),
        ("", []),
        ("Answers will vary.", []),
        ("Gravity", ["Gravity"]),
        ("42", ["42"]),
        ("No", ["No"]),
        ("Heat and pressure.", ["Heat", "pressure"]),
        (
            "Metals conduct heat, whereas wood insulates. Air is a gas.",
            ["Metals conduct heat", "wood insulates", "Air is a gas"],
        ),
        ("There are three: solid water, liquid water, and steam", ["solid water", "liquid water", "steam"]),
        ("1. Ice melts\n2) Water boils\n• Steam rises", ["Ice melts", "Water boils", "Steam rises"]),
        ("## Key ideas\n* **Ice** melts\n* Water boils", ["Ice melts", "Water boils"]),
        (
            "3 points: The student explains that warm air rises.\n0 points: Incorrect or blank.",
            ["Warm air rises"],
        ),
        ("Score | Description\n3 | States that warm air rises\n0 | Off topic", ["Warm air rises"]),
        ("Model answer: Warm air rises.\nThe response must be clear and relevant.", ["Warm air rises"]),
        ("Award 1 point for each, up to 2.\na) friction\nb) gravity", ["friction", "gravity"]),
        ("3 = Names both forces (friction and gravity)\n0 = Neither", ["friction", "gravity"]),
        ("Full credit (3 points): Student says that air rises.\nNo credit (0): Air sinks.", ["Air rises"]),
        ("She must eat. Spelling does not matter.", ["She must eat"]),
        (
            "Old ships sink fast because salt water rusts iron",
            ["Old ships sink fast", "salt water rusts iron"],
        ),
        ("1 mark for friction\n1 mark for gravity", ["friction", "gravity"]),
    ],
)
def test_ideas_are_what_a_response_should_say(rubric, ideas):
    assert [idea.text for idea in rubric_scheme(item(rubric)).ideas if not idea.criterion] == ideas


@pytest.mark.parametrize(
    ("rubric", "scale", "table"),
    [
        (LISTED, Scale(0, 3), {0: 0, 1: 1, 3: 2, 4: 3}),
        ("- ice\n- steam\n- rain\n- snow", Scale(0, 2), {0: 0, 1: 1, 2: 2}),
        ("Ice melts. Water boils.", Scale(0, 5, 0.5), {0: 0, 1: 2.5, 2: 5}),
        ("Ice melts. Water boils.", Scale(0, 1), {0: 0, 2: 1}),
        ("Any one of these:\n- ice\n- steam", Scale(0, 1), {0: 0, 1: 1}),
        ("- Ice melts (2 points)\n- Water boils [1 mark]", Scale(0, 3), {0: 0, 1: 1, 2: 2, 3: 3}),
        (
            "Idea | Points\nIce melts | 1.5\nWater boils | 0.5",
            Scale(0, 2, 0.5),
            {0: 0, 0.5: 0.5, 1: 1, 1.5: 1.5, 2: 2},
        ),
    ],
)
def test_the_marking_table_is_read_from_the_rubric(rubric, scale, table):
    assert {band.points: band.score for band in rubric_scheme(item(rubric, scale=scale)).marking} == table


def test_lists_become_groups_capped_as_the_top_score_asks():
    scheme = suggest(item(GROUPED))
    assert [(group.name, group.cap) for group in scheme.groups] == [
        ("Findings", 1),
        ("Improvements to the method", 2),
    ]
    both_findings = "Seeds in the light grew taller. Seeds in the dark turned yellow."
    assert read(scheme, both_findings, f"{both_findings} Measure daily.").rubric_scores.tolist() == [1, 2]


def test_in_a_table_of_answers_each_part_needs_its_rows_choice():
    scheme = suggest(item(TABLE, scale=Scale(0, 2)))
    texts = (
        "Wool. The hiker stays warm.",
        "The hiker stays warm.",
        "Wool",
        "The hiker stays warm: the wool jar lost 2 degrees.",
    )
    assert read(scheme, *texts).rubric_scores.tolist() == [1, 0, 0, 2]


@pytest.mark.parametrize(
    "warning", ["Common misconceptions:\n- Cold leaks inward.", "Misconception: cold leaks inward."]
)
def test_a_stated_misconception_takes_its_point_away(warning):
    scheme = suggest(item(f"- Heat escapes.\n- Wool insulates.\n{warning}", scale=Scale(0, 2)))
    assert [idea.misconception for idea in scheme.ideas] == [False, False, True]
    assert read(scheme, "Heat escapes but wool insulates. Cold leaks inward.").rubric_scores.tolist() == [1]


def test_a_mark_schemes_slash_gives_either_wording():
    scheme = suggest(item("- particles gain energy / molecules vibrate faster\n- prices go up"))
    assert read(
        scheme, "the particles gain energy", "molecules vibrate faster", "prices go down"
    ).points.tolist() == [1, 1, 0]


def test_an_ideas_id_survives_a_change_elsewhere_in_the_rubric():
    before, after = (
        rubric_scheme(item(rubric)).ideas for rubric in ("- Ice melts.", "- Rain falls\n- The ice melts")
    )
    assert before[0].id == after[1].id


def test_with_no_content_in_the_rubric_ideas_come_from_the_best_responses():
    best = [
        ("The fox is cunning becuase the fox tricks the crow.", 2),
        ("The fox tricks a crow, so the fox is cunning", 2),
    ]
    good = [("The fox is cunning.", 1), ("I think the fox is very cunning", 1)] * 6
    poor = [("The fox is orange.", 0), ("The fox has a tail.", 0)] * 10
    scheme = suggest(item(QUALITY, "Describe the fox.", Scale(0, 2)), responses(*best, *good, *poor))
    assert {idea.source for idea in scheme.ideas if not idea.criterion} == {"responses"}
    assert scheme.ideas[0].text == "The fox is cunning"
    assert not any("orange" in idea.text for idea in scheme.ideas)
    assert read(
        scheme, "The fox is cunning: the fox tricked the crow", "a cunning fox", "orange"
    ).rubric_scores.tolist() == [2, 1, 0]


def test_the_required_words_are_those_that_students_use_and_that_earn_marks():
    rubric = "Thermal convection carries warm air upward through the chimney"
    scored = [("warm air goes up the chimney", 3)] * 30 + [("it is smoky", 0), ("cold air", 0)] * 20
    assert not finds(suggest(item(rubric)), "warm air goes up the chimney")
    assert finds(suggest(item(rubric), responses(*scored)), "warm air goes up the chimney")


PIECES = (
    "\n", "\n- ", "\n1. ", "\n2 points\n", "\nScore 3: ", " | ", ":\n", "(1 point)", "(0 marks)",
    "Do not accept ", "The response states that ", "ice", " melts", " not ", " or ", " and ",
    ", ", ". ", "B", "3", "Any two of", " out of ", " than ", "/", "(", ")", " the ",
)  # fmt: skip


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=40), st.booleans())
def test_any_rubric_gives_a_scheme_that_marks_within_the_scale(rubric, answered):
    scored = responses(("ice melts", 3), ("the ice is not B", 1), ("", 0), (rubric, None)) if answered else ()
    scheme = suggest(item(rubric), scored)
    assert len({idea.id for idea in scheme.ideas}) == len(scheme.ideas)
    marks = read(scheme, "", rubric, "ice melts").rubric_scores.tolist()
    assert marks[0] == 0
    assert set(marks) <= {0, 1, 2, 3}


def test_words_that_only_long_responses_have_do_not_stand_for_an_idea():
    rubric = "Convection currents lift smoke in the room"
    filler = "we all saw smoke in the room when we came back from lunch and sat down at our desks"
    scored = [(f"convection currents . {filler}", 3)] * 8 + [(filler, 2)] * 30
    scored += [("convection currents", 2)] * 8 + [("it is hot", 0)] * 30
    scheme = suggest(item(rubric), responses(*scored))
    assert finds(scheme, "convection currents")
    assert not finds(scheme, filler)
