"""A random forest (Breiman 2001) and stochastic gradient boosting (Friedman 2002), kept as plain arrays.

scikit-learn grows each tree. Its ensembles are not used: they train a third as fast (`benchmarks.trees`), and
its only booster with monotonic constraints keeps its trees private, so they could not be stored as arrays.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats, Integers, check_shapes

MAX_DEPTH = 24
FOREST_TREE = {"max_depth": MAX_DEPTH, "max_features": 0.15, "min_samples_leaf": 2}
_SCORES_A_TREE, _FOREST_SIZES = 20, (12, 40)
BOOSTED_TREE = {"max_depth": 5, "max_features": 0.08}
BOOSTED_A_BAGGED, LEARNING_RATE, _SUBSAMPLE = 7, 0.06, 0.6
_SCORES_A_LEAF_SAMPLE, _LEAF_SIZES = 100, (2, 8)
# Ideas add up, which a forest follows poorly: an equal share costs about .01 of QWK.
FOREST_WEIGHT = 0.2

Weighted = tuple[Any, float]
"""A scikit-learn tree, and what its values are multiplied by."""


class Trees(Struct, frozen=True, kw_only=True):
    """A sum of regression trees. Their nodes share the arrays, and a leaf is its own child."""

    width: int
    base: float
    roots: Integers
    feature: Integers
    threshold: Floats
    children: Integers
    value: Floats

    def __post_init__(self) -> None:
        size = self.value.size
        check_shapes(
            (self.roots, (self.roots.size,)),
            (self.children, (size, 2)),
            *((array, (size,)) for array in (self.feature, self.threshold, self.value)),
        )
        for indexes, limit in ((self.roots, size), (self.children, size), (self.feature, self.width)):
            if np.any((indexes < 0) | (indexes >= limit)):
                raise ValueError("a tree points outside itself")

    @classmethod
    def of(cls, grown: Sequence[Weighted], base: float) -> Self:
        trees = [tree for tree, _ in grown]
        starts = np.cumsum([0, *(tree.node_count for tree in trees)])
        children = np.concatenate([np.c_[tree.children_left, tree.children_right] for tree in trees])
        offsets = np.repeat(starts[:-1], np.diff(starts))[:, None]
        return cls(
            width=trees[0].n_features,
            base=base,
            roots=starts[:-1],
            feature=np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int32),
            threshold=np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
            children=np.where(children < 0, np.arange(starts[-1])[:, None], children + offsets).astype(
                np.int32
            ),
            value=np.concatenate([tree.value.ravel() * weight for tree, weight in grown]).astype(np.float32),
        )

    def predict(self, matrix: Floats) -> Floats:
        rows = np.arange(len(matrix))[:, None]
        nodes = np.tile(self.roots, (len(matrix), 1))
        for _ in range(MAX_DEPTH):
            goes_right = matrix[rows, self.feature[nodes]] > self.threshold[nodes]
            nodes = self.children[nodes, goes_right.astype(np.intp)]
        total: Floats = self.base + self.value[nodes].sum(axis=1, dtype=np.float64)
        return total


def grow_forest_and_booster(matrix: Floats, target: Floats, signs: Integers) -> Trees:
    """A blend of the two. A column whose sign is 1 can only raise a prediction, and -1 only lower it."""
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    random = np.random.RandomState(0)
    matrix = np.ascontiguousarray(matrix, np.float32)
    by_column = np.asfortranarray(matrix)
    base = float(target.mean())

    def grow(values: Floats, weights: Floats, **settings: float) -> Any:
        tree = DecisionTreeRegressor(random_state=random, monotonic_cst=signs, **settings)
        return tree.fit(by_column, values, sample_weight=weights, check_input=False).tree_

    count, leaf = ensemble_sizes(len(target))
    rows, residuals, grown = len(target), target - base, []
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for _ in range(count):
            bootstrap = np.bincount(random.randint(rows, size=rows), minlength=rows)
            grown.append((grow(residuals, bootstrap.astype(float), **FOREST_TREE), FOREST_WEIGHT / count))
        for _ in range(BOOSTED_A_BAGGED * count):
            subsample = random.permutation(rows) < _SUBSAMPLE * rows
            tree = grow(residuals, subsample.astype(float), min_samples_leaf=leaf, **BOOSTED_TREE)
            residuals -= LEARNING_RATE * tree.predict(matrix).ravel()
            grown.append((tree, (1 - FOREST_WEIGHT) * LEARNING_RATE))
    return Trees.of(grown, base)


def ensemble_sizes(scored: int) -> tuple[int, int]:
    """The forest's trees, and the least rows in a boosted leaf. A small item should train at once."""
    trees = np.clip(scored // _SCORES_A_TREE, *_FOREST_SIZES)
    return int(trees), int(np.clip(scored // _SCORES_A_LEAF_SAMPLE, *_LEAF_SIZES))
