"""A program that uses the library in a folder of inputs, and prints the clock after each call.

It imports nothing heavy itself, so the first call pays for all that the library loads.
"""

import csv
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import scoring

SINGLE_CALLS = 50


def read() -> Iterator[object]:
    for file in ("batch.csv", "next-batch.csv"):
        yield scoring.read_responses(file, scoring.read_items("items.csv"))


def suggest() -> Iterator[object]:
    items = scoring.read_items("items.csv")
    yield scoring.suggest(items[0], scoring.read_responses("scored.csv", items), mined=True)


def train() -> Iterator[object]:
    items = scoring.read_items("items.csv")
    yield scoring.train(items, scoring.read_responses("scored.csv", items))


def batch() -> Iterator[object]:
    model = scoring.load_model(Path("model").read_bytes())
    rows = _rows("batch.csv")
    yield model.score(rows[0]["item"], [row["response"] for row in rows])


def one() -> Iterator[object]:
    model = scoring.load_model(Path("model").read_bytes())
    for row in _rows("batch.csv")[:SINGLE_CALLS]:
        yield model.explain(row["item"], row["response"])


def evaluate() -> Iterator[object]:
    [item], rows = scoring.read_items("items.csv"), _rows("held-out.csv")
    human, machine = ([float(row[column]) for row in rows] for column in ("score", "machine_score"))
    for _ in range(2):
        yield scoring.evaluate(item.scale, human, machine)


def paraphrase() -> Iterator[object]:
    assessor = scoring.Assessor()
    for row in _rows("pairs.csv"):
        yield assessor.assess(row["source"], row["response"])


def _rows(file: str) -> list[dict[str, str]]:
    with Path(file).open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


if __name__ == "__main__":
    calls: Callable[[], Iterator[object]] = globals()[sys.argv[1]]
    clock: Callable[[], float] = getattr(time, sys.argv[2])
    print(*(clock() for _ in calls()))
