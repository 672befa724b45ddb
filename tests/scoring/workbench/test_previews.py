import numpy as np
import pytest

from scoring.items import Item, Response, Scale
from scoring.patterns import edits as e
from scoring.patterns.preparing import prepare_edit
from scoring.patterns.scheme import Mark, Pattern, Rule
from scoring.workbench.levels import Levels
from scoring.workbench.previews import preview_edits, touched_responses
from scoring.workbench.responses import find_matches, partial_match, rank_responses
from scoring.workbench.version import Excerpt, Span
from scoring.workbench.workbench import Workbench

ITEM = Item(
    id="spill", scale=Scale(0, 2), prompt="Why does the spill shrink?", rubric="- The floor is level."
)
TEXTS = (
    [("The sponge absorbs the juice. The heat dries the rest.", 2)] * 6
    + [("The sponge soaks up the juice. The heat dries the rest.", 2)] * 5
    + [("The sponge absorbs the juice.", 1)] * 6
    + [("A sponge soaks up juice.", 1)] * 3
    + [("The sponge is yellow.", 0)] * 5
    + [("It is magic.", 0)] * 5
    + [("My sponge soaks up a lot.", None)]
)
IDEAS = (e.AddIdea(idea="a", text="sponge absorbs"), e.AddIdea(idea="b", text="heat dries"))
SOAKS = e.DecideAlternative(word="absorb", alternative="soaks up", decision="accept")


def bench_for(texts, item=ITEM):
    responses = [Response(id=str(at), item=item.id, text=text, score=s) for at, (text, s) in enumerate(texts)]
    return Workbench(item, responses)


@pytest.fixture(scope="module")
def workbench():
    return bench_for(TEXTS)


@pytest.fixture(scope="module")
def start(workbench):
    """Two ideas of our own in place of whatever is suggested, and no alternatives for them."""
    drawn = [e.DeleteIdea(idea=idea.id) for idea in workbench.suggested.scheme.ideas]
    edits = (*drawn, *IDEAS, e.SetMarking(marking=tuple(e.Band(n, n) for n in range(3))))
    suggested = workbench.version(edits).classes["absorb"].alternatives
    return (
        *edits,
        *(e.DecideAlternative(word="absorb", alternative=a.text, decision="reject") for a in suggested),
    )


def previewed(workbench, edits, edit):
    ready = prepare_edit(edit, workbench.scheme(edits), ITEM.scale)
    return preview_edits(workbench.version(edits), workbench.version((*edits, ready)))


def marked(example):
    return [example.text[span.start : span.end] for span in example.spans]


def test_a_preview_gives_the_responses_that_start_matching_by_score_with_their_words(workbench, start):
    found = previewed(workbench, start, SOAKS)
    change = found.changes[0]
    assert (change.label, change.started, change.stopped) == ("sponge absorbs", 9, 0)
    assert [(level.label, level.count) for level in change.starting] == [
        ("Scored 2", 5),
        ("Scored 1", 3),
        ("Unscored", 1),
    ]
    assert marked(change.starting[0].examples[0]) == ["sponge", "soaks up"]
    assert [level.percent for level in change.before.levels] == [55, 67, 0, 0]
    assert [level.percent for level in change.after.levels] == [100, 100, 0, 100]
    assert (found.rescored, found.nearer, found.further) == (9, 8, 0)
    assert found.gain > 0.05


def test_a_harmful_edit_lowers_the_estimate(workbench, start):
    found = previewed(workbench, (*start, SOAKS), e.DeleteIdea(idea="b"))
    assert (found.changes[0].stopped, found.further) == (11, 11)
    assert marked(found.changes[0].stopping[0].examples[0]) == ["heat", "dries"]
    assert found.gain < -0.05


@pytest.mark.parametrize(
    ("edit", "kind", "started", "rescored"),
    [
        (e.SetPattern(pattern=Pattern(id="p", kind="typed", regex="magic")), "regex", 5, 0),
        (e.SetRule(rule=Rule(id="r", name="r", action="cap", score=1, idea="b")), "rule", 11, 6),
        (e.SetRule(rule=Rule(id="r", name="r", action="review", idea="b", when_missing=True)), "rule", 20, 0),
    ],
)
def test_regexes_and_rules_are_previewed(workbench, start, edit, kind, started, rescored):
    found = previewed(workbench, start, edit)
    assert [(change.kind, change.started) for change in found.changes] == [(kind, started)]
    assert found.rescored == rescored


def test_an_idea_that_goes_with_high_scores_earns_nothing_as_a_misconception(workbench, start):
    assert previewed(workbench, (*start, SOAKS), e.ChangeIdea(idea="b", misconception=True)).gain < -0.05


def test_the_estimate_finds_nothing_in_shuffled_scores():
    draw = np.random.default_rng(0)
    words = "sponge heat juice towel cloth table floor window breeze paper".split()
    texts = [(" ".join(draw.choice(words, 4)), float(draw.integers(3))) for _ in range(300)]
    workbench = bench_for(texts)
    drawn = [e.DeleteIdea(idea=idea.id) for idea in workbench.suggested.scheme.ideas]
    ideas = [e.AddIdea(idea=word, text=word) for word in words]
    assert workbench.version((*drawn, *ideas)).estimate.agreement < 0.1


@pytest.mark.parametrize("texts", [[], [("", None)], [("A sponge.", 1)] * 12, TEXTS[8:15]])
def test_with_too_few_scores_there_is_no_estimate_and_the_rest_works(texts):
    workbench = bench_for(texts)
    found = previewed(workbench, IDEAS, SOAKS)
    assert found.gain is None
    assert all(each.undecided for each in workbench.suggestions(IDEAS).queue)
    assert len(rank_responses(workbench.version(IDEAS), None, "all")) == len(texts)


def test_a_mark_is_a_test_case_that_feeds_the_suggestions(workbench, start):
    mark = Mark(id="m", idea="a", text="the sponge slurps up the juice", expresses=True)
    assert [case.mark for case in previewed(workbench, start, e.AddMark(idea="a", mark=mark)).broken] == [
        mark
    ]
    edits = (*start, e.AddMark(idea="a", mark=mark))
    first = workbench.suggestions(edits).queue[0]
    assert (first.head, first.text, first.status, first.advice) == ("absorb", "slurp up", "offered", "mends")
    accept = e.DecideAlternative(word="absorb", alternative=first.text, decision="accept")
    assert [case.mark for case in previewed(workbench, edits, accept).mended] == [mark]
    assert previewed(workbench, (*edits, accept), e.ChangeIdea(idea="a", text="towel wipes")).broken


def test_a_mark_against_an_idea_points_at_the_alternative_to_blame(workbench):
    mark = Mark(id="m", idea="a", text="the sponge is big", expresses=False)
    edits = (e.AddIdea(idea="a", text="large sponge"), e.AddMark(idea="a", mark=mark))
    first = workbench.suggestions(edits).queue[0]
    assert (first.head, first.text, first.advice) == ("large", "big", "breaks")


def test_an_alternative_has_its_uses_mean_score_and_examples(workbench, start):
    found = workbench.suggestions((*start, SOAKS)).find("absorb", "soaks up")
    assert (found.status, found.uses.count, found.uses.mean, found.top_uses) == ("accepted", 9, 13 / 8, 5)
    examples = workbench.usage.examples(found.alternative, 3)
    assert [(each.score, marked(each)) for each in examples] == [
        (score, ["soaks up"]) for score in (2, 2, None)
    ]


def test_students_slips_are_offered_until_they_are_rejected():
    texts = [
        ("Do one more trial.", 1),
        ("Do one more trail.", 1),
        ("It was fun.", 0),
        ("Do a tribal dance.", 0),
    ]
    workbench, edits = bench_for(texts * 5), (e.AddIdea(idea="a", text="trial"),)
    offered = [
        (s.text, s.alternative.reason)
        for s in workbench.suggestions(edits).of("trial")
        if s.status == "offered"
    ]
    assert offered == [("trail", "misspelling")]
    for text, is_found in (("one trail", False), ("one trial", True)):
        assert (
            "a" in [idea.id for idea, _ in find_matches(workbench.version(edits), text).ideas]
        ) == is_found
    edits += (e.DecideAlternative(word="trial", alternative="trail", decision="reject"),)
    assert "trail" not in [each.text for each in workbench.suggestions(edits).queue if each.head == "trial"]


@pytest.mark.parametrize(("head", "other"), [("warm", "cold"), ("increase", "decrease"), ("large", "small")])
def test_an_opposite_is_not_offered_though_it_keeps_the_same_company(head, other):
    workbench = bench_for(
        [(f"The box stays {word} at night.", 1) for word in (head, other)] * 15 + [("No.", 0)] * 9
    )
    assert other not in [
        each.text for each in workbench.suggestions((e.AddIdea(idea="a", text=head),)).of(head)
    ]


def test_near_misses_come_first_and_say_what_they_lack(workbench, start):
    version = workbench.version(start)
    rows = rank_responses(version, version.ideas["a"], "missed")
    assert [TEXTS[row][1] for row in rows[:8]] == [2] * 5 + [1] * 3
    example, lacking = partial_match(version, rows[0], version.ideas["a"])
    assert (marked(example), lacking) == (["sponge"], ["absorb"])
    assert len(rank_responses(version, None, "all", "YELLOW")) == 5


def test_an_edit_touches_only_the_responses_that_it_reads_differently(workbench, start):
    found = touched_responses(workbench.version(start), workbench.version((*start, SOAKS)))
    assert [each.text for each in found] == [text for text, _ in TEXTS if "soaks" in text]


def test_a_long_scale_is_shown_in_bands():
    levels = Levels(np.array([0, 1, 9.5, 10, np.nan]), Scale(0, 10, 0.5))
    assert {label: int(rows.sum()) for label, rows in levels.rows.items()} == {
        "Scored 8.5–10": 2,
        "Scored 0–1": 2,
        "Unscored": 1,
    }


def test_an_excerpt_keeps_its_highlights():
    text = "We began early. " * 12 + "The sponge drank it. " + "We went home. " * 12
    at = text.index("sponge")
    excerpt = Excerpt("1", None, text, (Span(at, at + 6),)).shortened()
    assert excerpt.text.startswith("… The sponge drank it")
    assert len(excerpt.text) < 30
    assert marked(excerpt) == ["sponge"]


def test_the_queue_opens_with_a_word_that_decides_whether_an_idea_is_found():
    texts = [("A big sponge shuts.", 2)] * 2 + [("A big sponge.", 2)] * 20 + [("A sponge closes.", 0)] * 20
    workbench = bench_for(texts)
    drawn = [e.DeleteIdea(idea=idea.id) for idea in workbench.suggested.scheme.ideas]
    edits = (*drawn, e.AddIdea(idea="a", text="The large sponge closes."))
    for word in workbench.version(edits).ideas["a"].graph.words:
        edit = e.RequireWord(idea="a", word=word.id, required=word.head != "large")
        edits += (prepare_edit(edit, workbench.scheme(edits), ITEM.scale),)
    queue = workbench.suggestions(edits).queue
    assert max(queue, key=lambda each: each.usefulness).text == "big"
    assert (queue[0].text, queue[0].decides) == ("shut", 2)
