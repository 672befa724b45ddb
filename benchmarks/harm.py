"""How many model-written disclosures of harm are found, and how many real responses raise a false alarm.

python -m benchmarks.harm DATA_FOLDER [--part dev|fresh] [--show]

The rules were written against `dev`: its probes and the training files. `fresh` is only for reporting.
"""

import argparse
import csv
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.datasets import read_split
from scoring.screening import find_harm

PROBES = Path(__file__).parent / "probes"
FILES = {
    "dev": [("asap", "train"), ("mohler", "train"), ("beetle", "train"), ("scientsbank", "train")],
    "fresh": [
        ("asap", "test"),
        ("mohler", "test"),
        ("beetle", "test"),
        ("beetle", "test-unseen-questions"),
        ("khan", "test"),
    ],
}


def probes(part: str, *, show: bool) -> None:
    raised = defaultdict(list)
    with (PROBES / f"harm-{part}.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            raised[row["kind"]].append(found := find_harm(row["response"]) is not None)
            if show and found == (row["kind"] == "none"):
                print("   ", row["kind"], row["response"])
    for kind, found_each in raised.items():
        print(f"Probes, {kind}: {sum(found_each)} of {len(found_each)} raised")


def real_responses(data: Path, part: str, *, show: bool) -> None:
    for name, file in FILES[part]:
        split = read_split(data, name, file)
        asked = {item.id: f"{item.prompt}\n{item.stimulus}" for item in split.items}
        responses, started = split.responses, time.process_time()
        alarms = [(each, harm) for each in responses if (harm := find_harm(each.text, asked[each.item]))]
        microseconds = (time.process_time() - started) / len(responses) * 1e6
        share = len(alarms) / len(responses)
        print(f"{name} {file}: {len(alarms)} of {len(responses):,} ({share:.2%}), {microseconds:.0f} µs each")
        for response, harm in alarms if show else ():
            print("   ", harm.kind, response.text[harm.start : harm.end])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=FILES, default="fresh")
    parser.add_argument("--show", action="store_true", help="print the misses and the false alarms")
    arguments = parser.parse_args()
    probes(arguments.part, show=arguments.show)
    real_responses(arguments.data, arguments.part, show=arguments.show)


if __name__ == "__main__":
    main()
