"""`rubricate paraphrase`, and the paper's experiments."""

import csv

import numpy as np
import pytest
from scipy import stats

from authoring.cli import main
from scoring.paraphrase.experiments import run_experiments
from scoring.paraphrase.ratings import read_ratings
from scoring.paraphrase.regression import curve, hierarchy
from tests.scoring.paraphrase.pairs import rated_pairs

pytestmark = pytest.mark.usefixtures("offline")

COLUMNS = (
    "quality semantic lexical syntactic verdict advice lsa entail_forward entail_reverse entail_average "
    "med_l med_s med_ls strut length_difference writing_quality elaboration frozen_expression"
).split()
ULPC = (
    "Clean_Target_Sentence Clean_Utterance Paraphrase_Quality Semantic_Completeness Lexical_Similarity "
    "Syntactic_Similarity Writing_Quality trn_test_val"
).split()
PAIRS = list(rated_pairs())


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return str(path)


def ulpc(path, spoil_tests=False):
    rows = [[*row, 4 + at % 3, 1 if at < 32 else 2 if at < 44 else 3] for at, row in enumerate(PAIRS)]
    for row in rows[32:] if spoil_tests else ():
        row[2] = 7 - row[2]
    return write(path, ULPC, rows)


def assess(tmp_path, pairs, *options):
    main(["paraphrase", pairs, "--out", str(tmp_path / "out.csv"), *options])
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_the_input_comes_back_with_the_assessment(tmp_path, capsys):
    rows = [["007", *PAIRS[0][:2], "high"], ["008", *PAIRS[1][:2], "low"], ["009", PAIRS[0][0], "", ""]]
    out = assess(tmp_path, write(tmp_path / "pairs.csv", ["id", "Source", "Response", "quality"], rows))
    assert list(out[0]) == ["id", "Source", "Response", "human_quality", *COLUMNS]
    assert [(row["id"], row["human_quality"], row["verdict"]) for row in out] == [
        ("007", "high", "good"),
        ("008", "low", "too_similar"),
        ("009", "", "garbage"),
    ]
    assert "without the pretrained models" in capsys.readouterr().err
    assert assess(tmp_path, str(tmp_path / "out.csv")) == out


def test_the_papers_corpus_runs_both_experiments_and_its_test_rows_teach_nothing(tmp_path, capsys):
    pairs = ulpc(tmp_path / "ulpc.csv")
    out = assess(tmp_path, pairs, "--rated", pairs)
    printed = capsys.readouterr().out
    assert "32 pairs to train on and 12 to test on, as the file says" in printed
    for row in ("Semantic completeness", "Writing quality", "S-curve", "MED (L)", "The stronger model"):
        assert f"\n| {row} |" in printed
    assert max(abs(float(row["predicted"]) - float(row["Paraphrase_Quality"])) for row in out[32:]) < 0.8
    spoilt = assess(tmp_path, pairs, "--rated", ulpc(tmp_path / "spoilt.csv", spoil_tests=True))
    assert [row["predicted"] for row in spoilt] == [row["predicted"] for row in out]


def test_yes_or_no_ratings_are_predicted_as_such_and_leave_quality_alone(tmp_path):
    pairs = write(
        tmp_path / "pairs.csv",
        ["source", "response", "score"],
        [[*row[:2], int(row[3] > 3)] for row in PAIRS],
    )
    out = assess(tmp_path, pairs, "--rated", pairs)
    assert [row["predicted"] for row in out] == [row["score"] for row in out]
    assert [row["quality"] for row in out] == [row["quality"] for row in assess(tmp_path, pairs)]


def test_each_model_is_used_where_it_cross_validates_better(tmp_path, plain):
    measured = plain.measure([row[:2] for row in PAIRS])
    by_rule = [5 * each.assessment.indices.lsa - each.assessment.indices.med_l for each in measured]
    for scores, expected in ((by_rule, "paper"), ([row[2] for row in PAIRS], "stronger")):
        rows = [
            [*row[:2], score, score + at % 2]
            for at, (row, score) in enumerate(zip(PAIRS, scores, strict=True))
        ]
        ratings = read_ratings(
            write(tmp_path / "rated.csv", ["source", "response", "semantic", "semantic 2"], rows)
        )
        experiments, _ = run_experiments(ratings, measured)
        assert (experiments.target, experiments.choice.used, experiments.on_ratings) == (
            "semantic",
            expected,
            None,
        )
        assert (experiments.train, experiments.test) == (32, 16)
        assert experiments.rater_agreement["semantic"] == pytest.approx(
            stats.pearsonr(*np.array(rows)[:, 2:].astype(float).T)[0]
        )


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        (["source", "response"], [row[:2] for row in PAIRS], "has no ratings"),
        (
            ["source", "response", "score"],
            [row[:3] for row in PAIRS[:4]],
            "4 rated pairs to train on, and 10",
        ),
        (["source", "response", "score"], [[*row[:2], 3] for row in PAIRS], "nothing to learn"),
        (
            ["source", "response", "score", "split"],
            [[*row[:3], "maybe"] for row in PAIRS],
            "row 2, column 'split'",
        ),
        (["source", "response", "score"], [[*PAIRS[0][:2], "fine"]], "row 2"),
    ],
)
def test_ratings_that_cannot_be_used_say_why(tmp_path, capsys, header, rows, message):
    rated = write(tmp_path / "rated.csv", header, rows)
    with pytest.raises(SystemExit) as stopped:
        assess(tmp_path, rated, "--rated", rated)
    assert stopped.value.code == 2
    assert message in capsys.readouterr().err


def test_each_step_adds_the_variance_that_its_predictor_alone_explains():
    first, second, noise = np.linalg.qr(np.c_[np.ones(60), np.random.default_rng(0).normal(size=(60, 3))])[
        0
    ].T[1:]
    target, everyone = 3 * first + 2 * second + noise, np.ones(60, bool)
    one, two = hierarchy(target, {"first": first, "second": second}, everyone, everyone).steps
    assert (one.added, two.added, two.r_squared) == pytest.approx((9 / 14, 4 / 14, 13 / 14))
    assert (one.weight, two.weight, two.test_r) == pytest.approx((3, 2, (13 / 14) ** 0.5))
    assert one.p == pytest.approx(stats.linregress(first, target).pvalue)


def test_the_curve_finds_a_bend_that_a_line_misses():
    syntactic = np.linspace(1, 6, 41)
    shapes = curve(6 - (syntactic - 3.5) ** 2 / 2, syntactic, np.ones(41, bool)).r_squared
    assert (shapes["line"], shapes["parabola"]) == pytest.approx((0, 1), abs=1e-9)
    assert curve(np.exp(2 - 1 / syntactic), syntactic, np.ones(41, bool)).r_squared[
        "S-curve"
    ] == pytest.approx(1)
