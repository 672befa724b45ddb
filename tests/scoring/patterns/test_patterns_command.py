import json
import os
import re
import subprocess
import sys

import pytest

from authoring.cli import main


@pytest.fixture
def items(tmp_path):
    path = tmp_path / "items.csv"
    path.write_text(
        "item,prompt,rubric,min_score,max_score\npuddle,Why?,The water evaporates,0,1\nstory,Why?,,0,2\n"
    )
    return str(path)


def test_it_prints_ideas_graphs_and_regexes(items, capsys):
    main(["patterns", items])
    printed = capsys.readouterr().out
    assert "Key idea: The water evaporates" in printed
    assert "water [noun] → evaporates [verb]" in printed
    assert "evaporat(?:" in printed
    assert "No key ideas" in printed


def test_json_holds_regexes_that_run_and_obeys_edits(items, tmp_path, capsys):
    edits = tmp_path / "edits.csv"
    edits.write_text("item,word,alternative,decision\npuddle,evaporates,dries up,accept\n")
    main(["patterns", items, "--item", "puddle", "--edits", str(edits), "--json"])
    (item,) = json.loads(capsys.readouterr().out)["items"]
    assert all(re.search(pattern["regex"], "the water dried up") for pattern in item["patterns"])
    assert not any(re.search(pattern["regex"], "the water froze") for pattern in item["patterns"])


def test_an_unknown_item_is_one_clear_line(items, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["patterns", items, "--item", "lake"])
    assert "has no item 'lake'" in capsys.readouterr().err


def test_redirected_output_is_utf8_whatever_the_locale(items):
    command = [sys.executable, "-m", "authoring", "patterns", items]
    ran = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True
    )
    assert "→" in ran.stdout.decode("utf-8")
