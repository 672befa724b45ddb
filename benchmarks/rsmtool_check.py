"""Every figure of a report beside RSMTool's, for a file that `rubricate score` wrote.

RSMTool is no dependency. Install it in an environment of its own, and name that environment's Python.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.datasets import print_table
from scoring.commands.evaluate import evaluate_file
from scoring.evaluation.results import Report
from scoring.formats.responses import ResponseFile, read_response_file

TOLERANCE = 1e-6

# Its notebook report is slow and holds no further figure.
_RUN_RSMEVAL = """
import sys
from unittest import mock
from rsmtool import run_evaluation
with mock.patch("rsmtool.reporter.Reporter.create_report"):
    for folder in sys.argv[1:]:
        run_evaluation(folder + "/config.json", folder)
"""
_MEASURES = {"qwk": "wtkappa", "r": "corr"}
_COUNTS = {"kappa": "kappa", "exact": "exact_agr", "adjacent": "adj_agr"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scored", metavar="SCORED", type=Path)
    parser.add_argument("python", metavar="RSMTOOL_PYTHON")
    parser.add_argument("--json", type=Path, help="also write RSMTool's figures here")
    args = parser.parse_args()
    file = read_response_file(args.scored)
    reports = {item: report for item, report in evaluate_file(file, {}).items() if report.r is not None}

    with tempfile.TemporaryDirectory() as work:
        folders = {item: Path(work) / str(number) for number, item in enumerate(reports)}
        experiments = [
            _prepare(folders[item] / column, file, item, report, column)
            for item, report in reports.items()
            for column in ("machine_score", "raw_score")
        ]
        subprocess.run([args.python, "-W", "ignore", "-c", _RUN_RSMEVAL, *experiments], check=True)
        figures = {item: list(_pairs(folders[item], report)) for item, report in reports.items()}

    gaps = defaultdict(list)
    for name, ours, theirs in (figure for found in figures.values() for figure in found):
        gaps[name.partition(":")[0]].append(abs(ours - theirs))
    print_table(
        ["Figure", "Values compared", "Largest difference"],
        ((name, len(found), f"{max(found):.1e}") for name, found in gaps.items()),
    )
    if args.json:
        stored = {item: {name: theirs for name, _, theirs in found} for item, found in figures.items()}
        args.json.write_text(json.dumps(stored, indent=1) + "\n")
    if not all(gap <= TOLERANCE for found in gaps.values() for gap in found):
        raise SystemExit(f"Some figures differ by more than {TOLERANCE}.")


def _prepare(folder: Path, file: ResponseFile, item: str, report: Report, column: str) -> Path:
    """RSMTool knows only whole points, so scores are given to it in steps of the scale."""
    scale, groups = report.scale, file.groups
    folder.mkdir(parents=True)
    with (folder / "scores.csv").open("w", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(["id", "first", "second", "system", *groups])
        for row, (response, system) in enumerate(zip(file.responses, file.results(column), strict=True)):
            if response.item == item and response.score is not None:
                scores = (response.score, response.score2, system)
                steps = ("" if score is None else (score - scale.minimum) / scale.step for score in scores)
                writer.writerow([row, *steps, *(values[row] for values in groups.values())])
    config = {
        "experiment_id": "check",
        "predictions_file": "scores.csv",
        "id_column": "id",
        "system_score_column": "system",
        "human_score_column": "first",
        "trim_min": 0,
        "trim_max": len(scale.points) - 1,
        "exclude_zero_scores": False,
        "subgroups": list(groups),
    } | ({"second_human_score_column": "second"} if report.raters else {})
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def _pairs(folder: Path, report: Report) -> Iterator[tuple[str, float, float]]:
    """A name, our figure and RSMTool's."""

    def table(name: str, column: str = "machine_score") -> dict[str, dict[str, str]]:
        with (folder / column / "output" / f"check_{name}.csv").open(newline="") as file:
            return {next(iter(row.values())): row for row in csv.DictReader(file)}

    def found(
        name: str, ours: float | None, theirs: str, unit: float = 1
    ) -> Iterator[tuple[str, float, float]]:
        if ours is not None or theirs:
            yield name, float("nan") if ours is None else ours, float(theirs or "nan") * unit

    def shared(prefix: str, ours: object, theirs: dict[str, str]) -> Iterator[tuple[str, float, float]]:
        for name, their_name in (_MEASURES | _COUNTS).items():
            unit = 0.01 if their_name.endswith("_agr") else 1
            yield from found(prefix + name, getattr(ours, name), theirs[their_name], unit)

    step = report.scale.step
    scores, raw = table("eval")["raw"], table("eval", "raw_score")["raw"]
    yield from shared("", report, scores)
    yield from found("smd", report.smd, scores["SMD"])
    yield from found("rmse", report.rmse, scores["RMSE"], step)
    yield from found("raw_r", report.raw_r, raw["corr"])
    yield from found("raw_rmse", report.raw_rmse, raw["RMSE"], step)
    if report.raters:
        yield from shared("raters.", report.raters, next(iter(table("consistency").values())))
        yield from found("drop", report.drop, table("degradation")["raw"]["wtkappa"], -1)
        yield from found("prmse", report.prmse, table("true_score_eval")["raw"]["PRMSE true"])
    for group in report.subgroups:
        row = table(f"eval_by_{group.column}")[group.name]
        yield from found(f"subgroup.qwk:{group.name}", group.qwk, row["wtkappa.raw_trim"])
        yield from found(f"subgroup.difference:{group.name}", group.difference, row["DSM.raw_trim"])
    for human, row in table("confMatrix").items():
        for machine, count in list(row.items())[1:]:
            yield from found(
                f"confusion:{human},{machine}", report.confusion[int(human)][int(machine)], count
            )


if __name__ == "__main__":
    main()
