"""A scheme gives only scores of the scale that its item has now."""

import pytest

from scoring.items import Item, Scale
from scoring.patterns import edits as e
from scoring.patterns.scheme import Band, Rule
from scoring.patterns.suggest import Suggester

IDEAS = "Key elements:\n- The sun heats the water.\n- The water evaporates.\n- The vapour rises.\n"
LEVELS = "\n3 points: Three key elements\n2 points: Two key elements\n1 point: One key element"


def suggester(scale, rubric=IDEAS):
    return Suggester(Item(id="puddle", scale=scale, rubric=rubric))


@pytest.mark.parametrize("scale", [Scale(0, 2), Scale(1, 3), Scale(0, 4, 2)])
def test_a_marking_table_that_has_left_the_scale_lapses(scale):
    table = e.SetMarking(marking=tuple(Band(n, n) for n in range(4)))
    draft = suggester(scale).replay([table])
    assert "is not a score of this item" in draft.lapsed[0]
    assert {band.score for band in draft.scheme().marking} <= set(scale.points)


@pytest.mark.parametrize("scale", [Scale(0, 2), Scale(0, 1), Scale(0, 4, 2)])
def test_a_rubrics_own_table_keeps_to_the_scale(scale):
    scores = {band.score for band in suggester(scale, IDEAS + LEVELS).scheme().marking}
    assert scale.maximum in scores
    assert scores <= set(scale.points)


@pytest.mark.parametrize(("action", "score", "now"), [("minimum", 3, 2), ("cap", 0, 1)])
def test_a_rule_binds_at_the_nearest_score(action, score, now):
    narrowed = suggester(Scale(1, 2))
    rule = Rule(id="r", name="r", action=action, score=score, idea=narrowed.suggested.ideas[0].id)
    assert narrowed.scheme([e.SetRule(rule=rule)]).rules[0].score == now
