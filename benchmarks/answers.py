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
from benchmarks.datasets import Split, print_table

CONFIDENT = 0.8
MEANING = frozenset({
    "reversed relation", "negation", "hedged answers", "one wrong part or order",
    "terse or reworded right answer", "padding", "reworded", "terse", "opposite", "swapped roles", "vague",
    "wrong answer", "repeats the question", "one wrong part", "word list", "contradicts itself",
    "typos", "partly right", "extra detail", "converse", "yes or no", "reversed cause",
    "any three of a list",
})  # fmt: skip


class Result(NamedTuple):
    item: scoring.Item
    response: scoring.Response
    score: float
    confidence: float

    @property
    def error(self) -> float:
        return self.score - (self.response.score or 0)

    @property
    def kind(self) -> str:
        return self.response.id.partition(" ")[2]


def read_probes(path: Path, kind: str = "") -> Split:
    """Through files, as a teacher's would go, so that an editor's HTML is read as hers is.

    Only the kinds whose name has `kind` in it are read. A response's id ends with its kind.
    """
    with path.open(newline="", encoding="utf-8") as file:
        probes = [probe for probe in csv.DictReader(file) if kind in probe["kind"]]
    questions = [(probe["prompt"], probe["rubric"], probe["max_score"]) for probe in probes]
    ids = {question: f"q{at}" for at, question in enumerate(dict.fromkeys(questions))}
    with TemporaryDirectory() as folder:
        item_rows = [(name, name, *question) for question, name in ids.items()]
        items = scoring.read_items(
            _write(folder, ("item", "unit", "prompt", "rubric", "max_score"), item_rows)
        )
        rows = [
            (f"{at} {probe['kind']}", ids[questions[at]], probe["response"], probe["score"])
            for at, probe in enumerate(probes)
        ]
        responses = scoring.read_responses(_write(folder, ("id", "item", "response", "score"), rows), items)
    return Split(items, {item.id: [each for each in responses if each.item == item.id] for item in items})


def score_probes(probes: Split) -> list[Result]:
    results = []
    for item in probes.items:
        responses, model = probes.by_item[item.id], scoring.train([item]).items[item.id].model
        for response, machine in zip(
            responses, model.score(item.id, [r.text for r in responses]), strict=True
        ):
            results.append(Result(item, response, machine.score, machine.confidence))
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
        for name in (result.kind, *_groups(result.kind)):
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
    results = score_probes(read_probes(args.probes, args.kind))
    print_table(["kind", "probes", "right", "too high", "confident and wrong"], _rows(results))
    if args.wrong:
        print_table(
            ["kind", "rubric", "response", "should be", "scored", "confidence"],
            (
                [r.kind, repr(r.item.rubric), repr(r.response.text), r.response.score, r.score, r.confidence]
                for r in results
                if r.error
            ),
        )


if __name__ == "__main__":
    main()
