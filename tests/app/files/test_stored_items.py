"""Items that earlier releases exported, in tests/fixtures, import whole."""

import json
from pathlib import Path

import pytest

from authoring.services.item_files import import_item
from authoring.services.workbenches import current_scheme
from scoring.formats.item_file import ITEM_FILE_SUFFIX, item_from_bytes

FILES = sorted((Path(__file__).parents[2] / "fixtures").glob(f"*/*{ITEM_FILE_SUFFIX}"))


def test_there_are_fixtures():
    assert FILES


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}-{path.name.partition('.')[0]}")
def test_an_exported_item_keeps_its_rubric_ideas_and_edits(path, project, users):
    stored = json.loads(path.read_bytes())
    item = import_item(project=project, file=item_from_bytes(path.read_bytes()), actor=users["admin"])
    for field in ("kind", "rubric", "stimulus"):
        assert getattr(item, field) == stored["item"][field]
    # Further edits pin the ideas that this release would suggest otherwise.
    kept = [edit.data["type"] for edit in item.edits.order_by("pk")]
    assert kept[: len(stored["edits"])] == [edit["type"] for edit in stored["edits"]]
    ideas = [(idea.text, idea.misconception) for idea in current_scheme(item).ideas]
    assert ideas == [(idea["text"], idea.get("misconception", False)) for idea in stored["scheme"]["ideas"]]
