"""`deep` beside `full` on ASAP, with the time and memory of each `rubricate train`, its report included.

Each item's result is kept in the folder that --keep names, so an interrupted run goes on where it stopped.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import msgspec
from msgspec import Struct

from benchmarks.datasets import data_parser, print_table, read_split
from scoring.evaluation.agreement import mean_qwk, qwk


class Result(Struct):
    qwk: float
    """On the test file."""
    held_out_qwk: float
    held_out: int
    minutes: float
    processor_minutes: float
    gigabytes: float


def measure(data: Path, item: str, recipe: str) -> Result:
    asap = data / "asap"
    with tempfile.TemporaryDirectory() as name:
        models, test, scored = (Path(name) / part for part in ("models", "test.csv", "scored.csv"))
        files = asap / "items.csv", asap / "train.csv"
        cost = _rubricate("train", *files, "--item", item, "--recipe", recipe, "--out", models)
        [report] = json.loads((models / "report.json").read_bytes())["items"]
        responses = read_split(data, "asap", "test", [item]).responses
        with test.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [("id", "item", "response"), *((r.id, r.item, r.text) for r in responses)]
            )
        _rubricate("score", models, test, "--out", scored)
        with scored.open(encoding="utf-8-sig", newline="") as file:
            machine = [float(row["machine_score"]) for row in csv.DictReader(file)]
    human = [response.score for response in responses if response.score is not None]
    return Result(qwk(human, machine) or 0, report["qwk"], report["n"], *cost)


def _rubricate(*arguments: str | Path) -> tuple[float, float, float]:
    """The command's minutes by the clock and on the processor, and its peak memory in GB. Linux only."""
    began = time.monotonic()
    command = [sys.executable, Path(__file__).parent.parent / "manage.py", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"rubricate {arguments[0]} failed.")
    return (
        (time.monotonic() - began) / 60,
        (usage.ru_utime + usage.ru_stime) / 60,
        usage.ru_maxrss * 1024 / 1e9,
    )


def _kept(folder: Path, data: Path, item: str, recipe: str) -> Result:
    path = folder / f"{item}-{recipe}.json"
    if not path.exists():
        path.write_bytes(msgspec.json.encode(measure(data, item, recipe)))
    return msgspec.json.decode(path.read_bytes(), type=Result)


def _rows(folder: Path, data: Path, items: list[str]) -> Iterator[list[object]]:
    fulls, deeps = [], []
    for item in items:
        full, deep = (_kept(folder, data, item, recipe) for recipe in ("full", "deep"))
        fulls.append(full.qwk)
        deeps.append(deep.qwk)
        reported = f"{deep.held_out_qwk:.3f} ({deep.held_out})"
        cost = (f"{figure:.1f}" for figure in (deep.minutes, deep.processor_minutes, deep.gigabytes))
        yield [item, full.qwk, deep.qwk, f"{deep.qwk - full.qwk:+.3f}", reported, *cost]
    for name, mean in (("mean", mean_qwk), ("plain mean", fmean)):
        before, after = mean(fulls) or 0, mean(deeps) or 0
        yield [name, f"{before:.4f}", f"{after:.4f}", f"{after - before:+.4f}", *[None] * 4]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--item", action="append", help="only this item; may be repeated")
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="where each item's result is kept")
    args = parser.parse_args()
    items = [item.id for item in read_split(args.data, "asap", "test", args.item).items]
    heading = ["ASAP item", "`full`", "`deep`", "gain", "its report's QWK (responses)"]
    heading += ["minutes", "processor minutes", "peak GB"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        print_table(heading, _rows(folder, args.data, items))


if __name__ == "__main__":
    main()
