"""Each case is a rubric and its reading: ideas parted by " | ", each with +accepted, -rejected, ~ignored."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.items import Item, Scale
from scoring.patterns.rubric_ideas import rubric_scheme
from scoring.rubrics.parser import MAX_LINES, parse_rubric

NAME, EXPLAIN, TWO = "Name the rock.", "Explain how a cave forms.", "Name two rocks."


def item(rubric, prompt=EXPLAIN, top=1):
    return Item(id="cave", prompt=prompt, rubric=rubric, scale=Scale(0, top))


def reading(scheme):
    return " | ".join(
        idea.text
        + "".join(
            f" {sign}{text}"
            for sign, texts in zip("+-~", (idea.accepted, idea.rejected, idea.ignored), strict=True)
            for text in texts
        )
        for idea in scheme.ideas
        if not idea.criterion
    )


def table(scheme):
    return {band.points: band.score for band in scheme.marking[1:]}


@pytest.mark.parametrize(
    "rubric",
    [
        "basalt\nAccept: lava rock\nDo not accept: granite",
        "basalt (allow lava rock; reject granite)",
        "basalt [ACCEPT lava rock] [NOT granite]",
        "basalt ALLOW lava rock DO NOT ALLOW granite",
        "basalt ;\nA lava rock\nR granite",
        "basalt. Also accept lava rock but not granite.",
        "The answer is basalt, but I'll also take lava rock. No credit for granite.",
        'basalt. "lava rock" is fine too. granite gets no credit.',
        "**Answer:** basalt\n**Also correct:** lava rock\n*Incorrect:* granite",
        "basalt\nAccept:\n- lava rock\nWrong answers:\n- granite",
        "basalt / lava rock, not granite",
        "basalt\nOR\nlava rock\nNote: do not accept granite",
        "Acceptable: basalt, lava rock\nNot acceptable: granite",
        "1 mark for basalt or lava rock. 0 marks for granite.",
        'Give full credit for "basalt" or "lava rock". Give no credit for "granite".',
        "1 = basalt OR lava rock\n0 = granite",
        "Answer | Accept | Reject\nbasalt | lava rock | granite",
    ],
)
def test_the_ways_to_accept_and_reject(rubric):
    assert reading(rubric_scheme(item(rubric, NAME))) == "basalt +lava rock -granite"


@pytest.mark.parametrize(
    "rubric",
    [
        "basalt [1]",
        "Q2. basalt (1 mark)",
        "Mark scheme: basalt owtte",
        "basalt\nTotal: 1 mark",
        "basalt. Spelling need not be exact. Mark generously.",
        "basalt. Accept phonetic spellings.",
        "basalt. It cools fast at the surface.",
        "basalt (see page 12). Many students forget this.",
        "Students must say basalt to get the mark.",
        "Award 1 point if the student names basalt. Otherwise 0.",
        "Only accept basalt.",
        "KEY: basalt\nDifficulty: easy\nPoints: 1",
        "Required: basalt\nOptional: where it forms",
        "basalt. No need to say igneous. Don't be strict.",
        "basalt - 1 point\nAnything else - 0 points",
    ],
)
def test_marks_notes_and_lead_ins_are_no_part_of_an_idea(rubric):
    scheme = rubric_scheme(item(rubric, NAME))
    assert (reading(scheme), table(scheme), scheme.unread) == ("basalt", {1: 1}, ())


@pytest.mark.parametrize(
    "rubric",
    [
        "Any two from: chalk, slate, flint",
        "Any TWO of the following (1 mark each):\nchalk\nslate\nflint",
        "Max 2 from: chalk; slate; flint",
        "chalk, slate, flint (any two)",
        "chalk; slate; flint; [max 2]",
        "chalk / slate / flint",
        "Award one mark for each rock, up to a maximum of two: chalk, slate, flint.",
        "Possible answers include chalk, slate, flint, etc.",
        "Accept any two of chalk, slate or flint.",
        "Any two from: chalk, slate\nAllow flint",
        "2 marks: any two of chalk, slate, flint\n1 mark: one of these\n0 marks: none",
    ],
)
def test_the_ways_to_offer_a_choice(rubric):
    scheme = rubric_scheme(item(rubric, TWO, 2))
    assert (reading(scheme), table(scheme)) == ("chalk | slate | flint", {1: 1, 2: 2})


@pytest.mark.parametrize(
    "rubric",
    [
        "rain is acidic (1) limestone dissolves (1)",
        "rain is acidic [1]; limestone dissolves [1] [Total: 2]",
        "rain is acidic ✓ limestone dissolves ✓",
        "MP1 rain is acidic ;\nMP2 limestone dissolves ;",
        "1 mark: rain is acidic\n1 mark: limestone dissolves",
        "One mark for saying that rain is acidic and one mark for explaining that limestone dissolves.",
        "2 marks for both, 1 mark for one: rain is acidic; limestone dissolves",
        "A full answer includes (1) rain is acidic and (2) limestone dissolves",
        "- Claim (1 pt): rain is acidic\n- Reasoning (1 pt): limestone dissolves",
        "2 pts: rain is acidic AND limestone dissolves\n1 pt: only says that rain is acidic\n0 pts: neither",
        "2 = rain is acidic AND limestone dissolves; 1 = one of them; 0 = neither",
        "Score 2 if the response says that rain is acidic and that limestone dissolves. Score 1 if only one.",
        "Give 1 point for saying that rain is acidic and another for noting that limestone dissolves.",
        "Rain is acidic so limestone dissolves.",
        "2 marks for rain is acidic and limestone dissolves. 1 mark for either.",
        "Answer | Marks\nrain is acidic | 1\nlimestone dissolves | 1",
        "Rain is acidic. Limestone dissolves.\n- Gives the cause (1)\n- Uses correct terminology (1)",
    ],
)
def test_the_ways_to_split_marks(rubric):
    scheme = rubric_scheme(item(rubric, top=2))
    assert (reading(scheme).lower(), table(scheme)) == ("rain is acidic | limestone dissolves", {1: 1, 2: 2})


@pytest.mark.parametrize(
    ("rubric", "expected"),
    [
        ("(carbonic) acid", "acid +carbonic acid"),
        ("calcium carbonate (CaCO3)", "calcium carbonate +calcium carbonate CaCO3 +CaCO3"),
        ("cracks grow wider / become deeper", "cracks grow wider +cracks become deeper"),
        ("The rock dissolves (or erodes)", "The rock dissolves +The rock erodes"),
        ("chalk is softer than flint ORA", "chalk is softer than flint +flint is harder than chalk"),
        ("The rock dissolves. Allow 'erodes' for dissolves.", "The rock dissolves +The rock erodes"),
        ("acid rain. Do not accept rain alone.", "acid rain ~rain"),
        ("acid rain. Weather is not enough. Ignore references to time.", "acid rain ~Weather ~time"),
        ("acidic or sour water", "acidic water +sour water"),
        ("holds loose or broken rock", "holds loose rock +holds broken rock"),
        ("the roof drops loose / broken rock", "the roof drops loose rock +the roof drops broken rock"),
        ("long, thin or deep cracks", "long cracks +thin cracks +deep cracks"),
        ("cuts or breaks the rock", "cuts the rock +breaks the rock"),
        ("produces gas or calcium ions", "produces gas +produces calcium ions"),
        ("less rain or soil", "less rain +less soil"),
        ("very wet or cold", "very wet +very cold"),
        ("basalt or lava rock", "basalt +lava rock"),
        ("goes cloudy / white deposit", "goes cloudy +white deposit"),
        ("cheap or low cost", "cheap +low cost"),
        ("less dense or lighter", "less dense +lighter"),
        ("evaporates or leaves the cave", "evaporates +leaves the cave"),
        ("What size or type of stone to use", "What size or type of stone to use"),
        ("C) slate", "C +slate +C) slate"),
    ],
)
def test_one_phrase_may_stand_for_several_answers(rubric, expected):
    assert reading(rubric_scheme(item(rubric))) == expected


@pytest.mark.parametrize(
    "key",
    [
        "-4", "y >= 9", "32 km/h", "5/8", "6.2 ± 0.3", "(4, -1)", "x = 1 or x = 5", "Mg(NO3)2", "3(y + 1)",
        "iron (III) oxide", "<hr>", "!=", "for (i = 0; i < n; i++)", "density = mass / volume", "2, 3, 5",
        "Ursula K. Le Guin", "Allow the rock to dry", "Reject the null hypothesis", "The atom is neutral",
        "Sam is wrong", "A = lw", "E. coli", "six hundred and nine", "four and a quarter",
        "g/cm3", "TCP/IP", "NOT gate", "A4 paper", "(1, 2) and (3, 6)",
    ],
)  # fmt: skip
def test_a_key_stays_whole(key):
    assert reading(rubric_scheme(item(key, "Answer this."))) == key


@pytest.mark.parametrize(
    ("rubric", "top", "expected", "marking"),
    [
        (
            "- acid (1)\n  reject alkali\n- time (1)\n  allow ages",
            2,
            "acid -alkali | time +ages",
            {1: 1, 2: 2},
        ),
        (
            "- cracks open\n- roof falls\nReject: roof melts",
            2,
            "cracks open | roof falls -roof melts",
            {1: 1, 2: 2},
        ),
        ("- acid\n- time\nDo not accept: bats", 2, "acid ~bats | time ~bats", {1: 1, 2: 2}),
        ("- hold water\n- allow air flow", 2, "hold water | allow air flow", {1: 1, 2: 2}),
        ("Must mention:\n- acid\n- time\n- water", 1, "acid | time | water", {3: 1}),
        ("acid; time. All or nothing.", 2, "acid | time", {2: 2}),
        ("- acid (4 points)\n- time (4 points)", 2, "acid | time", {4: 1, 8: 2}),
        ("acid (1) time (1)\nAllow rain for first mark", 2, "acid +rain | time", {1: 1, 2: 2}),
        ("acid (1) time (1) in either order; allow rain for acid", 2, "acid +rain | time", {1: 1, 2: 2}),
        ("M1 7 × 3\nA1 21", 2, "7 × 3 +21 | 21", {1: 1, 2: 2}),
        (
            "EITHER\nacid (1)\ntime (1)\nOR\nwaves (1)\ntides (1)",
            2,
            "acid +waves | time +tides",
            {1: 1, 2: 2},
        ),
        (
            "Full marks: limestone dissolves\nHalf marks: rock wears",
            2,
            "limestone dissolves | rock wears",
            {1: 1, 2: 2},
        ),
    ],
)
def test_instructions_go_to_their_idea_and_points_add_up(rubric, top, expected, marking):
    scheme = rubric_scheme(item(rubric, top=top))
    assert (reading(scheme), table(scheme)) == (expected, marking)


@pytest.mark.parametrize(
    ("rubric", "top", "points"),
    [
        ("M1 acid rain\nM2 long time\nM3 a crack", 3, [1, 1, 1]),
        ("M1: acid; M2: time", 2, [1, 1]),
        ("acid (M1)\ntime (M2)", 2, [1, 1]),
        ("M1: acid\nM2: time\nM3: rain\nM4: clay\nM5: salt", 5, [1, 1, 1, 1, 1]),
        ("M1: acid\nM2: time", 3, [1, 2]),
        ("M2 7 × 3\nA1 21", 3, [2, 1]),
    ],
)
def test_m2_is_two_marks_unless_it_numbers_the_second(rubric, top, points):
    assert [idea.points for idea in rubric_scheme(item(rubric, top=top)).ideas] == points


def test_an_ordered_list_is_one_key():
    assert (
        reading(rubric_scheme(item("clay, silt, sand", "Put these in order of size."))) == "clay, silt, sand"
    )


def test_each_list_has_its_own_cap():
    for rubric in (
        "Cause: acid, waves (max 1)\nEffect: holes, pillars (max 1)",
        "1. Names a cause (1 point)\n   - acid\n   - waves\n"
        "2. Names an effect (1 point)\n   - holes\n   - pillars",
    ):
        assert [group.cap for group in rubric_scheme(item(rubric, top=2)).groups] == [1, 1]


def test_a_dependent_mark_requires_the_one_before():
    first, second = rubric_scheme(item("- acid\n- time (dependent on first mark)", top=2)).ideas
    assert second.requires == (first.id,)


def test_a_bullet_keeps_its_text_as_its_label():
    (idea,) = rubric_scheme(item("- States that cracks widen / cracks deepen (1)")).ideas
    assert (idea.label, idea.text) == ("States that cracks widen / cracks deepen", "Cracks widen")


def test_notes_reach_the_ideas_that_they_bear_on():
    depth, width = rubric_scheme(item("- 12 m (± 0.5)\n- 3 m\nUnits required", top=2)).ideas
    assert (depth.notes, width.notes) == (("± 0.5", "Units required"), ("Units required",))


EXAMPLES = """Correct answers will recognize that acid dissolves the rock.

Examples of correct answers:
Rainwater eats the limestone away.
Synonyms of dissolving, e.g., corrosion, weathering

Examples of incorrect answers:
Some students may blame animals, e.g., "Bats dig it."
Answers that restate the question"""


def test_listed_examples_have_their_scores_and_bear_on_the_idea():
    scheme = rubric_scheme(item(EXAMPLES))
    assert reading(scheme) == (
        "Acid dissolves the rock +Rainwater eats the limestone away +corrosion +weathering -Bats dig it"
    )
    assert {example.text: example.score for example in scheme.examples} == {
        "Acid dissolves the rock": 1,
        "Rainwater eats the limestone away.": 1,
        "corrosion": 1,
        "weathering": 1,
        "Bats dig it.": 0,
    }


@pytest.mark.parametrize(
    "rubric",
    [
        "- Supports the claim with a detail from the text\n- Writes in complete sentences",
        "1 point: The response is clear, accurate and relevant.\n0 points: It is not.",
    ],
)
def test_a_line_on_quality_is_a_criterion_that_earns_nothing_by_itself(rubric):
    ideas = rubric_scheme(item(rubric)).ideas
    assert ideas
    assert all(idea.criterion and not idea.points and not idea.words for idea in ideas)


@pytest.mark.parametrize(
    "line",
    ["Deduct 1 mark if untidy", "Max 1 if no diagram", "Accept rain only if acid is named", "See diagram"],
)
def test_a_condition_that_only_a_person_can_apply_is_unread(line):
    scheme = rubric_scheme(item(f"acid\n{line}"))
    assert (reading(scheme), scheme.unread) == ("acid", (line,))


@pytest.mark.parametrize(
    ("part", "expected"),
    [("accepted", "acid +rain"), ("rejected", "acid -rain"), ("ignored", "acid ~rain"), ("note", "acid")],
)
def test_a_person_may_say_what_a_line_is(part, expected):
    assert reading(rubric_scheme(item("- acid\n- rain"), (("- rain", part),))) == expected


def test_lines_beyond_the_limit_are_unread():
    assert parse_rubric(item("acid\n" * MAX_LINES + "time")).unread == ("time",)


PIECES = (
    "\n", "\n- ", "\n  - ", "\n2 points\n", "\n0 = ", "\nOR\n", " | ", ":", "; ", ", ", ". ", "(", ")",
    '"', "/", " / ", " (1)", "[2]", "M1 ", "A1 ", "Accept ", "NOT ", "Ignore ", " for ", "Any two from",
    " or ", " and ", "max 0", "1 mark each", "e.g. ", " ORA", "Examples of correct answers:\n",
    "Full credit: ", "Note: ", "Student states that ", "acid", "rock dissolves", " is ", "7", " ", "\t",
    "{=", "{#", "{1:SA:", "}", "~", "%50%", " = 1", " 100%", " -1", " 1/2", " ✓", " ✗", "\nA) ", "\n*B) ",
)  # fmt: skip


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=14).map("".join),
    st.sampled_from([NAME, TWO]),
    st.integers(1, 3),
)
def test_any_text_is_read_into_a_table_that_rises_and_a_part_for_each_line(rubric, prompt, top):
    scheme = rubric_scheme(item(rubric, prompt, top))
    assert all(idea.text.strip() for idea in scheme.ideas)
    assert [band.score for band in scheme.marking] == sorted(band.score for band in scheme.marking)
    assert all(line.pieces for line in parse_rubric(item(rubric, prompt, top)).lines)
