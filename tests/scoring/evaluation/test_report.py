import json

import msgspec
import pytest

from scoring.errors import InputError
from scoring.evaluation.report import evaluate, report_json
from scoring.evaluation.results import Report
from scoring.items import Scale

SCALE = Scale(0, 2)
GOOD = [[90, 10, 0], [10, 80, 10], [0, 10, 90]]


def scores(table):
    cells = [(h, m) for h, row in enumerate(table) for m, count in enumerate(row) for _ in range(count)]
    return [h for h, _ in cells], [m for _, m in cells]


def failed(report):
    return [check.name for check in report.checks if check.passed is False]


@pytest.mark.parametrize(
    ("table", "verdict", "failures"),
    [
        (GOOD, "ready", []),
        ([[70, 26, 4], [22, 56, 22], [2, 20, 78]], "review", ["Agreement with people"]),
        ([[150, 5, 0], [5, 130, 1], [0, 1, 8]], "review", ["Examples of every score"]),
        ([[75, 25, 0], [0, 75, 25], [0, 0, 100]], "review", ["Neither harsh nor lenient"]),
        ([[50, 30, 20], [30, 40, 30], [20, 30, 50]], "by_hand", ["Agreement with people"]),
        ([[8, 2, 0], [1, 8, 1], [0, 2, 8]], "too_few", ["Agreement with people"]),
        ([[3, 3, 4], [3, 4, 3], [4, 3, 3]], "by_hand", ["Agreement with people"]),
    ],
)
def test_the_verdict_follows_the_fields_limits(table, verdict, failures):
    report = evaluate(SCALE, *scores(table))
    assert (report.verdict, failed(report)) == (verdict, failures)
    assert report.confusion == tuple(map(tuple, table))


def test_a_passing_estimate_is_not_ready_while_its_interval_reaches_below_the_limit():
    report = evaluate(SCALE, *scores([[38, 11, 1], [10, 30, 10], [1, 11, 38]]))
    assert report.qwk_low < 0.7 < report.qwk
    assert report.verdict == "review"


def test_falling_well_short_of_a_second_rater_is_not_ready():
    human, machine = scores([[80, 20, 0], [20, 60, 20], [0, 20, 80]])
    report = evaluate(SCALE, human, machine, second=[h if row % 2 else None for row, h in enumerate(human)])
    assert (report.raters.n, report.drop) == (150, pytest.approx(0.2))
    assert (report.verdict, failed(report)) == ("review", ["As good as a second rater"])


@pytest.mark.parametrize(("members", "verdict"), [(20, "ready"), (40, "review")])
def test_a_subgroup_scored_too_low_counts_once_it_is_large_enough(members, verdict):
    human, machine = scores(GOOD)
    rows = [row for row in range(300) if machine[row] < human[row]] + list(range(members - 20))
    values = [("Yes", "yes ")[row % 2] if row in rows else "" for row in range(300)]
    report = evaluate(SCALE, human, machine, groups={"learner": values})
    (group,) = report.subgroups
    assert (group.n, report.verdict) == (members, verdict)
    assert group.difference < -0.1


def test_few_responses_are_reported_as_a_count():
    assert "matched you on 24 of 30" in evaluate(SCALE, *scores([[8, 2, 0], [1, 8, 1], [0, 2, 8]])).summary


@pytest.mark.parametrize(
    ("human", "machine", "figure", "why"),
    [
        ([], [], "qwk", "no scored responses"),
        ([1], [1], "qwk", "only one"),
        ([1] * 40, [1] * 40, "kappa", "People gave every response the same"),
        ([0, 1, 2], [1, 1, 1], "r", "The model gave every response the same"),
        ([0, 1, 2], [0, 1, 2], "prmse", "second rater"),
    ],
)
def test_an_undefined_figure_says_why(human, machine, figure, why):
    report = evaluate(SCALE, human, machine, raw=machine, confidence=machine)
    (stored,) = json.loads(report_json({"ice": report}))["items"]
    assert (stored["item"], stored[figure], stored["verdict"]) == ("ice", None, "too_few")
    assert why in stored["undefined"][figure]
    assert msgspec.convert(stored, Report) == report


def test_reviewers_take_flagged_responses_and_then_the_least_confident():
    human = [0, 1] * 10
    machine = [1, 0, *human[2:]]
    confidence = [0.99, 0.1, *[0.5] * 18]
    report = evaluate(SCALE, human, machine, confidence=confidence, flagged=[True, *[False] * 19])
    assert [(step.percent, step.exact) for step in report.review[:3]] == [(0, 0.9), (5, 0.95), (10, 1.0)]


@pytest.mark.parametrize("machine", [[1], [1, None], [1, float("inf")]])
def test_missing_scores_are_refused(machine):
    with pytest.raises(InputError):
        evaluate(SCALE, [0, 1], machine)
