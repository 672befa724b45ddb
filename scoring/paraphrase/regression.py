"""The paper's statistics: correlations, hierarchical regression and curves. NaN is a missing rating."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct
from scipy.special import fdtrc

from scoring.arrays import Booleans, Floats
from scoring.evaluation.agreement import floats, pearson, varies

_BANDS = 5


class RegressionStep(Struct, frozen=True, kw_only=True):
    """A regression once one more predictor has entered."""

    predictor: str
    r_squared: float
    adjusted: float
    added: float
    """The share of the variance that this predictor adds."""
    p: float
    """Of the F test on that."""
    weight: float
    """Its weight in the last step."""
    test_r: float | None


class HierarchicalRegression(Struct, frozen=True):
    n: int
    steps: tuple[RegressionStep, ...]


class CurveFit(Struct, frozen=True):
    r_squared: dict[str, float]
    """By the curve's shape."""
    bands: tuple[tuple[float, float, int, float], ...]
    """The lower and upper end of a band of the predictor, its number of pairs, and their mean rating."""


def correlation(one: Floats, other: Floats, rows: Booleans) -> float | None:
    known = rows & ~np.isnan(one + other)
    return pearson(one[known], other[known])


def hierarchy(
    target: Floats, predictors: Mapping[str, Floats], train: Booleans, test: Booleans
) -> HierarchicalRegression | None:
    """Enter the predictors in order, on the training rows that have them all. None if there are too few."""
    rows = train & ~np.isnan(target + sum(predictors.values()))
    n = int(rows.sum())
    if n < len(predictors) + 3 or not varies(target[rows]):
        return None
    design = np.column_stack([np.ones(len(target)), *predictors.values()])
    last_weights = _fit(design[rows], target[rows])[0]
    steps: list[RegressionStep] = []
    for count, name in enumerate(predictors, 1):
        weights, explained = _fit(design[rows, : count + 1], target[rows])
        added, freedom = max(explained - (steps[-1].r_squared if steps else 0), 0), n - count - 1
        steps.append(
            RegressionStep(
                predictor=name,
                r_squared=explained,
                adjusted=1 - (1 - explained) * (n - 1) / freedom,
                added=added,
                p=float(fdtrc(1, freedom, added * freedom / max(1 - explained, 1e-12))),
                weight=float(last_weights[count]),
                test_r=correlation(design[:, : count + 1] @ weights, target, test),
            )
        )
    return HierarchicalRegression(n, tuple(steps))


def curve(target: Floats, predictor: Floats, rows: Booleans) -> CurveFit | None:
    known = rows & ~np.isnan(target + predictor)
    x, y = floats(predictor[known]), floats(target[known])
    if len(x) < 5 or not (varies(x) and varies(y)):
        return None

    def explained(outcome: Floats, *terms: Floats) -> float:
        return _fit(np.column_stack([np.ones(len(x)), *terms]), outcome)[1]

    shapes = {
        "line": explained(y, x),
        "parabola": explained(y, x, x**2),
        # The S-curve of statistics packages: ln y = a + b / x.
        "S-curve": explained(np.log(_positive(y)), 1 / _positive(x)),
    }
    edges = np.linspace(x.min(), x.max(), _BANDS + 1)
    band = np.digitize(x, edges[1:-1])
    bands = (
        (float(edges[at]), float(edges[at + 1]), int((band == at).sum()), float(y[band == at].mean()))
        for at in np.unique(band)
    )
    return CurveFit(shapes, tuple(bands))


def _positive(values: Floats) -> Floats:
    return values if values.min() > 0 else values - values.min() + 1


def _fit(design: Floats, target: Floats) -> tuple[Floats, float]:
    """The least-squares weights, and the share of the variance that they explain."""
    weights = np.linalg.lstsq(design, target)[0]
    return weights, float(1 - np.var(target - design @ weights) / np.var(target))
