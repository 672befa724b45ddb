"""The pattern paper's figures and worked examples, and the faults that it leaves."""

import re

import pytest

from scoring.patterns.deriving import phrase_pattern, token_pattern
from scoring.patterns.graphs import build_graph
from scoring.patterns.printing import pattern_in_words, to_regex
from scoring.patterns.relatedness import Level, relatedness
from scoring.patterns.suggest import suggest
from tests.scoring.patterns.schemes import alternatives, finds, item, read, responses


def drawn(text):
    graph = build_graph(text)
    names = {vertex.id: vertex.text for vertex in graph.vertices}
    return [(v.tag, v.text) for v in graph.vertices], {
        (names[e.source], names[e.target]) for e in graph.edges
    }


def matches(kind, rubric, text, scored=()):
    scheme = suggest(item(rubric), responses(*scored))
    return bool(read(scheme, text).rows(kind(scheme.ideas[0].graph))[0])


def test_figure_2a():
    assert drawn("Generalists are favored over specialists") == (
        [("noun", "generalists"), ("verb", "are favored"), ("noun", "over specialists")],
        {("generalists", "are favored"), ("are favored", "over specialists")},
    )


def test_figure_2b():
    assert drawn("The paper presented important concepts") == (
        [("noun", "paper"), ("verb", "presented"), ("adjective", "important"), ("noun", "concepts")],
        {("paper", "presented"), ("presented", "concepts"), ("important", "concepts")},
    )


@pytest.mark.parametrize(
    ("text", "edge"),
    [("The ice slowly melts", ("slowly", "melts")), ("The ice melts slowly", ("melts", "slowly"))],
)
def test_an_adverb_joins_its_verb_in_the_order_written(text, edge):
    vertices, edges = drawn(text)
    assert ("adverb", "slowly") in vertices
    assert edge in edges


@pytest.mark.parametrize(
    ("word", "other", "pos", "weight"),
    [
        ("drops", "drop", "noun", 6),
        ("car", "automobile", "noun", 5),
        ("container", "cup", "noun", 4),
        ("cup", "container", "noun", 4),
        ("tree", "trunk", "noun", 3),
        ("sodium", "bismuth", "noun", 2),
        ("koala", "eucalyptus", "noun", 1),
        ("koala", "vinegar", "noun", 0),
        ("hot", "cold", "adjective", 0),
        ("book", "reserve", "verb", 5),
    ],
)
def test_the_seven_levels_of_relatedness(word, other, pos, weight):
    assert relatedness(word, other, pos) == weight


def test_relatedness_uses_part_of_speech_and_no_generic_parent():
    assert relatedness("book", "reserve", "noun") < Level.SYNONYM
    assert relatedness("container", "object", "noun") < Level.COMMON_PARENT
    assert relatedness("container", "weaponry", "noun") < Level.COMMON_PARENT  # both are an "instrumentality"


def test_algorithm_1_on_the_papers_example():
    top = [(f"the {a} of {b} to use", 3) for a in ("size", "kind", "type") for b in ("container", "cup")] * 3
    scheme = suggest(item("size or type of container to use"), responses(*top, *[("more trials", 0)] * 9))
    pattern = token_pattern(scheme.ideas[0].graph)
    regex = to_regex(pattern, scheme.classes)

    assert pattern_in_words(pattern) == "size/type + container + use"
    assert "contain(?:" in regex
    cup = alternatives(scheme, "container")["cup"]
    assert (cup.reason, cup.top_uses) == ("narrower", 9)
    assert "kind" in alternatives(scheme, "type")
    assert re.search(regex, "use a cup of what kind")
    assert not re.search(regex, "use a cup")


ALGORITHM_2 = "particles like sodium, potassium ions into membranes"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("particles such as sodium and potassium ions into the membrane", True),
        ("particle sodium potassium ion into membrane", True),
        ("membranes into particles like sodium, potassium ions", False),
        ("particles like bismuth, potassium ions into membranes", False),
        (
            "particles, and I could say much more on these, like sodium potassium ions into membranes",
            False,
        ),
    ],
)
def test_algorithm_2_on_the_papers_example(text, expected):
    assert matches(phrase_pattern, ALGORITHM_2, text) == expected


def test_wordnet_synonyms_join_a_class_though_nobody_used_them():
    assert alternatives(suggest(item("The doctor arrives")), "doctor")["physician"].reason == "synonym"


def test_alternatives_come_from_the_prompt_too():
    assert "automobile" in alternatives(
        suggest(item("The car stops", "Why does the automobile halt?")), "car"
    )


@pytest.mark.parametrize(
    ("rubric", "right", "wrong"),
    [
        (
            "Generalists are favored over specialists",
            "generalists get favored over the specialists",
            "specialists are favored over generalists",
        ),
        ("The ice melted", "the ice melts", "the rice smelted"),
        (
            "mRNA moves out of the nucleus",
            "the mRNA moved out of the nucleus",
            "the mRNA moved into the nucleus",
        ),
        (
            "It travels from the cytoplasm into the ribosome",
            "it travels from cytoplasm to a ribosome",
            "it travels from the cytoplasm into the nucleus",
        ),
        (
            "It travels from the cytoplasm into the ribosome",
            "travels from the cytoplasm into ribosomes",
            "it travels from the ribosome into the cytoplasm",
        ),
        ("The ice melts", "the ice will melt", "the ice does not melt"),
        ("The wires are not connected", "the wires aren't connected", "the wires are connected"),
        ("Bulb B glows", "bulb b glows", "bulb C glows"),
        ("It weighs 3 grams", "it weighs three grams", "it weighs 3.5 grams"),
    ],
)
def test_order_whole_words_direction_negation_and_exact_terms(rubric, right, wrong):
    scheme = suggest(item(rubric))
    assert (finds(scheme, right), finds(scheme, wrong)) == (True, False)
    assert (matches(phrase_pattern, rubric, right), matches(phrase_pattern, rubric, wrong)) == (True, False)


def test_a_kept_preposition_has_as_much_room_as_the_rubric_gave_it():
    rubric = "It runs from the trunk to any of its twigs"
    assert finds(suggest(item(rubric)), rubric)


def test_denying_an_optional_verb_denies_the_idea():
    scheme = suggest(item("Chlorophyll helps photosynthesis"))
    assert finds(scheme, "photosynthesis needs chlorophyll")
    assert not finds(scheme, "chlorophyll does not help photosynthesis")


def test_rival_terms_are_no_alternatives_even_where_top_responses_use_both_alike():
    top = [(f"it goes to the {part} of the cell", 3) for part in ("nucleus", "ribosome")] * 10
    scheme = suggest(item("- It leaves the nucleus.\n- It reaches the ribosome."), responses(*top, ("no", 0)))
    assert "nucleus" not in alternatives(scheme, "ribosome")
    assert "ribosome" not in alternatives(scheme, "nucleus")
