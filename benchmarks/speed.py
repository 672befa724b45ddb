"""Training and scoring times over a baseline script's in the same run; and memory at two sizes.

Every measurement has a process of its own and an empty vector cache, so start-up and encoding count.
"""

import csv
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from unittest.mock import patch

from benchmarks.datasets import data_parser, print_table, read_split
from scoring.items import Item, Response
from scoring.pretrained.encoder import load_encoder
from scoring.text import vectors
from scoring.training.model import load_model
from scoring.training.pipeline import train

Figures = dict[str, float]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--baseline", type=Path, help="default: bench/baseline.py beside DATA_FOLDER")
    parser.add_argument("--item", action="append", help="an ASAP item; may be repeated (default: 1)")
    parser.add_argument("--responses", type=int, help="train on only the first so many (default: all)")
    parser.add_argument("--scaling", action="store_true", help="train on 2,000 and 20,000 responses instead")
    args = parser.parse_args()
    names = args.item or ["1"]
    if args.scaling:
        print_table(
            ["responses", "training, s", "over the first", "peak memory, GB"], _scaling(args.data, names[0])
        )
        return
    baseline = args.baseline or args.data.resolve().parent / "bench" / "baseline.py"
    rows = (row for name in names for row in _compare(args.data, baseline, name, args.responses))
    print_table(["ASAP item", "measure", "ours", "peer", "ratio"], rows)


def _compare(data: Path, baseline: Path, name: str, count: int | None) -> Iterator[list[object]]:
    learn, test = (read_split(data, "asap", file, [name]) for file in ("train", "test"))
    texts = [response.text for response in test.responses]
    responses = learn.responses[:count]
    peer = _baseline(baseline, responses, data / "asap" / "test.csv")
    for recipe in ("full", "patterns"):
        ours = _apart(_measure, learn.items[0], responses, texts, recipe)
        rate = (
            ("the bare encoder", ours["bare"])
            if recipe == "full"
            else ("the baseline", peer["responses_per_s"])
        )
        for measure, mine, theirs in (
            ("training with cross-validation, s", ours["train"], peer["train_s"]),
            ("one response, ms", ours["one"], peer["one_response_ms"]),
            (f"responses a second, beside {rate[0]}", ours["rate"], rate[1]),
        ):
            yield [name, f"`{recipe}`: {measure}", f"{mine:,.1f}", f"{theirs:,.1f}", f"{mine / theirs:.2f}"]


def _baseline(script: Path, responses: Sequence[Response], test: Path) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        with (learn := Path(folder, "train.csv")).open("w", newline="", encoding="utf-8") as file:
            rows = ((each.item, each.text, f"{each.score:g}") for each in responses)
            csv.writer(file).writerows([("item", "response", "score"), *rows])
        command = [sys.executable, script, learn, test, responses[0].item]
        figures: Figures = json.loads(
            subprocess.run([*map(str, command)], capture_output=True, check=True).stdout
        )
    return figures


def _scaling(data: Path, name: str) -> Iterator[list[object]]:
    split = read_split(data, "asap", "train", [name])
    first = 0.0
    for count in (2_000, 20_000):
        figures = _apart(_measure, split.items[0], _spliced(split.responses, count), [], "full")
        first = first or figures["train"]
        yield [
            f"{count:,}",
            f"{figures['train']:.1f}",
            f"{figures['train'] / first:.1f}",
            f"{figures['memory']:.2f}",
        ]


def _spliced(responses: Sequence[Response], count: int) -> list[Response]:
    """Distinct responses of the usual length: the start of one and the end of another with its score."""
    draw = random.Random(0)
    made: dict[str, Response] = {}
    while len(made) < count:
        one, other = draw.sample(responses, 2)
        if one.score == other.score:
            start, end = one.text.split(), other.text.split()
            made[" ".join(start[: len(start) // 2] + end[len(end) // 2 :])] = one
    return [
        Response(id=str(at), item=r.item, text=text, score=r.score)
        for at, (text, r) in enumerate(made.items())
    ]


def _apart(work: Callable[..., Figures], *arguments: object) -> Figures:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def _measure(item: Item, responses: list[Response], texts: list[str], recipe: str) -> Figures:
    import resource  # Not on Windows.

    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(vectors, "cache_folder", lambda _: Path(folder)),
    ):
        started = time.perf_counter()
        trained = train([item], responses, recipe=recipe).items[item.id].model
        figures = {"train": time.perf_counter() - started}
    unit = 1 if sys.platform == "darwin" else 1024
    figures["memory"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    if texts:
        model = load_model(trained.to_bytes())
        figures["rate"] = len(texts) / _seconds(model.score, item.id, texts)
        # Spaces make each a text that no cache has met.
        figures["one"] = 1000 * median(_seconds(model.score, item.id, [f"{text} "]) for text in texts[:100])
        figures["bare"] = len(texts) / _seconds(load_encoder().encode, [f"{text}  " for text in texts])
    return figures


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
