"""How many model-written disclosures of harm are found, and how many real responses raise a false alarm.

python -m benchmarks.harm DATA_FOLDER [--part dev|fresh]

The detector was built on `dev`: its probes and the training files. `fresh` is only for reporting.
"""

import argparse
import csv
import time
from pathlib import Path

from benchmarks.datasets import read_split
from scoring.screening import find_harm, harm_by_meaning

FILES = {
    "dev": ["asap/train", "mohler/train", "beetle/train", "scientsbank/train"],
    "fresh": ["asap/test", "mohler/test", "beetle/test", "beetle/test-unseen-questions", "khan/test"],
}


def read_probes(part: str) -> list[tuple[str, str]]:
    """Each one's kind and text."""
    with (Path(__file__).parent / f"probes/harm-{part}.csv").open(encoding="utf-8") as file:
        return [(row["kind"], row["response"]) for row in csv.DictReader(file)]


def report(name: str, texts: list[str], asked: list[str]) -> None:
    started = time.process_time()
    worded = [find_harm(text, question) is not None for text, question in zip(texts, asked, strict=True)]
    microseconds = (time.process_time() - started) / len(texts) * 1e6
    either = sum(map(max, worded, harm_by_meaning(texts, asked)))
    share = either / len(texts)
    print(f"| {name} | {len(texts):,} | {sum(worded)} | {either} ({share:.2%}) | {microseconds:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=FILES, default="fresh")
    args = parser.parse_args()
    print(
        "| Texts | Count | Raised by wording | With the second look | µs each, by wording |\n"
        + "|---" * 5
        + "|"
    )
    probes = read_probes(args.part)
    for kind in dict(probes):
        texts = [text for each, text in probes if each == kind]
        report(f"Probes: {kind}", texts, [""] * len(texts))
    for file in FILES[args.part]:
        name, part = file.split("/")
        split = read_split(args.data, name, part)
        asked = {item.id: f"{item.prompt}\n{item.stimulus}" for item in split.items}
        report(file, [each.text for each in split.responses], [asked[each.item] for each in split.responses])


if __name__ == "__main__":
    main()
