"""An edit does what it says, whatever else is edited and however the rubric is corrected."""

import re

import pytest
from msgspec.structs import replace

from scoring.patterns import edits as e
from scoring.patterns.classes import split_list
from scoring.patterns.deriving import edge_gap, finding_pattern
from scoring.patterns.phrases import phrases_pattern
from scoring.patterns.printing import to_regex
from scoring.patterns.relatedness import are_rival_changes
from scoring.patterns.scheme import Rule
from tests.scoring.patterns.schemes import finds, read
from tests.scoring.patterns.test_edits import RUBRIC, Bench


def rule(words, unless=""):
    pattern = phrases_pattern(split_list(words), filter(None, split_list(unless)))
    return e.SetRule(rule=Rule(id="r", name="r", action="review", pattern=pattern))


def holds(scheme, text):
    readings = read(scheme, "nothing", text)
    held = bool(readings.rules(1))
    assert not held or readings.spans(1, scheme.rules[0].pattern)
    return held


@pytest.mark.parametrize(
    ("words", "unless", "text", "held"),
    [
        ("does not melt", "", "It doesn't melt.", True),
        ("doesn't melt", "", "It does not really melt.", True),
        ("no bubbles rise", "", "No bubble rises.", True),
        ("does not melt", "", "It does melt.", False),
        ("melt", "", "It does not melt.", False),
        ("ice", "never melts", "Ice never melted.", False),
        ("ice", "never melts", "Ice melts.", True),
        ("fog, mist", "", "A mist forms.", True),
        ("doctor", "", "The physician measures it.", False),
    ],
)
def test_a_rules_words_match_as_typed_and_as_printed(words, unless, text, held):
    scheme = Bench().edit(rule(words, unless))
    regex = to_regex(scheme.rules[0].pattern, scheme.classes)
    assert holds(scheme, text) == bool(re.search(regex, read(scheme, text).corpus.texts[0].text)) == held


@pytest.mark.parametrize("rule_first", [True, False])
@pytest.mark.parametrize(
    ("words", "text", "held"),
    [
        ("soaks up", "It soaked up vinegar.", True),
        ("soaks up", "It absorbs vinegar.", False),
        ("sponge soaks up vinegar", "The spunge soaks up vinegar.", True),
        ("sponge absorbs vinegar", "The sponge soaks up vinegar.", True),
        ("vinager", "The sponge soaks up vinager.", True),
        ("vinager", "The sponge soaks up vinegar.", False),
    ],
)
def test_a_rule_and_an_accepted_alternative_leave_each_other_alone(rule_first, words, text, held):
    accept = e.DecideAlternative(word="absorb", alternative="soak up", decision="accept")
    scheme = Bench().edit(*[rule(words), accept][:: 1 if rule_first else -1])
    assert holds(scheme, text) == held
    assert scheme.classes == Bench().edit(accept).classes


def test_a_rules_automatic_name_follows_the_rule_and_its_idea():
    bench = Bench()
    stale = "If a response has “Bubbles rise”, score at most 2"
    capped = Rule(id="r", name=stale, action="cap", score=1, idea=bench.ids[2])
    scheme = bench.edit(e.SetRule(rule=capped), e.ChangeIdea(idea=bench.ids[2], name="Fizz"))
    assert scheme.rules[0].name == "If a response has “Fizz”, score at most 1"


@pytest.mark.parametrize(
    ("typed", "members"),
    [
        ("wet, damp, or moist", ["wet", "damp", "moist"]),
        ("soak up;take in,", ["soak up", "take in"]),
        ("1,000, 2,3", ["1,000", "2", "3"]),
        ("more or less", ["more or less"]),
        ("km/h", ["km/h"]),
    ],
)
def test_a_typed_list_is_split(typed, members):
    assert split_list(typed) == members


@pytest.mark.parametrize(
    ("word", "other", "rivals"),
    [
        ("condense", "evaporate", True),
        ("evaporation", "condensation", True),
        ("melt", "freeze", True),
        ("evaporate", "vaporize", False),
        ("melt", "thaw", False),
        ("heat", "warm", False),
    ],
)
def test_different_changes_of_state_are_rivals(word, other, rivals):
    assert are_rival_changes(word, other) == rivals


def test_an_arrows_gap_is_its_patterns_gap():
    bench = Bench("Wind speed lifts kite tails")
    idea = bench.ids[0]
    graph = bench.scheme.ideas[0].graph
    edge = graph.edges[0]
    ends = [vertex.words for vertex in graph.vertices if vertex.id in (edge.source, edge.target)]
    kept = ends[0][0].id, ends[1][-1].id
    assert sum(map(len, ends)) > 2
    bench.edit(*(e.RequireWord(idea=idea, word=word, required=True) for word in kept))
    bench.edit(*(e.RequireWord(idea=idea, word=w.id, required=w.id in kept) for w in graph.words))
    for edit in (
        e.SetOrder(idea=idea, ordered=True),
        e.SetEdge(idea=idea, source=edge.source, target=edge.target, gap=0, exact=True),
    ):
        graph = bench.edit(edit).ideas[0].graph
        assert finding_pattern(graph).chains[0][1].gap == edge_gap(graph, graph.edges[0])
    assert edge_gap(graph, graph.edges[0]) == 0


def corrected(bench, rubric):
    """The scheme under another rubric, and the edits that no longer apply."""
    bench.suggester = Bench(rubric).suggester
    return bench.scheme, list(bench.suggester.replay(e.edits_from_data(bench.log)).lapsed)


@pytest.mark.parametrize("stored_by", ["0.2.0", "today"])
def test_an_edited_idea_follows_its_corrected_line_and_keeps_its_edits(stored_by):
    bench = Bench("- Wind pushes sails toward rocks.\n- Bubbles rise.")
    idea = bench.ids[0]
    bench.edit(e.ChangeIdea(idea=idea, points=2), e.RequireWord(idea=idea, word=4, required=True))
    bench.edit(
        e.RequireWord(idea=idea, word=0, required=True), e.RequireWord(idea=idea, word=1, required=False)
    )
    if stored_by == "0.2.0":
        bench.log = [{name: value for name, value in edit.items() if name != "seen"} for edit in bench.log]
    scheme, lapsed = corrected(bench, "- A strong wind pushes sails toward beaches.\n- Bubbles rise.")
    required = {word.text: word.required for word in scheme.ideas[0].words}
    assert (scheme.ideas[0].id, scheme.ideas[0].points, len(scheme.ideas), lapsed) == (idea, 2, 2, [])
    assert [required[word] for word in ("wind", "pushes", "beaches")] == [True, False, True]
    assert not finds(scheme, "A strong wind pushes sails toward rocks.")
    again = bench.edit(e.RequireWord(idea=idea, word=2, required=False)).ideas[0]
    assert [word.required for word in again.words if word.text == "wind"] == [False]


def test_a_rewording_gives_way_to_a_later_correction_only():
    bench = Bench()
    bench.edit(e.ChangeIdea(idea=bench.ids[0], text="It takes in vinegar", name="Soaking"))
    assert corrected(bench, RUBRIC + "\n- Foam forms.")[0].ideas[0].text == "It takes in vinegar"
    scheme, lapsed = corrected(bench, RUBRIC.replace("vinegar", "oil"))
    assert (scheme.ideas[0].text, scheme.ideas[0].name, lapsed) == ("The sponge absorbs oil.", "Soaking", [0])
    assert (
        bench.edit(e.ChangeIdea(idea=bench.ids[0], text="It takes in oil")).ideas[0].text == "It takes in oil"
    )


def test_an_edited_idea_takes_the_rubrics_new_points():
    bench = Bench()
    bench.edit(e.ChangeIdea(idea=bench.ids[2], name="Fizz"))
    assert corrected(bench, RUBRIC + " (2 points)")[0].ideas[2].points == 2


def test_an_edited_idea_leaves_with_its_line_and_comes_back_with_it():
    bench = Bench()
    before = bench.edit(e.ChangeIdea(idea=bench.ids[2], name="Fizz"))
    scheme, lapsed = corrected(bench, RUBRIC.replace("Bubbles rise", "Foam forms"))
    assert (scheme.ideas[2].label, len(scheme.ideas), lapsed) == ("Foam forms.", 3, [0])
    assert corrected(bench, RUBRIC) == (before, [])


def test_an_edited_idea_stays_if_its_line_does_though_it_is_read_differently():
    bench = Bench()
    bench.edit(e.ChangeIdea(idea=bench.ids[2], name="Fizz"))
    bench.suggester.suggested = replace(bench.suggester.suggested, ideas=())
    assert [idea.label for idea in bench.scheme.ideas] == ["Fizz"]


def test_a_corrected_short_answer_stops_earning_though_the_rubric_still_has_its_word():
    bench = Bench("- Basalt\n- Lava cools quickly.")
    bench.edit(e.ChangeIdea(idea=bench.ids[0], feedback="Name the rock."))
    scheme, lapsed = corrected(bench, "- Obsidian\n- Lava cools more quickly than for basalt.")
    assert ("Basalt" in [idea.text for idea in scheme.ideas], lapsed) == (False, [0])


def test_an_edited_idea_follows_a_correction_of_its_second_wording():
    bench = Bench("- Magma hardens slowly / lava loses heat")
    bench.edit(e.ChangeIdea(idea=bench.ids[0], points=2))
    scheme, lapsed = corrected(bench, "- Magma hardens slowly / crystals grow large")
    assert (finds(scheme, "lava loses heat"), finds(scheme, "crystals grow large")) == (False, True)
    assert (scheme.ideas[0].points, lapsed) == (2, [])
