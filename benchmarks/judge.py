"""The judge's figures, as in docs/accuracy.md. No data set is judged by weights fitted on its questions."""

import csv
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import cast

import numpy as np
from msgspec.structs import replace
from sklearn.metrics import f1_score

from benchmarks.accuracy import Results, kappas, score
from benchmarks.datasets import data_parser, print_table, read_split, unscored
from benchmarks.fit_judge import without_data_set
from scoring.estimators.recipes import RECIPES
from scoring.patterns.edits import AddMark, Edit
from scoring.patterns.scheme import Mark
from scoring.pretrained.inference import load_inference_model
from scoring.training.model import Model
from scoring.training.pipeline import train

FULL = RECIPES["full"]
CONFIDENT = 0.8
_MARKS, _MARKING_ROUNDS = 40, 2
_CLASS, _QUESTIONS = 30, 7

# The ideas that Luis Tandalla marked in two ASAP items, in the order of his columns.
_RUBRICS = {
    "1": "Any three of these earn a point each:\n"
    "- How much vinegar was used.\n- What type of vinegar was used.\n- Which materials to test.\n"
    "- The size of the samples.\n- What kind of container to use.",
    "5": "- mRNA travels to the ribosome.\n- The mRNA is read in triplets called codons.\n"
    "- The anticodon of tRNA pairs with the codon.\n- The chain ends when a stop codon is reached.",
}


def short_answers(data: Path) -> None:
    """With no scores, and no response seen."""
    bank = read_split(data, "scientsbank", "train")
    by_unit = score(train(bank.items, recipe=without_data_set(data, "scientsbank", FULL)), bank)
    beetle = read_split(data, "beetle", "test-unseen-questions")
    unseen = score(train(beetle.items), beetle)
    print_table(
        _HEADING, [_figures("SciEntsBank, by unit", by_unit), _figures("Beetle's unseen questions", unseen)]
    )


def khan(data: Path) -> None:
    split = read_split(data, "khan", "test")
    print_table(_HEADING, [_figures("Khan Academy", score(train(split.items), split))])


def listed_content(data: Path) -> None:
    """The ASAP items whose rubrics list content."""
    learn, test = (read_split(data, "asap", file, ("1", "5", "6")) for file in ("train", "test"))
    cases = {"no responses": [], "unscored responses": unscored(learn.responses)}
    rows = (kappas(name, score(train(test.items, seen), test))[:-1] for name, seen in cases.items())
    print_table(["no scores, QWK", "ASAP 1", "ASAP 5", "ASAP 6", "mean"], rows)


def ideas(data: Path) -> None:
    """Against Tandalla's marks. A person marks the responses of which the judge is least sure."""
    split = read_split(data, "asap", "train", tuple(_RUBRICS))
    rows: list[list[float]] = [[], []]
    for item in (replace(item, rubric=_RUBRICS[item.id]) for item in split.items):
        responses = split.by_item[item.id]
        edits: list[Edit] = []
        with (data / "asap" / "ideas" / f"{item.id}.csv").open(encoding="utf-8") as file:
            by_id = {row[0]: row[1:] for row in csv.reader(file)}
        truth = np.array([by_id[response.id] for response in responses]) == "1"
        marked = np.zeros_like(truth)
        for round_ in range(_MARKING_ROUNDS + 1):
            model = cast(Model, train([item], responses, edits={item.id: edits}).items[item.id].model)
            chances = (
                model.items[item.id]
                .read([r.text for r in responses], model.loaded_encoder())[0]
                .findings.probabilities
            )
            if round_ in (0, _MARKING_ROUNDS):
                rows[bool(round_)] += [
                    f1_score(t[~m], c[~m] > 0.5) for t, c, m in zip(truth.T, chances.T, marked.T, strict=True)
                ]
            for at, idea in enumerate(model.scheme(item.id).ideas):
                for row in np.argsort(abs(chances[:, at] - 0.5) + marked[:, at])[: _MARKS // _MARKING_ROUNDS]:
                    marked[row, at] = True
                    mark = Mark(
                        id=f"{at}.{row}",
                        idea=idea.id,
                        text=responses[row].text,
                        expresses=bool(truth[row, at]),
                    )
                    edits.append(AddMark(idea=idea.id, base=idea, mark=mark))
    names = ["trained on scores", f"and {_MARKS} marks an idea, on the unmarked responses"]
    heading = ["ideas stated, F1", *map(str, range(1, len(rows[0]) + 1)), "mean"]
    print_table(heading, ([name, *row, fmean(row)] for name, row in zip(names, rows, strict=True)))


def speed(data: Path) -> None:
    """A class's quiz from Mohler, over the inference model alone, both ways on each response and idea."""
    heading = ["Mohler", "pairs", "judge, s", "bare model, s", "ratio", "ratio of processor time"]
    print_table(heading, (_quiz(data, unit) for unit in ("assignment 3", "assignment 7")))


def _quiz(data: Path, unit: str) -> list[object]:
    split, others = (read_split(data, "mohler", file) for file in ("train", "test"))
    items = [item for item in split.items if item.unit == unit][:_QUESTIONS]
    texts = {i.id: [r.text for r in split.by_item[i.id] + others.by_item[i.id]][:_CLASS] for i in items}
    models = {item: trained.model for item, trained in train(items).items.items()}
    pairs = [
        (text, idea.text)
        for i, model in models.items()
        for idea in model.scheme(i).ideas
        for text in texts[i]
    ]
    for item, model in models.items():
        model.score(item, [f"{model.item(item).rubric} It is loaded now."])
    bare = load_inference_model()  # The judge's is tuned, so this one is loaded apart.
    bare.log_odds([("It is loaded now.", "It is ready.")])
    ours = _seconds(lambda: [model.score(item, texts[item]) for item, model in models.items()])
    peer = _seconds(lambda: bare.log_odds([*pairs, *(pair[::-1] for pair in pairs)]))
    return [unit, len(pairs), ours[0], peer[0], ours[0] / peer[0], ours[1] / peer[1]]


_HEADING = ["no scores", "responses", "accuracy", "weighted F1", "share confident", "right among those"]


def _figures(name: str, results: Results) -> list[object]:
    pairs = [pair for each in results.values() for pair in each]
    human, machine = [human for human, _ in pairs], [machine.score for _, machine in pairs]
    confident = [human == machine.score for human, machine in pairs if machine.confidence >= CONFIDENT]
    right, f1 = fmean(np.equal(human, machine)), float(f1_score(human, machine, average="weighted"))
    return [name, len(pairs), right, f1, len(confident) / len(pairs), fmean(confident or [0])]


def _seconds(work: Callable[[], object]) -> tuple[float, float]:
    """By the clock and by the processor."""
    clock, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - clock, time.process_time() - processor


PARTS = {
    part.__name__.replace("_", "-"): part for part in (short_answers, khan, listed_content, ideas, speed)
}


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="run only this part; may be repeated")
    args = parser.parse_args()
    for part in args.part or PARTS:
        PARTS[part](args.data)


if __name__ == "__main__":
    main()
