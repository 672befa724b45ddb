import json

import pytest

from authoring.cli import main

SCORED = """id,item,response,score,score2,gender,machine_score,raw_score,confidence,flags
1,ice,a,0,0,f,0,0.2,0.9,
2,ice,b,1,,m,1,1.1,0.8,
3,ice,c,2,2,f,1,1.4,0.4,keyword_list
4,ice,d,,,m,2,1.9,0.9,
5,salt,e,,,m,1,0.9,0.9,
"""


@pytest.fixture
def run(tmp_path, capsys):
    def run(text, *options):
        (tmp_path / "scored.csv").write_text(text)
        main(["evaluate", str(tmp_path / "scored.csv"), *options])
        return capsys.readouterr().out

    return run


def test_every_item_is_reported_and_unscored_rows_are_counted(run):
    ice, salt = json.loads(run(SCORED, "--json"))["items"]
    assert (ice["n"], ice["qwk"], ice["raters"]["n"]) == (3, pytest.approx(2 / 3), 2)
    assert [(group["name"], group["n"]) for group in ice["subgroups"]] == [("f", 2), ("m", 1)]
    assert "1 of 4" in ice["notices"][0]
    assert (salt["n"], salt["qwk"]) == (0, None)


def test_the_text_leads_with_the_verdict(run):
    text = run(SCORED)
    assert text.startswith("Item ice: Too few to tell\n")
    assert "matched you on 2 of 3" in text


def test_an_items_file_gives_the_scale(run, tmp_path):
    (tmp_path / "items.csv").write_text(
        "item,prompt,min_score,max_score,step\nice,Why?,0,3,0.5\nsalt,How?,0,1,1\n"
    )
    ice, _ = json.loads(run(SCORED, "--json", "--items", str(tmp_path / "items.csv")))["items"]
    assert len(ice["scores"]) == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,item,response,score\n1,ice,a,1\n", "machine_score"),
        ("id,item,response,machine_score\n1,ice,a,1\n", "both a human"),
        ("id,item,response,score,machine_score\n1,ice,a,1,high\n", "high"),
        ("id,item,response,score,machine_score\n1,ice,a,1,0.123\n2,ice,b,2,1.9\n", "--items"),
    ],
)
def test_a_file_that_cannot_be_evaluated_says_why(run, capsys, text, message):
    with pytest.raises(SystemExit, match="2"):
        run(text)
    assert message in capsys.readouterr().err


def test_the_students_words_are_not_needed(run):
    (ice,) = json.loads(run("item,score,machine_score\nice,0,0\nice,1,1\nice,2,1\n", "--json"))["items"]
    assert ice["qwk"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("machine", "step", "matched", "notice"),
    [("0.5", 0.5, 2, "none is rounded"), ("0.87", 1, 3, "nearest point")],
)
def test_machine_scores_between_an_items_points_are_never_rounded_silently(
    run, tmp_path, machine, step, matched, notice
):
    (tmp_path / "items.csv").write_text("item,prompt,max_score\nice,Why?,2\n")
    scored = f"item,score,machine_score\nice,0,0\nice,1,{machine}\nice,2,2\n"
    (ice,) = json.loads(run(scored, "--json", "--items", str(tmp_path / "items.csv")))["items"]
    assert (ice["scale"]["step"], ice["matched"]) == (step, matched)
    assert notice in ice["notices"][0]
