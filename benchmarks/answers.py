"""Short keys and rubric conventions, scored with no human scores.

The probe file has the columns kind, prompt, rubric, max_score, response and score.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import scoring
from benchmarks.datasets import print_table

CONFIDENT = 0.8
MEANING = frozenset({
    "reversed relation", "negation", "hedged answers", "one wrong part or order",
    "terse or reworded right answer", "padding",
})  # fmt: skip


class Result(NamedTuple):
    probe: dict[str, str]
    score: float
    confidence: float

    @property
    def error(self) -> float:
        return self.score - float(self.probe["score"])


def score_probes(probes: Sequence[dict[str, str]]) -> list[Result]:
    """Through files, as a teacher's would go, so that an editor's HTML is read as hers is."""
    questions = [(probe["prompt"], probe["rubric"], probe["max_score"]) for probe in probes]
    ids = {question: f"q{at}" for at, question in enumerate(dict.fromkeys(questions))}
    with TemporaryDirectory() as folder:
        item_rows = [(name, *question) for question, name in ids.items()]
        items = scoring.read_items(_write(folder, ("item", "prompt", "rubric", "max_score"), item_rows))
        rows = [(str(at), ids[questions[at]], probe["response"]) for at, probe in enumerate(probes)]
        responses = scoring.read_responses(_write(folder, ("id", "item", "response"), rows), items)
    training = scoring.train(items, [])
    results = []
    for response in responses:
        (machine,) = training.items[response.item].model.score(response.item, [response.text])
        results.append(Result(probes[int(response.id)], machine.score, machine.confidence))
    return results


def _write(folder: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Path:
    path = Path(folder, f"{header[0]}.csv")
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def _groups(kind: str) -> list[str]:
    if kind in MEANING:
        return ["**meaning**", "**all**"]
    return ["**rubric wording**" if "rubric" in kind else "**values**", "**rubrics and values**", "**all**"]


def _rows(results: Sequence[Result]) -> Iterator[list[object]]:
    by_kind: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        for name in (result.probe["kind"], *_groups(result.probe["kind"])):
            by_kind[name].append(result)
    for name in sorted(by_kind, key=lambda name: (name.startswith("*"), name == "**all**", name)):
        own = by_kind[name]
        yield [
            name,
            len(own),
            sum(not each.error for each in own) / len(own),
            sum(each.error > 0 for each in own) / len(own),
            sum(bool(each.error) and each.confidence >= CONFIDENT for each in own),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("probes", metavar="PROBES.csv", type=Path)
    parser.add_argument("--kind", default="", help="only the kinds whose name has this in it")
    parser.add_argument("--wrong", action="store_true", help="list the probes that were scored wrongly")
    args = parser.parse_args()
    with args.probes.open(newline="", encoding="utf-8") as file:
        results = score_probes([probe for probe in csv.DictReader(file) if args.kind in probe["kind"]])
    print_table(["kind", "probes", "right", "too high", "confident and wrong"], _rows(results))
    if args.wrong:
        print_table(
            ["kind", "rubric", "response", "should be", "scored", "confidence"],
            (
                [
                    probe["kind"],
                    repr(probe["rubric"]),
                    repr(probe["response"]),
                    probe["score"],
                    f"{score:g}",
                    sure,
                ]
                for probe, score, sure in results
                if score != float(probe["score"])
            ),
        )


if __name__ == "__main__":
    main()
