import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from scoring.evaluation.agreement import agreement, confusion, kappa, mean_qwk, qwk
from scoring.evaluation.intervals import qwk_interval
from scoring.evaluation.scales import infer_scale
from scoring.items import Scale

pairs = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=30)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(pairs, st.sampled_from([(0, 1), (1, 0.5), (-2, 0.25)]))
def test_kappas_equal_scikit_learns_on_any_scale(scores, start_and_step):
    human, machine = np.array(scores).T
    assume(len({*human, *machine}) > 1)
    start, step = start_and_step
    moved = start + human * step, start + machine * step
    expected = cohen_kappa_score(human, machine, labels=range(5), weights="quadratic")
    assert qwk(*moved) == pytest.approx(expected)
    assert kappa(*moved, Scale(start, start + 4 * step, step)) == pytest.approx(
        cohen_kappa_score(human, machine)
    )


@settings(derandomize=True, max_examples=100, deadline=None)
@given(pairs)
def test_an_interval_holds_its_estimate(scores):
    human, machine = np.array(scores).T
    assume(len(set(human)) > 1)
    low, high = qwk_interval(human, machine)
    assert -1 <= low <= qwk(human, machine) <= high <= 1


@pytest.mark.parametrize("cuts", [[0], [-0.7, 0, 0.7], [0.75, 1.6, 2.1]], ids=["binary", "even", "skewed"])
@pytest.mark.parametrize("size", [30, 300])
def test_intervals_hold_the_true_figure_about_95_times_in_100(cuts, size):
    random = np.random.default_rng(0)

    def draw(count):
        first, noise = random.normal(size=(2, count))
        return np.digitize(first, cuts), np.digitize(0.9 * first + 0.436 * noise, cuts)

    truth = qwk(*draw(200_000))
    intervals = [interval for _ in range(400) if (interval := qwk_interval(*draw(size)))]
    assert 0.91 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.985


def test_a_few_perfect_matches_do_not_claim_certainty():
    assert qwk_interval([0, 1, 2] * 4, [0, 1, 2] * 4)[0] < 0.7


def test_adjacent_means_one_step_of_the_scale():
    assert agreement([1, 1, 1], [1, 1.5, 2], Scale(0, 2, 0.5), within=1) == pytest.approx(2 / 3)


def test_a_mean_of_raters_is_rounded_only_where_matches_are_counted():
    human, machine = [0, 0.5, 1.5, 2], [0, 1, 2, 2]
    assert confusion(human, machine, Scale(0, 2)).tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 2]]
    assert qwk(human, machine) == pytest.approx(10 / 11)


def test_the_mean_is_taken_after_fishers_transformation():
    assert mean_qwk([0.0, 0.8, None]) == pytest.approx(0.5)
    assert mean_qwk([1.0]) == pytest.approx(0.999)
    assert mean_qwk([None]) is None


@pytest.mark.parametrize(
    ("human", "machine", "scale"),
    [
        ({0, 1, 2, 3}, {0, 2}, Scale(0, 3)),
        ({0, 0.5, 2.5}, {0, 1, 2}, Scale(0, 3)),
        ({0.75, 3.25, 5}, {1, 3.5, 5}, Scale(0.5, 5, 0.5)),
        ({0, 5, 10}, {0, 10}, Scale(0, 10, 5)),
        ({0, 3}, {0, 3}, Scale(0, 3)),
        ({0.1, 0.7}, {0.1, 0.2, 0.3}, Scale(0.1, 0.7, 0.1)),
        ({2}, {2}, Scale(2, 3)),
    ],
)
def test_a_scale_is_inferred_from_its_scores(human, machine, scale):
    assert infer_scale(human, machine) == scale
