"""How closely two sets of scores agree. Each function returns None where its figure is undefined.

A human score may lie between two points of the scale, as the mean of two raters does. Figures that
count matches take it at the nearest point; the others take it as it is.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.items import Scale

Floats = NDArray[np.float64]
Scores = Sequence[float] | NDArray[np.number]


def floats(scores: Scores | Sequence[float | None]) -> Floats:
    """The scores as an array, with NaN for a missing one."""
    return np.asarray(scores, dtype=np.float64)


def varies(scores: Scores) -> bool:
    return len(scores) > 1 and bool(np.ptp(scores) > 0)


def positions(scores: Scores, scale: Scale) -> NDArray[np.intp]:
    """Where each score's nearest point stands in `scale.points`."""
    distinct, inverse = np.unique(floats(scores), return_inverse=True)
    return np.array([scale.index(score) for score in distinct], dtype=np.intp)[inverse]


def nearest(scores: Scores, scale: Scale) -> Floats:
    return floats(scale.points)[positions(scores, scale)]


def qwk(human: Scores, machine: Scores) -> float | None:
    """Quadratic weighted kappa.

    This form, from moments, equals the one from a table of counts. It needs no scale, so half points and
    unused points are weighted by their true distance.
    """
    first, second = floats(human), floats(machine)
    if len(first) < 2 or not varies(np.concatenate([first, second])):
        return None
    by_chance = first.var() + second.var() + (first.mean() - second.mean()) ** 2
    return float(1 - np.mean((first - second) ** 2) / by_chance)


def mean_qwk(kappas: Iterable[float | None]) -> float | None:
    """The ASAP competition's mean of items' QWKs: averaged after Fisher's transformation."""
    stretched = [math.atanh(min(max(kappa, -0.999), 0.999)) for kappa in kappas if kappa is not None]
    return math.tanh(sum(stretched) / len(stretched)) if stretched else None


def confusion(human: Scores, machine: Scores, scale: Scale) -> NDArray[np.intp]:
    """Counts with a row for each human score and a column for each machine score."""
    size = len(scale.points)
    cells = positions(human, scale) * size + positions(machine, scale)
    return np.bincount(cells, minlength=size * size).reshape(size, size)


def agreement(human: Scores, machine: Scores, scale: Scale, within: int = 0) -> float | None:
    """The share of scores that are at most `within` steps of the scale apart."""
    gaps = np.abs(positions(human, scale) - positions(machine, scale))
    return float(np.mean(gaps <= within)) if len(gaps) else None


def kappa(human: Scores, machine: Scores, scale: Scale) -> float | None:
    """Cohen's kappa, unweighted."""
    counts = confusion(human, machine, scale)
    total = int(counts.sum())
    by_chance = int(counts.sum(axis=0) @ counts.sum(axis=1))
    if total < 2 or by_chance == total**2:
        return None
    return (int(counts.trace()) * total - by_chance) / (total**2 - by_chance)


def pearson(human: Scores, machine: Scores) -> float | None:
    first, second = floats(human), floats(machine)
    return float(np.corrcoef(first, second)[0, 1]) if varies(first) and varies(second) else None


def rmse(human: Scores, machine: Scores) -> float | None:
    return math.sqrt(np.mean((floats(human) - floats(machine)) ** 2)) if len(human) else None


def smd(human: Scores, machine: Scores) -> float | None:
    """The machine's mean less the human mean, in standard deviations of the human scores."""
    first = floats(human)
    return float((floats(machine).mean() - first.mean()) / first.std(ddof=1)) if varies(first) else None


def prmse(human: Scores, second: Scores, machine: Scores) -> float | None:
    """How much of the variance of true scores the machine explains, once raters' own error is removed.

    `second` is NaN where only one rater scored (Loukina et al., 2020).
    """
    ratings = np.column_stack([floats(human), floats(second)])
    raters = np.sum(~np.isnan(ratings), axis=1)
    responses, total = len(raters), raters.sum()
    if responses < 2 or total == responses:
        return None
    error = np.mean(np.diff(ratings[raters == 2]) ** 2) / 2
    means = np.nanmean(ratings, axis=1)
    between = raters @ (means - np.nanmean(ratings)) ** 2
    true_variance = (between - (responses - 1) * error) / (total - raters @ raters / total)
    true_error = (raters @ (means - floats(machine)) ** 2 - responses * error) / total
    return float(1 - true_error / true_variance) if true_variance > 1e-12 else None
