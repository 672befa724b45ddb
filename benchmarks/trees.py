"""The `paper` recipe's bagging and boosting against scikit-learn's ensembles, at the same settings."""

import time
from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor

from benchmarks.accuracy import score
from benchmarks.datasets import data_parser, print_table, read_split
from scoring import train
from scoring.arrays import Floats, Integers
from scoring.estimators import tree_ensemble, trees
from scoring.evaluation.agreement import pearson

Grower = Callable[[Floats, Floats, Integers], Any]


class LibraryTrees:
    """`GradientBoostingRegressor` takes no monotonic constraints, so the booster is the histogram one."""

    def __init__(self, matrix: Floats, target: Floats, signs: Integers) -> None:
        count, leaf = trees.ensemble_sizes(len(target))
        shared = {"monotonic_cst": signs, "random_state": 0}
        self.width = matrix.shape[1]
        self._forest = RandomForestRegressor(count, **trees.FOREST_TREE, **shared).fit(matrix, target)
        self._booster = HistGradientBoostingRegressor(
            learning_rate=trees.LEARNING_RATE,
            max_iter=trees.BOOSTED_A_BAGGED * count,
            min_samples_leaf=leaf,
            **trees.BOOSTED_TREE,
            **shared,
        ).fit(matrix, target)

    def predict(self, matrix: Floats) -> Any:
        forest, booster = self._forest.predict(matrix), self._booster.predict(matrix)
        return trees.FOREST_WEIGHT * forest + (1 - trees.FOREST_WEIGHT) * booster


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    growers: dict[str, Grower] = {"ours": trees.grow_forest_and_booster, "scikit-learn's": LibraryTrees}

    def row(name: str, items: list[str] | None, grower: str) -> list[object]:
        learn, test = (read_split(data, name, file, items) for file in ("train", "test"))
        with mock.patch.object(tree_ensemble, "grow_forest_and_booster", growers[grower]):
            start = time.process_time()
            training = train(learn.items, learn.responses, recipe="paper")
            seconds = time.process_time() - start
        pairs = [(human, m.raw_score) for each in score(training, test).values() for human, m in each]
        return [name, len(learn.items), grower, f"{seconds:.1f}", pearson(*np.transpose(pairs))]

    samples = {"asap": ["6"], "mohler": [item.id for item in read_split(data, "mohler", "train").items[:10]]}
    train(read_split(data, "mohler", "train").items[:1], recipe="patterns")  # Loads the language tools.
    rows = (row(name, items, grower) for name, items in samples.items() for grower in growers)
    print_table(["data", "items", "trees", "processor seconds to train", "test r"], rows)


if __name__ == "__main__":
    main()
