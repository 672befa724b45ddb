import csv
import json

import pytest

from authoring.cli import main
from tests.scoring.training.fixtures import DEMO, GOOD, ITEM

ITEMS, RESPONSES = DEMO / "items.csv", DEMO / "responses.csv"


def run(*arguments):
    main(list(map(str, arguments)))


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def report(folder):
    return {row["item"]: row for row in json.loads((folder / "report.json").read_text())["items"]}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    run("train", ITEMS, RESPONSES, "--item", ITEM.id, "--out", folder)
    return folder


def test_train_reports_cross_validated_agreement(models):
    row = report(models)[ITEM.id]
    assert row["n"] == 130
    assert 0.6 < row["qwk_low"] < row["qwk"] < row["qwk_high"] < 1


def test_score_keeps_every_row_and_says_which_had_no_model(models, tmp_path, capsys):
    run("score", models, RESPONSES, "--out", tmp_path / "scored.csv")
    given, scored = rows(RESPONSES), rows(tmp_path / "scored.csv")
    assert list(scored[0])[-7:] == [
        "machine_score",
        "raw_score",
        "confidence",
        "flags",
        "ideas",
        "contradicted",
        "doubt",
    ]
    assert [{name: row[name] for name in given[0]} for row in scored] == given
    assert all(
        (row["flags"] == "no_model") == (row["item"] != ITEM.id) == (not row["machine_score"])
        for row in scored
    )
    assert "no_model: 300 of 450" in capsys.readouterr().err


def test_score_takes_one_model_file_and_never_reads_human_scores(models, tmp_path):
    (tmp_path / "new.csv").write_text(
        f'id,item,response,score\n1,{ITEM.id},"{GOOD}",nonsense\n2,{ITEM.id},,99\n'
    )
    run("score", next(models.glob("*.model")), tmp_path / "new.csv", "--out", tmp_path / "scored.csv")
    good, blank = rows(tmp_path / "scored.csv")
    assert (good["machine_score"], good["flags"], good["ideas"].count(";")) == ("3", "", 2)
    assert (blank["machine_score"], blank["flags"]) == ("0", "blank")


def test_training_into_a_folder_replaces_only_those_items(tmp_path):
    for item, recipe in (("pond", "patterns"), ("rusting", "patterns"), ("pond", "full")):
        run("train", ITEMS, "--item", item, "--recipe", recipe, "--out", tmp_path)
    assert {item: row["qwk"] for item, row in report(tmp_path).items()} == {"pond": None, "rusting": None}
    assert len(list(tmp_path.glob("*.model"))) == 2


def test_the_report_starts_by_saying_that_the_encoder_was_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("RUBRICATE_ENCODER", "off")
    run("train", ITEMS, "--item", "pond", "--out", tmp_path)
    assert report(tmp_path)["pond"]["notices"][0].startswith("Trained without the encoder")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", ITEMS, "--recipe", "best", "--out", "out"], "no recipe 'best'"),
        (["train", ITEMS, "--recipe", "paper", "--out", "out"], "at least 2 scored"),
        (["train", ITEMS, "--out", "other.csv"], "could not be written"),
        (["score", "nowhere", RESPONSES, "--out", "out.csv"], "holds no models"),
        (["score", "other.csv", RESPONSES, "--out", "out.csv"], "not a Rubricate model"),
        (["score", None, "other.csv", "--out", "out.csv"], "no model for item 'other'"),
    ],
)
def test_bad_input_exits_with_one_line(models, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.csv").write_text("id,item,response\n1,other,Ice melts.\n")
    with pytest.raises(SystemExit, match="2"):
        run(*(argument or models for argument in arguments))
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
