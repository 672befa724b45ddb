"""Our figures against RSMTool 12.0.0's.

`rsmtool/scored.csv` has a model's scores for demo responses that it did not learn from. `figures.json` is
what `python -m benchmarks.rsmtool_check scored.csv RSMTOOL_PYTHON --json figures.json` wrote for it.
"""

import json
from operator import attrgetter
from pathlib import Path

import pytest

from scoring.commands.evaluate import evaluate_file
from scoring.formats.responses import read_response_file

FOLDER = Path(__file__).parent / "rsmtool"
THEIRS = json.loads((FOLDER / "figures.json").read_text())


def ours(report, name):
    figure, _, which = name.partition(":")
    if figure == "confusion":
        human, machine = map(int, which.split(","))
        return report.confusion[human][machine]
    if figure.startswith("subgroup."):
        (group,) = (group for group in report.subgroups if group.name == which)
        return getattr(group, figure.removeprefix("subgroup."))
    return attrgetter(figure)(report)


@pytest.mark.parametrize("item", THEIRS)
def test_every_figure_agrees_with_rsmtool(item):
    report = evaluate_file(read_response_file(FOLDER / "scored.csv"), {})[item]
    assert {name: ours(report, name) for name in THEIRS[item]} == pytest.approx(THEIRS[item], abs=1e-6)
