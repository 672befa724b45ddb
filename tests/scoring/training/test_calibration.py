import numpy as np
import pytest

from scoring.evaluation.agreement import qwk
from scoring.items import Scale
from scoring.training.calibration import calibrate
from scoring.training.folds import assign_folds
from scoring.training.marking import RubricScore
from scoring.training.postprocessing import RawPrediction, contradiction, machine_scores

SCALE = Scale(0, 3)


def sample(count, seed):
    """Raw scores that crowd toward the mean, as a regression's do, and the human scores."""
    random = np.random.default_rng(seed)
    quality = random.normal(1.5, 0.7, count)
    return 1.5 + 0.7 * (quality - 1.5), (quality + random.normal(0, 0.5, count)).round().clip(0, 3)


def test_with_no_scores_a_raw_score_goes_to_the_nearest_point():
    assert calibrate(Scale(1, 2, 0.5), [], []).scores([-4, 1.24, 1.25, 1.8, 9]).tolist() == [1, 1, 1.5, 2, 2]


def test_cut_points_do_better_than_rounding():
    raw, human = sample(3000, 1)
    assert qwk(human, calibrate(SCALE, *sample(1000, 0)).scores(raw)) > qwk(human, raw.round()) + 0.05


def test_confidence_is_the_chance_that_a_person_agrees():
    calibration, (raw, human) = calibrate(SCALE, *sample(3000, 0)), sample(20_000, 1)
    confidence, agrees = calibration.confidence(raw), calibration.scores(raw) == human
    for part in np.array_split(np.argsort(confidence), 4):
        assert confidence[part].mean() == pytest.approx(agrees[part].mean(), abs=0.05)


def test_other_items_on_the_scale_lend_their_confidence():
    exact = np.arange(200) % 4
    alone, helped = (calibrate(SCALE, [], [], peers=peers) for peers in (((), ()), (exact, exact)))
    assert alone.confidence([2])[0] < 0.6 < 0.9 < helped.confidence([2])[0]


@pytest.mark.parametrize(
    ("rubric_score", "contradicts"), [(3, False), (2, False), (1, True), (0, True), (None, False)]
)
def test_ideas_that_contradict_the_score_are_named_and_lower_confidence(rubric_score, contradicts):
    calibration = calibrate(SCALE, [], [])
    by_rubric = (
        None if rubric_score is None else RubricScore(score=rubric_score, chance=1, floor=0, ceiling=3)
    )
    prediction = RawPrediction(raw=2.9, by_rubric=by_rubric, flags=(), ideas=(), rules=())
    assert bool(contradiction(prediction, 3, SCALE)) == contradicts
    assert (
        machine_scores([prediction], calibration)[0].confidence < calibration.confidence([2.9])[0] - 0.01
    ) == contradicts


def test_folds_spread_each_score_and_keep_long_copies_together():
    scores = [0] * 40 + [1] * 10
    folds = assign_folds(scores, [f"answer {at % 3}" for at in range(50)])
    assert np.bincount(folds[40:]).tolist() == [2] * 5
    assert len(set(assign_folds(scores, ["a long copied answer " * 9] * 50))) == 1
