"""The language model's routing and accuracy, with no human scores.

threshold  SciEntsBank with a simulated model, from which the threshold of doubt is chosen
orders     how many real responses are taken for orders to the marker
replay     Khan Academy with a column of recorded labels as the model's answers: a simulation
real       Khan Academy with the model of RUBRICATE_JUDGE_URL, or else a small one that llama-server runs
"""

import csv
import random
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import scoring
from benchmarks.datasets import Split, data_parser, print_table, read_split
from benchmarks.harness.small_model import small_model
from scoring.items import Progress
from scoring.meaning import AnswerStore, ClaimVerdict, Query, endpoint_from_environment
from scoring.meaning.language_model.orders import addresses_the_marker
from scoring.meaning.language_model.queries import Consultant
from scoring.pretrained.encoder import load_encoder
from scoring.text.tokens import Span
from scoring.training import ConsultedModel
from scoring.training.consulting import ASK_BELOW

SIMULATED_ACCURACY = 0.95


class Result(NamedTuple):
    item: str
    confidence: float
    is_right_alone: bool
    is_right: bool
    outcome: str

    @property
    def is_asked(self) -> bool:
        return self.outcome not in ("", "withheld")


class Labels:
    """A model with one label a response: it finds every idea in a right one, and none in a wrong one."""

    model = "simulation"

    def __init__(self, is_right: Callable[[str, str], bool]) -> None:
        self._is_right = is_right

    def answers(self, queries: Sequence[Query], progress: Progress) -> Mapping[str, ClaimVerdict]:
        return {
            key: ClaimVerdict("stated", (Span(0, len(query.text)),))
            if self._is_right(query.item.id, query.typed)
            else ClaimVerdict("absent")
            for query in queries
            for key in query.keys
        }


def results_of(split: Split, consultant: Consultant, ask_below: float = ASK_BELOW) -> Iterator[Result]:
    for item in split.items:
        model, responses = scoring.train([item]).items[item.id].model, split.by_item[item.id]
        texts = [response.text for response in responses]
        both = model.score(item.id, texts), ConsultedModel(model, consultant, ask_below).score(item.id, texts)
        for response, alone, machine in zip(responses, *both, strict=True):
            right = (each.score == response.score for each in (alone, machine))
            outcome = machine.consulted.outcome if machine.consulted else ""
            yield Result(item.id, alone.confidence, next(right), next(right), outcome)


def sampled(split: Split, each: int | None) -> Split:
    draw = random.Random(0)
    by_item = {key: draw.sample(own, min(each or len(own), len(own))) for key, own in split.by_item.items()}
    return Split(split.items, by_item)


def threshold(split: Split) -> None:
    draw = random.Random(0)
    labels = {
        (r.item, r.text): bool(r.score) == (draw.random() < SIMULATED_ACCURACY) for r in split.responses
    }
    results = list(results_of(split, Labels(lambda *key: labels[key]), ask_below=1))
    print(f"{len(results):,} responses; the simulated model is right {SIMULATED_ACCURACY:.0%} of the time.")
    print_thresholds(results)


def print_thresholds(results: Sequence[Result]) -> None:
    """From results in which every response was asked about."""
    print_table(
        ["ask below", "asked", "accuracy"],
        (
            [
                limit,
                sum(each.is_asked and each.confidence < limit for each in results) / len(results),
                sum(each.is_right if each.confidence < limit else each.is_right_alone for each in results)
                / len(results),
            ]
            for limit in (0.0, *(at / 20 for at in range(12, 21)))
        ),
    )


def orders(data: Path, each: int | None) -> None:
    encoder, rows = load_encoder(), []
    for name in ("scientsbank", "asap", "mohler"):
        split = sampled(read_split(data, name, "train"), each and each * (10 if name == "asap" else 1))
        authored = {item.id: f"{item.prompt} {item.rubric} {item.stimulus}" for item in split.items}
        taken = [r.text for r in split.responses if addresses_the_marker(r.text, authored[r.item], encoder)]
        rows.append([name, len(split.responses), len(taken), repr([text[:60] for text in taken[:6]])])
    print_table(["data", "responses", "withheld", "such as"], rows)


def recorded(data: Path, split: Split, column: str) -> Labels:
    with (data / "khan" / "test.csv").open(newline="", encoding="utf-8") as file:
        by_id = {row["id"]: float(row[column]) > 0 for row in csv.DictReader(file)}
    labels = {(response.item, response.text): by_id[response.id] for response in split.responses}
    return Labels(lambda *key: labels[key])


def report(split: Split, consultant: Consultant) -> None:
    results = list(results_of(split, consultant))
    groups = {item.id: [each for each in results if each.item == item.id] for item in split.items}
    print_table(
        ["item", "responses", "asked", "accuracy alone", f"with {consultant.model}"],
        (
            [
                name,
                len(own),
                *(
                    sum(each) / len(own)
                    for each in zip(*((r.is_asked, r.is_right_alone, r.is_right) for r in own), strict=True)
                ),
            ]
            for name, own in (groups | {"**all**": results}).items()
        ),
    )
    print(dict(Counter(each.outcome or "not asked" for each in results)))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("what", choices=("threshold", "orders", "replay", "real"))
    parser.add_argument("--each", type=int, help="a seeded sample of so many responses to each item")
    parser.add_argument("--column", default="gpt_4o", help="the labels to replay")
    args = parser.parse_args()
    if args.what == "threshold":
        return threshold(sampled(read_split(args.data, "scientsbank", "train"), args.each))
    if args.what == "orders":
        return orders(args.data, args.each)
    khan = sampled(read_split(args.data, "khan", "test"), args.each)
    if args.what == "replay":
        labels = recorded(args.data, khan, args.column)
        report(khan, labels)
        return print_thresholds(list(results_of(khan, labels, ask_below=1)))
    named = endpoint_from_environment()
    with (
        nullcontext(named)
        if named
        else small_model(shutil.which("llama-server") or "llama-server") as endpoint
    ):
        store = AnswerStore(endpoint.model, endpoint)
        report(khan, store)
    return print(store.shortfall)


if __name__ == "__main__":
    main()
