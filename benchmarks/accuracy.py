"""Accuracy on ASAP, Mohler and Beetle, as in docs/accuracy.md. All the parts take about 20 minutes."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean, median
from typing import cast

import numpy as np
from msgspec.structs import replace
from sklearn.metrics import f1_score

from benchmarks.datasets import Split, data_parser, print_table, read_split, unscored
from benchmarks.fit_judge import without_data_set
from scoring.estimators.kernel_regression import KernelPredictor
from scoring.estimators.recipes import RECIPES, Recipe
from scoring.estimators.tree_ensemble import TreeEnsemble
from scoring.evaluation.agreement import mean_qwk, pearson, qwk, rmse
from scoring.items import Response
from scoring.pretrained.encoder import load_encoder
from scoring.training.model import Model
from scoring.training.pipeline import train
from scoring.training.results import MachineScore, Training

Pairs = list[tuple[float, MachineScore]]
Results = dict[str, Pairs]
"""For each item, human scores beside the machine's."""

FULL, PATTERNS, PAPER = RECIPES["full"], RECIPES["patterns"], RECIPES["paper"]
NO_ENCODER = replace(FULL, uses_encoder=False)
_RESCORED = 0.2


class Benchmark:
    def __init__(self, data: Path, only: Sequence[str] | None, draws: int) -> None:
        self._data, self._draws = data, draws
        self._train, self._test = (read_split(data, "asap", file, only) for file in ("train", "test"))
        self._heading = ["ASAP, QWK", *(item.id for item in self._test.items), "mean", "plain mean"]

    def full(self) -> None:
        """`full` on ASAP, and what its confidence is worth."""
        training = train(self._train.items, self._train.responses)
        tested = score(training, self._test)
        rescored = {item: _rescore(pairs) for item, pairs in tested.items()}
        print_table(self._heading, [
            kappas("`full`, cross-validated", held_out(training, self._train)),
            kappas("`full`, test", tested),
            kappas(f"after a person rescores the least confident {_RESCORED:.0%}", rescored),
        ])  # fmt: skip
        print_table(["confidence", "responses", "mean confidence", "same score"], _reliability(tested))

    def patterns(self) -> None:
        print_table(self._heading, self._asap({"`patterns`": PATTERNS}))

    def paper(self) -> None:
        recipes = {
            "`paper`, both": PAPER,
            "`paper`, no patterns": replace(PAPER, estimators=(TreeEnsemble("none"),), mines_patterns=False),
            "`paper`, token patterns": replace(PAPER, estimators=(TreeEnsemble("token"),)),
            "`paper`, phrase patterns": replace(PAPER, estimators=(TreeEnsemble("phrase"),)),
        }
        print_table(self._heading, self._asap(recipes))

    def parts(self) -> None:
        """Judged by correlation, since a part of a model has no cut points of its own."""
        plain, whole = (train(self._train.items, self._train.responses, recipe=r) for r in (NO_ENCODER, FULL))
        trainings = {
            "scheme and terms, without the encoder": plain,
            "with the encoder, ordinal regression": _cut_down(whole, slice(0, 1)),
            "with the encoder, least squares": _cut_down(whole, slice(1, 2)),
            "both regressions": _cut_down(whole, slice(0, 2)),
            "both and the networks: `full`": whole,
        }

        def row(name: str, training: Training) -> list[object]:
            each = [
                pearson(_human(pairs), _raw(pairs)) or 0.0 for pairs in score(training, self._test).values()
            ]
            return [name, *each, mean_qwk(each), fmean(each)]

        print_table(["ASAP test, r", *self._heading[1:]], (row(*each) for each in trainings.items()))
        print_table(self._heading, [kappas("`full` without the encoder, test", score(plain, self._test))])

    def curve(self) -> None:
        """So many responses an item, scored by one rater, and no others."""

        def row(count: int) -> list[object]:
            trainings = (train(self._train.items, self._draw(count, seed)) for seed in range(self._draws))
            draws = np.array([kappas("", score(training, self._test))[1:] for training in trainings], float)
            return [f"{count} scored", *draws.mean(axis=0).tolist()]

        print_table(self._heading, map(row, (30, 100, 300)))

    def unscored(self) -> None:
        """From the rubric alone."""
        items = [item for item in self._test.items if item.id in ("1", "5", "6")]
        asap = Split(items, self._test.by_item)
        beetle = read_split(self._data, "beetle", "test-unseen-questions")
        cases = [("no responses", [], []), ("unscored responses", self._train.responses, beetle.responses)]

        def rows() -> Iterator[list[object]]:
            for recipe in (FULL, PATTERNS):
                for name, some, others in cases:
                    first = score(train(items, unscored(some), recipe=recipe), asap)
                    second = train(beetle.items, unscored(others), recipe=recipe)
                    yield [*kappas(f"`{recipe.name}`, {name}", first)[:-1], _f1(score(second, beetle))]

        print_table(["no scores", *(f"ASAP {item.id}" for item in items), "mean", "Beetle unseen F1"], rows())

    def mohler(self) -> None:
        def row(name: str, recipe: Recipe, prefix: str, per_unit: bool) -> list[object]:
            learn, test = (read_split(self._data, "mohler", prefix + file) for file in ("train", "test"))
            training = train(
                learn.items,
                learn.responses,
                recipe=without_data_set(self._data, "mohler", recipe),
                per_unit=per_unit,
            )
            results = score(training, test)
            pairs = [pair for each in results.values() for pair in each]
            human, raw, rounded = _human(pairs), _raw(pairs), _machine(pairs)
            by_question = median(rmse(_human(each), _raw(each)) or 0 for each in results.values())
            return [
                name,
                pearson(human, raw),
                rmse(human, raw),
                by_question,
                pearson(human, rounded),
                rmse(human, rounded),
            ]

        runs = [
            ("`full`, 80/20", FULL, "", False),
            ("`full`, 50/50", FULL, "half-", False),
            ("`full` without the encoder, 80/20", NO_ENCODER, "", False),
            ("`patterns`, 80/20", PATTERNS, "", False),
            ("`paper`, 80/20, per unit", PAPER, "", True),
            ("`paper`, 50/50, per item", PAPER, "half-", False),
        ]
        heading = ["Mohler", "r", "RMSE", "median RMSE", "r, machine scores", "RMSE, machine scores"]
        print_table(heading, (row(*run) for run in runs))

    def beetle(self) -> None:
        learn, test = (read_split(self._data, "beetle", file) for file in ("train", "test"))

        def row(name: str, recipe: Recipe) -> list[object]:
            training = train(
                learn.items, learn.responses, recipe=without_data_set(self._data, "beetle", recipe)
            )
            return [name, _f1(held_out(training, learn)), _f1(score(training, test))]

        runs = {"`full`": FULL, "`full` without the encoder": NO_ENCODER, "`patterns`": PATTERNS}
        print_table(["Beetle, weighted F1", "cross-validated", "test"], (row(*run) for run in runs.items()))

    def _asap(self, recipes: dict[str, Recipe]) -> Iterator[list[object]]:
        for name, recipe in recipes.items():
            training = train(self._train.items, self._train.responses, recipe=recipe)
            yield kappas(f"{name}, cross-validated", held_out(training, self._train))
            yield kappas(f"{name}, test", score(training, self._test))

    def _draw(self, count: int, seed: int) -> Iterator[Response]:
        for item in self._train.items:
            responses = self._train.by_item[item.id]
            yield from (replace(r, score2=None) for r in random.Random(seed).sample(responses, count))


def score(training: Training, test: Split) -> Results:
    results = {}
    for item in test.items:
        responses = test.by_item[item.id]
        scores = training.items[item.id].model.score(item.id, [response.text for response in responses])
        results[item.id] = [
            (r.score, s) for r, s in zip(responses, scores, strict=True) if r.score is not None
        ]
    return results


def held_out(training: Training, split: Split) -> Results:
    human = {(r.item, r.id): r.score for r in split.responses if r.score is not None}
    return {
        item: [(human[item, held.response], held.machine) for held in trained.held_out]
        for item, trained in training.items.items()
    }


def kappas(name: str, results: Results) -> list[object]:
    each = [qwk(_human(pairs), _machine(pairs)) or 0.0 for pairs in results.values()]
    return [name, *each, mean_qwk(each), fmean(each)]


def _cut_down(training: Training, kept: slice) -> Training:
    """`full` with only some of its regressions, and no network."""
    items = {}
    for item_id, trained in training.items.items():
        model = cast(Model, trained.model)
        predictor = cast(KernelPredictor, model.items[item_id].predictors[0])
        part = replace(
            model.items[item_id],
            predictors=(replace(predictor, regressions=predictor.regressions[kept], convnet=None),),
        )
        items[item_id] = replace(trained, model=replace(model, items={item_id: part}))
    return Training(items)


def _rescore(pairs: Pairs) -> Pairs:
    ranked = sorted(pairs, key=lambda pair: pair[1].confidence)
    cut = round(_RESCORED * len(pairs))
    return [(human, replace(machine, score=human)) for human, machine in ranked[:cut]] + ranked[cut:]


def _reliability(results: Results) -> Iterator[list[object]]:
    bands: dict[int, Pairs] = defaultdict(list)
    for human, machine in (pair for pairs in results.values() for pair in pairs):
        bands[min(max(int(machine.confidence * 10), 3), 9)].append((human, machine))
    for band, pairs in sorted(bands.items()):
        same = fmean(human == machine.score for human, machine in pairs)
        name = f"{band / 10 if band > 3 else 0} to {(band + 1) / 10}"
        yield [name, len(pairs), fmean(machine.confidence for _, machine in pairs), same]


def _f1(results: Results) -> float:
    pairs = [pair for each in results.values() for pair in each]
    return float(f1_score(_human(pairs), _machine(pairs), average="weighted"))


def _human(pairs: Pairs) -> list[float]:
    return [human for human, _ in pairs]


def _machine(pairs: Pairs) -> list[float]:
    return [machine.score for _, machine in pairs]


def _raw(pairs: Pairs) -> list[float]:
    return [machine.raw_score for _, machine in pairs]


PARTS: dict[str, Callable[[Benchmark], None]] = {
    name: getattr(Benchmark, name)
    for name in ("full", "patterns", "paper", "parts", "curve", "unscored", "mohler", "beetle")
}


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="run only this part; may be repeated")
    parser.add_argument("--item", action="append", help="only this ASAP item; may be repeated")
    parser.add_argument("--draws", type=int, default=5, help="for each point of the learning curve")
    args = parser.parse_args()
    # The same test responses are scored by many models, and nothing is timed here.
    encoder = load_encoder()
    vars(encoder)["_encode"] = cache(encoder._encode)
    benchmark = Benchmark(args.data, args.item, args.draws)
    for part in args.part or PARTS:
        PARTS[part](benchmark)


if __name__ == "__main__":
    main()
