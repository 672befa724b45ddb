from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from scoring.grading.basis import Basis, Deducted, JudgedIdea
from scoring.grading.prices import Price, idea_prices, ideas_score, repriced, score_of, with_prices
from scoring.items import Item, Scale
from scoring.patterns.rubric_ideas import rubric_scheme
from scoring.patterns.scheme import Band

RUBRIC = "- The sun heats the water.\n- The water evaporates.\n- The wind carries the vapour away."


@settings(max_examples=40)
@given(st.lists(st.integers(1, 12), min_size=3, max_size=3))
def test_points_that_add_up_to_the_scale_are_what_the_ideas_earn(halves):
    scale = Scale(0, sum(halves) / 2, 0.5)
    scheme = rubric_scheme(Item(id="puddle", scale=scale, rubric=RUBRIC))
    prices = {idea.id: Price(n / 2, "") for idea, n in zip(scheme.ideas, halves, strict=True)}
    priced = with_prices(scheme, scale, prices)
    assert idea_prices(priced, scale) == prices
    assert [ideas_score(priced, [idea]) for idea in prices] == [n / 2 for n in halves]
    assert (ideas_score(priced, ()), ideas_score(priced, prices)) == (0, scale.maximum)


def test_any_two_of_three_stays_so_and_a_table_of_her_own_is_left_alone():
    scale = Scale(0, 2, 0.5)
    scheme = rubric_scheme(Item(id="puddle", scale=scale, rubric=f"Any two of:\n{RUBRIC}"))
    first, second, third = (idea.id for idea in scheme.ideas)
    priced = with_prices(scheme, scale, {first: Price(0.5, "")})
    assert [ideas_score(priced, ideas) for ideas in ([first], [first, second], [second, third])] == [
        0.5,
        1.5,
        2,
    ]
    strict = replace(scheme, marking=(Band(0, 0), Band(2, 2)))
    assert with_prices(strict, scale, {first: Price(0.5, "")}).marking == strict.marking


def test_a_score_from_other_ideas_than_todays_follows_only_its_deductions():
    scale = Scale(0, 3)
    scheme = rubric_scheme(Item(id="puddle", scale=scale, rubric=RUBRIC))
    ideas = tuple(JudgedIdea(idea=each.id, label="", verdict="stated") for each in scheme.ideas[:2])
    basis = Basis(before=3, by_ideas=True, ideas=ideas, deductions=(Deducted(1, "Units.", 2),))
    assert score_of(repriced(basis, scheme, {1: Deducted(1, "Units.", 1)}), scale) == 2
