"""The parts of a report agree with each other."""

import pytest
from sklearn.metrics import cohen_kappa_score

from scoring.evaluation import LearningCurve, evaluate
from scoring.items import Scale


def test_qwk_is_that_of_the_confusion_matrix_where_scores_are_means_of_raters():
    human, machine = [0, 0.5, 0.5, 1, 1.5, 1.5, 2], [0, 0, 1, 1, 1, 2, 2]
    report = evaluate(Scale(0, 2), human, machine, confidence=[1] * 7, groups={"all": ["x"] * 7})
    pairs = [(h, m) for h, row in enumerate(report.confusion) for m, n in enumerate(row) for _ in range(n)]
    of_the_table = cohen_kappa_score(*zip(*pairs, strict=True), weights="quadratic")
    assert [report.qwk, report.review[0].qwk, report.subgroups[0].qwk] == pytest.approx([of_the_table] * 3)


@pytest.mark.parametrize(
    ("human", "machine", "gain", "advice"),
    [
        ([0, 1, 2] * 5, [0, 1, 2] * 5, 0, "would settle the verdict"),
        ([0, 1] * 60 + [2], [0, 1] * 60 + [2], 0, "rare scores"),
        ([0, 1, 2] * 40, [0, 1, 2] * 40, 0.02, "ready as it is"),
        ([0, 1, 2] * 40, [2, 1, 0] * 40, 0, "would change little"),
        ([0, 1, 2] * 40, [2, 1, 0] * 40, 0.1, "would help"),
    ],
)
def test_the_curves_advice_follows_the_verdict(human, machine, gain, advice):
    assert advice in LearningCurve((), gain).advice(evaluate(Scale(0, 2), human, machine))
