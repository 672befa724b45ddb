import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.patterns import edits as e
from scoring.patterns.preparing import prepare_edit
from scoring.patterns.reading import Reader
from scoring.patterns.scheme import Band, Group, Pattern, Rule, Scheme
from scoring.patterns.suggest import Suggester
from tests.scoring.patterns.schemes import SCALE, alternatives, finds, item, read, responses

RUBRIC = "- The sponge absorbs vinegar.\n- The doctor measures the acid.\n- Bubbles rise."
SPONGE, DOCTOR, BUBBLES = range(3)


class Bench:
    """Makes edits as the app does: checked against the scheme as it stands, then stored."""

    def __init__(self, rubric=RUBRIC, scored=()):
        self.suggester = Suggester(item(rubric), responses(*scored))
        self.log = []
        self.ids = [idea.id for idea in self.scheme.ideas]

    @property
    def scheme(self):
        return self.suggester.scheme(e.edits_from_data(self.log))

    def edit(self, *edits):
        for edit in edits:
            self.log.append(e.edit_to_data(prepare_edit(edit, self.scheme, SCALE)))
        return self.scheme

    def decide(self, word, alternative, decision="accept"):
        return self.edit(e.DecideAlternative(word=word, alternative=alternative, decision=decision))


@pytest.fixture
def bench():
    return Bench()


def normal(scheme, text):
    return Reader(scheme).normalise(text).text


def test_an_accepted_phrase_is_read_as_the_head_in_any_tense(bench):
    assert normal(bench.decide("absorbs", "Soaks up"), "it soaked up water") == "it absorbs water"


def test_an_accepted_word_attracts_its_misspellings(bench):
    assert normal(bench.decide("vinegar", "zorbexite"), "zorbexit") == "vinegar"


def test_a_suggestion_counts_in_patterns_alone(bench):
    assert finds(bench.scheme, "the physician measures the acid", DOCTOR)
    assert normal(bench.scheme, "physician") == "physician"


def test_a_rejection_holds_for_that_class_only(bench):
    bench.decide("doctor", "physicians", "reject")
    scheme = bench.edit(e.AddIdea(idea="new", text="physician"))
    assert alternatives(scheme, "doctor")["physician"].status == "rejected"
    assert read(scheme, "the physician measures the acid").found[0].tolist() == [False, False, False, True]


def test_a_rejected_misspelling_is_no_longer_repaired(bench):
    assert normal(bench.decide("vinegar", "vinager", "reject"), "vinager") == "vinager"


def test_the_latest_decision_wins(bench):
    bench.decide("vinegar", "zorbex", "reject")
    assert normal(bench.decide("vinegar", "zorbex"), "zorbex") == "vinegar"
    assert normal(bench.decide("sponge", "zorbex"), "zorbex") == "sponge"
    assert normal(bench.decide("sponge", "zorbex", "reject"), "zorbex") == "zorbex"


def test_a_head_accepted_for_another_word_still_finds_its_own_idea(bench):
    scheme = bench.decide("vinegar", "acid")
    assert read(scheme, "The sponge absorbs acid. The doctor measures the acid.").found[0, :2].all()


def test_edits_survive_a_reworded_rubric_without_doubling_the_idea(bench):
    bench.edit(
        e.ChangeIdea(idea=bench.ids[SPONGE], name="Soaking", points=2), e.DeleteIdea(idea=bench.ids[DOCTOR])
    )
    bench.suggester = Bench(
        "- A dry sponge absorbs the vinegar.\n- Our doctor measures the strong acid.\n- Foam forms."
    ).suggester
    assert [(idea.label, idea.points) for idea in bench.scheme.ideas] == [("Soaking", 2), ("Foam forms.", 1)]


def test_undoing_the_first_edit_keeps_the_second_and_its_pin(bench):
    bench.edit(
        e.ChangeIdea(idea=bench.ids[SPONGE], name="Soaking"), e.ChangeIdea(idea=bench.ids[SPONGE], points=2)
    )
    del bench.log[0]
    bench.suggester = Bench("- Foam forms.\n- A dry sponge absorbs vinegar.").suggester
    assert [(idea.name, idea.points) for idea in bench.scheme.ideas] == [("", 1), ("", 2)]


def test_undoing_an_added_idea_takes_its_edits_with_it(bench):
    bench.edit(e.AddIdea(idea="new", text="Foam forms"), e.ChangeIdea(idea="new", points=2))
    del bench.log[0]
    assert bench.scheme == bench.suggester.scheme()


def test_a_merged_idea_is_found_by_either_wording_and_keeps_its_rule(bench):
    rule = Rule(id="r", name="Bubbles earn 2", action="minimum", score=2, idea=bench.ids[BUBBLES])
    scheme = bench.edit(e.SetRule(rule=rule), e.MergeIdeas(idea=bench.ids[SPONGE], other=bench.ids[BUBBLES]))
    readings = read(scheme, "bubbles rise", "the sponge absorbs vinegar and bubbles rise")
    assert readings.points.tolist() == [1, 1]
    assert readings.bind(0, 0)[0] == 2


def test_a_deleted_idea_leaves_no_pattern_or_class(bench):
    typed = Pattern(id="t", kind="typed", regex="fizz", idea=bench.ids[BUBBLES])
    assert finds(bench.edit(e.SetPattern(pattern=typed)), "it fizzes", BUBBLES)
    scheme = bench.edit(e.DeleteIdea(idea=bench.ids[BUBBLES]))
    assert bench.ids[BUBBLES] not in {pattern.idea for pattern in Reader(scheme).patterns}
    assert "bubble" not in {word_class.head for word_class in scheme.classes}


def test_groups_requirements_and_the_marking_table(bench):
    scheme = bench.edit(
        e.SetGroup(group=Group(id="g", name="Either", cap=1)),
        *(e.ChangeIdea(idea=bench.ids[at], group="g") for at in (SPONGE, DOCTOR)),
        e.ChangeIdea(idea=bench.ids[BUBBLES], requires=("g",)),
        e.SetMarking(marking=(Band(0, 0), Band(1, 1), Band(2, 3))),
    )
    both = "The sponge absorbs vinegar. The doctor measures the acid."
    assert read(scheme, both, "Bubbles rise.", f"{both} Bubbles rise.").rubric_scores.tolist() == [1, 0, 3]


def test_a_cap_beats_a_minimum_and_a_rule_can_hold_for_a_missing_idea(bench):
    scheme = bench.edit(
        e.SetRule(rule=Rule(id="a", name="a", action="minimum", score=3, idea=bench.ids[BUBBLES])),
        e.SetRule(
            rule=Rule(id="b", name="b", action="cap", score=1, idea=bench.ids[SPONGE], when_missing=True)
        ),
    )
    readings = read(scheme, "Bubbles rise", "The sponge absorbs vinegar. Bubbles rise")
    assert [readings.bind(row, 2)[0] for row in (0, 1)] == [1, 3]


# "Wind pushes sails toward rocks": the vertices are 0, 1 and 2, and the words 0 to 4.
@pytest.mark.parametrize(
    ("edits", "text", "before", "after"),
    [
        ([(e.SetOrder, {"ordered": True})], "sails push wind", True, False),
        ([(e.SetOrder, {"same_sentence": True})], "Wind. It pushes sails", True, False),
        ([(e.SetOrder, {"ordered": True}), (e.SetOrder, {"ordered": False})], "sails push wind", True, True),
        ([(e.ReverseEdge, {"source": 0, "target": 1})], "wind pushes sails", True, False),
        ([(e.ReverseEdge, {"source": 0, "target": 1})], "pushing wind at sails", True, True),
        (
            [(e.SetOrder, {"ordered": True}), (e.RemoveEdge, {"source": 0, "target": 1})],
            "it pushes sails, the wind",
            True,
            True,
        ),
        ([(e.SetEdge, {"source": 0, "target": 2, "gap": 0})], "wind pushes sails", True, False),
        (
            [(e.SetOrder, {"ordered": True})],
            "wind, as we all saw last week at sea, pushes sails",
            True,
            False,
        ),
        (
            [(e.SetOrder, {"ordered": True}), (e.SetEdge, {"source": 0, "target": 1, "gap": 9})],
            "wind, as we all saw last week at sea, pushes sails",
            True,
            True,
        ),
        ([(e.RequireWord, {"word": 1, "required": False})], "wind in the sails", False, True),
        ([(e.RequireWord, {"word": 4, "required": True})], "wind pushes sails", True, False),
        ([(e.RequireWord, {"word": 3, "required": True})], "wind pushes sails past rocks", True, False),
        ([(e.RequireWord, {"word": 3, "required": True})], "wind pushes sails toward the rocks", True, True),
        ([(e.DropVertex, {"vertex": 0})], "it pushes sails", False, True),
        ([(e.SplitVertex, {"word": 3}), (e.DropVertex, {"vertex": 2})], "wind pushes", False, True),
        ([(e.MergeVertices, {"vertex": 0, "other": 1}), (e.DropVertex, {"vertex": 0})], "sails", False, True),
    ],
)
def test_the_patterns_follow_the_graph(edits, text, before, after):
    bench = Bench("Wind pushes sails toward rocks")
    idea = bench.ids[0]
    bench.edit(*(e.RequireWord(idea=idea, word=word, required=word < 3) for word in range(5)))
    bench.edit(e.SetOrder(idea=idea, ordered=False))
    assert finds(bench.scheme, text) == before
    assert finds(bench.edit(*(kind(idea=idea, **fields) for kind, fields in edits)), text) == after


def test_retagging_changes_the_words_forms():
    bench = Bench("The leaves")
    assert not finds(bench.scheme, "it left")
    assert finds(bench.edit(e.RetagVertex(idea=bench.ids[0], vertex=0, tag="verb")), "it left")


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda ids: e.DecideAlternative(word="vinegar", alternative="!", decision="accept"), "Type a word"),
        (lambda ids: e.DecideAlternative(word="vinegar", alternative="the", decision="accept"), "too many"),
        (
            lambda ids: e.DecideAlternative(word="vinegar", alternative="Vinegar", decision="reject"),
            "head word",
        ),
        (lambda ids: e.AddIdea(idea="new", text="of the"), "carries meaning"),
        (lambda ids: e.ChangeIdea(idea="gone", name="x"), "no longer"),
        (lambda ids: e.ChangeIdea(idea=ids[0], points=float("nan")), "Points are"),
        (lambda ids: e.ChangeIdea(idea=ids[0], requires=(ids[0],)), "never count"),
        (lambda ids: e.MergeIdeas(idea=ids[0], other=ids[0]), "different"),
        (lambda ids: e.SetEdge(idea=ids[0], source=2, target=0, gap=1), "already comes before"),
        (lambda ids: e.SetEdge(idea=ids[0], source=0, target=1, gap=99), "A gap"),
        (lambda ids: e.SetMarking(marking=(Band(0, 2), Band(1, 1))), "lower score"),
        (lambda ids: e.SetMarking(marking=(Band(0, 0), Band(1, 7))), "not a score"),
        (lambda ids: e.SetPattern(pattern=Pattern(id="t", kind="typed", regex=".*")), "almost any"),
        (lambda ids: e.SetRule(rule=Rule(id="r", name="r", action="review")), "needs a key idea"),
    ],
)
def test_a_bad_edit_is_refused_with_its_reason(bench, make, reason):
    with pytest.raises(InputError, match=reason):
        bench.edit(make(bench.ids))


def test_a_scheme_survives_json(bench):
    scheme = bench.edit(e.ChangeIdea(idea=bench.ids[0], name="Soaking"))
    assert msgspec.json.decode(msgspec.json.encode(scheme), type=Scheme) == scheme


TEXTS = [
    "the spunge soaks up vinager",
    "zorbexit and zor bexite",
    "thezorbexite is not acid",
    "soaked it up",
    "B cup",
]
DECISIONS = st.builds(
    e.DecideAlternative,
    word=st.sampled_from(["vinegar", "absorbs", "acid", "sponge"]),
    alternative=st.sampled_from(
        ["zorbexite", "soaks up", "acid", "vinegar", "vinager", "spunge", "cup", "b"]
    ),
    decision=st.sampled_from(["accept", "reject"]),
)


@settings(max_examples=40)
@given(st.lists(st.lists(DECISIONS, max_size=4), max_size=4))
def test_responses_kept_up_to_date_read_as_if_normalised_afresh(logs):
    suggester = Suggester(item(RUBRIC), responses(*((text, 1) for text in TEXTS)))
    for log in logs:
        scheme = suggester.scheme(log)
        assert suggester.corpus(scheme).texts == Reader(scheme).corpus(TEXTS).texts
