"""Conventions that bear on a whole response, from the rubric's text to the score."""

import pytest

import scoring
from scoring.formats.scales import gives_half_marks
from scoring.items import Item, Scale

TREES, TWO_TREES = "Name a tree.", "Name two trees."
CHOICE = "Any two from: oak, elm, birch, pine"
PARTS, BOTH = "Name the parts of a plant.", "root (1)\nstem (1)\n"
WEIGH = "Give one benefit and one drawback of pine."
SIDES = "Benefits: cheap, light, pale\nDrawbacks: weak, knotty\n"
BLANKS = "A calf grows into a ___, and a lamb into a ___."


def scored(prompt, rubric, top, typed):
    item = Item(id="q", prompt=prompt, rubric=rubric, scale=Scale(0, top))
    return scoring.train([item]).items["q"].model.score("q", [typed])[0]


@pytest.mark.parametrize(
    ("prompt", "rubric", "top", "scores"),
    [
        (TWO_TREES, CHOICE, 2, {"oak, elm, pine": 2, "oak, elm, rock": 1, "oak, rock, elm, sand": 0}),
        (TWO_TREES, f"{CHOICE}\nIgnore wood", 2, {"oak, wood, elm": 2, "Trees, oak and elm": 2}),
        (TREES, "Accept any named tree", 1, {"a willow": 1, "tree": 0, "tulip": 0, "willow or rock": 0}),
        (TREES, "oak\nAccept any conifer", 1, {"oak": 1, "larch": 1, "not a larch": 0}),
        (TWO_TREES, "Any two trees, e.g. oak, elm", 2, {"oak, maple": 2, "maples and maple": 1, "oak": 1}),
        ("Name a mammal.", "any mammal", 1, {"horse": 1, "horse fly": 0}),
        (PARTS, f"{BOTH}Max 1 if gills are mentioned", 2, {"root, stem": 2, "root, stem and gills": 1}),
        (PARTS, f"{BOTH}If they say gills or fins, award 0.", 2, {"root, stem, fin": 0}),
        (PARTS, f"{BOTH}Max 0 if no mention of roots", 2, {"stem": 0, "root": 1}),
        (PARTS, f"{BOTH}Deduct 1 mark if gills are named", 2, {"root, stem": 2, "root, stem, gills": 1}),
        (PARTS, "root, stem, leaf\nAll three = 2 marks, two = 1 mark", 2, {"root, leaf": 1, "root": 0}),
        ("Give the plural of mouse.", "mice", 1, {"Mice.": 1, "mouse": 0, "mouses": 0}),
        (TREES, "sycamore\nSpelling counts", 1, {"a sycamore": 1, "sycamoor": 0}),
        (TREES, "sycamore\nCorrect spelling is not required", 1, {"sycamoor": 1}),
        (BLANKS, "Blank 1: cow\nBlank 2: sheep", 2, {"cow, sheep": 2, "sheep, cow": 0}),
        ("Plants have ___ and ___.", BOTH, 2, {"stem, root": 2}),
        ("Name the predator and its prey.", "Predator: owl\nPrey: vole", 2, {"owl, vole": 2}),
        (TREES, "Question 7 (1 mark)\noak\nUnit 3, lesson 2\nREF: p. 9", 1, {"oak": 1}),
        ("In which quarter were sales best?", "Q3\nAccept: autumn", 1, {"Q3": 1, "Q2": 0}),
        (TREES, 'The answer is "oak." Do not accept "elm."', 1, {"oak": 1, "elm": 0}),
        (TREES, "oak\n1 mark: correct\n0 marks: anything else", 1, {"oak": 1}),
        (TREES, "✔ oak, elm\n✘ fern", 1, {"elm": 1, "fern": 0}),
        (TREES, "oak|elm -> 1 point", 1, {"elm": 1}),
        (TWO_TREES, "2 of oak, elm, birch", 2, {"oak, birch": 2}),
        (PARTS, "root + stem", 2, {"stem": 1}),
        (PARTS, "root, stem, leaf (all 3 for 2 marks, 2 for 1 mark)", 2, {"root, leaf": 1, "root": 0}),
        (PARTS, f"{BOTH}The second mark is only given with the first", 2, {"stem": 0, "root": 1}),
        (
            WEIGH,
            f"{SIDES}1 mark for a benefit, 1 mark for a drawback",
            2,
            {"cheap, light": 1, "light, weak": 2},
        ),
        ("Find the force.", "8 (1) N (1)", 2, {"8 newtons": 2, "8 kg": 1, "5 N": 1}),
        ("Find the force.", "8 N\n1 mark for the value, 1 mark for the unit", 2, {"8N": 2, "8": 1, "5 J": 0}),
        (PARTS, f"{BOTH}leaf (1)", 3, {"root, gill, leaf": 2, "root, stem, leaf, gill": 2}),
        (PARTS, "- root (2 points)\n- stem (3 points)", 5, {"root": 2, "stem": 3}),
        ("Say what frost does to a tree, and why.", "Buds die because cells burst.", 1, {"buds die": 0}),
        ("List the factors of 4.", "1, 2, 4 = 1 mark", 1, {"1, 2, 4": 1, "4": 0}),
        ("How many legs has an ant?", "6", 1, {"6 legs": 1, "6 pairs": 0}),
        ("Which agency flew Apollo?", "NASA", 1, {"nasa": 1, "N.A.S.A.": 1}),
        ("Give the gradient.", "a/b", 1, {r"\(\frac{a}{b}\)": 1, r"\(\frac{b}{a}\)": 0}),
    ],
)
def test_a_response_gets_the_score_that_the_rubric_means(prompt, rubric, top, scores):
    assert {typed: scored(prompt, rubric, top, typed).score for typed in scores} == scores


@pytest.mark.parametrize(("prompt", "rubric", "top"), [(TWO_TREES, CHOICE, 2), (TREES, "any tree", 1)])
def test_a_term_that_may_be_right_though_nothing_lists_it_goes_to_a_person(prompt, rubric, top):
    assert scored(prompt, rubric, top, "oak, elm, monkey puzzler").doubt


@pytest.mark.parametrize(
    ("rubric", "halves"),
    [("½ mark for each", True), ("oak (0.5 pts)", True), ("No half marks.", False), ("half a litre", False)],
)
def test_a_rubric_may_imply_half_marks(rubric, halves):
    assert gives_half_marks(rubric) == halves
