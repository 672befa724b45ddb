"""What is said about responses themselves: the data check, the learning curve and drift."""

import random

import pytest

from scoring.errors import InputError
from scoring.evaluation.curve import WORTHWHILE_GAIN, learning_curve
from scoring.evaluation.data_check import check_data
from scoring.evaluation.distribution_shift import Observation, drift_warnings
from scoring.formats.responses import read_responses
from scoring.items import Response, Scale

DEMO = read_responses("authoring/demo/responses.csv")


def responses(*rows):
    return [Response(id=str(n), item="ice", text=text, score=score) for n, (text, score) in enumerate(rows)]


def test_the_data_check_names_each_problem():
    check = check_data(
        Scale(0, 2),
        responses(("It melts.", 1), ("it  MELTS", 2), (" ", 1), ("", 0), ("it froze", 5), ("it melts", None)),
    )
    assert check.counts == {0: 1, 1: 2, 2: 1}
    assert check.problems == (
        "Responses with a score outside the scale: 4.",
        "Blank responses that were given credit: 2.",
        "The same text with different scores: 0 / 1.",
        "Scores with fewer than 10 examples: 0, 1, 2.",
    )


def test_sound_data_has_no_problems():
    assert check_data(Scale(0, 1), responses(*[("ice", 0), ("water", 1)] * 10)).problems == ()


@pytest.mark.parametrize(("texts", "helps"), [(2, False), (150, True)])
def test_the_curve_says_whether_more_scoring_would_help(texts, helps):
    def memorise(train, test, progress):
        assert not {r.id for r in train} & {r.id for r in test}
        known = {r.text: r.score for r in train}
        return [known.get(r.text, 0) for r in test]

    curve = learning_curve(responses(*[(f"text {n % texts}", n % 2) for n in range(300)]), memorise)
    assert [point.size for point in curve.points] == [30, 60, 120, 240]
    assert (curve.gain >= WORTHWHILE_GAIN) == helps


def test_a_curve_needs_enough_responses():
    with pytest.raises(InputError, match="at least 40"):
        learning_curve(responses(("ice", 1)), None)


def seen(item, **changes):
    scored = [r for r in DEMO if r.item == item and r.score is not None]
    plain = {"confidence": 0.8, "flagged": False}
    return [Observation(**{"text": r.text, "score": r.score} | plain | changes) for r in scored]


@pytest.mark.parametrize("seed", range(5))
def test_more_responses_of_the_same_kind_are_not_drift(seed):
    shuffled = random.Random(seed).sample(seen("pond"), 130)
    assert drift_warnings(shuffled[:80], shuffled[80:]) == ()


@pytest.mark.parametrize(
    ("new", "finding"),
    [
        (seen("rusting"), "of their words are new"),
        (seen("pond", text="the algae"), "They average 2 words"),
        (seen("pond", score=0), "machine scores average 0.00"),
        (seen("pond", confidence=0.4), "confidence averages 40%"),
        (seen("pond", flagged=True), "100% of them are flagged"),
    ],
)
def test_drift_says_what_changed(new, finding):
    assert any(finding in sentence for sentence in drift_warnings(seen("pond"), new))
