"""A random forest (Breiman 2001) and stochastic gradient boosting (Friedman 2002), kept as plain arrays."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats, Integers, check_shapes

MAX_DEPTH = 24
_FOREST_TREE = {"max_depth": MAX_DEPTH, "max_features": 0.15, "min_samples_leaf": 2}
_SCORES_A_TREE, _FOREST_SIZES = 20, (12, 40)
_BOOSTED_TREE = {"max_depth": 5, "max_features": 0.08}
_BOOSTED_A_BAGGED, _LEARNING_RATE, _SUBSAMPLE = 7, 0.06, 0.6
_SCORES_A_LEAF_SAMPLE, _LEAF_SIZES = 100, (2, 8)
# Ideas add up, which a forest follows poorly: an equal share costs about .01 of QWK.
_FOREST_WEIGHT = 0.2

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

    # A few responses are soon learned, and a small item should train at once.
    count = int(np.clip(len(target) // _SCORES_A_TREE, *_FOREST_SIZES))
    with config_context(skip_parameter_validation=True, assume_finite=True):
        grown = [
            *_bag(grow, target - base, count, random),
            *_boost(grow, matrix, target - base, _BOOSTED_A_BAGGED * count, random),
        ]
    return Trees.of(grown, base)


def _bag(
    grow: Callable[..., Any], target: Floats, count: int, random: np.random.RandomState
) -> Iterator[Weighted]:
    for _ in range(count):
        draws = np.bincount(random.randint(len(target), size=len(target)), minlength=len(target))
        yield (
            grow(target, draws.astype(float), **_FOREST_TREE),
            _FOREST_WEIGHT / count,
        )


def _boost(
    grow: Callable[..., Any], matrix: Floats, target: Floats, count: int, random: np.random.RandomState
) -> Iterator[Weighted]:
    residuals = target.copy()
    leaf = int(np.clip(len(target) // _SCORES_A_LEAF_SAMPLE, *_LEAF_SIZES))
    for _ in range(count):
        sample = (random.permutation(len(target)) < _SUBSAMPLE * len(target)).astype(float)
        tree = grow(residuals, sample, min_samples_leaf=leaf, **_BOOSTED_TREE)
        residuals -= _LEARNING_RATE * tree.predict(matrix).ravel()
        yield tree, (1 - _FOREST_WEIGHT) * _LEARNING_RATE
