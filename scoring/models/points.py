"""The `patterns` recipe's learner: a few patterns whose points add up to the raw score."""

import numpy as np
from msgspec import Struct
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls

from scoring.items import Scale
from scoring.models.arrays import Booleans, Floats
from scoring.models.sheets import Lesson, Sheet
from scoring.patterns.reading import Reader

MAX_PATTERNS = 80
# How many responses' worth of evidence it takes to move a pattern's points, and the base, half way.
_FIRMNESS = 25.0
_FIRMNESS_OF_BASE = 1.0
_FIRMNESS_OF_RUBRIC = 3.0
# With this many scores, the points that the rubric suggests count half.
_RUBRIC_FADES = 100


class PatternPoints(Struct, frozen=True, tag="points"):
    base: float
    points: dict[str, float]
    """By pattern id."""

    def raw(self, sheet: Sheet) -> Floats:
        patterns = [pattern for pattern in sheet.readings.reader.patterns if pattern.id in self.points]
        raw: Floats = self.base + sheet.readings.columns(patterns) @ [self.points[p.id] for p in patterns]
        return raw


def learn_points(lesson: Lesson, prior: Floats) -> PatternPoints:
    """Start from the rubric's points, move toward the scores in `prior`, then toward the real ones."""
    scale, readings, target = lesson.sheet.item.scale, lesson.sheet.readings, lesson.target
    reader = readings.reader
    # Lowering patterns are turned over, so that all points are positive. The last column is the base.
    signs = np.append(_signs(reader), 1)
    hits = np.column_stack([readings.hits, np.ones(len(target))]) * signs
    scored = ~np.isnan(target)
    points = np.append(_rubric_points(reader, scale), scale.minimum)
    unmined = np.array([pattern.kind != "mined" for pattern in reader.patterns] + [True])
    start = _fit(hits, prior, points, _FIRMNESS_OF_RUBRIC, unmined, scale)
    start[:-1] /= 1 + scored.sum() / _RUBRIC_FADES
    hits, target = hits[scored], target[scored]
    gram = hits.T @ hits + _FIRMNESS * np.eye(len(start))
    pinned = np.array([pattern.pinned for pattern in reader.patterns])
    kept = np.ones(len(start), bool)
    while True:
        points = _fit(hits, target, start, _FIRMNESS, kept, scale)
        kept[:-1] &= points[:-1] >= (scale.maximum - scale.minimum) / 200
        if (excess := kept[:-1].sum() - MAX_PATTERNS) <= 0:
            break
        loss = np.zeros(len(start))  # of leaving one pattern out and fitting the others again
        loss[kept] = points[kept] ** 2 / np.diag(np.linalg.inv(gram[kept][:, kept]))
        kept[np.lexsort((loss[:-1], pinned, ~kept[:-1]))[: (excess + 3) // 4]] = False
    points = (_fit(hits, target, start, _FIRMNESS, kept, scale) * signs).round(2).tolist()
    return PatternPoints(
        points[-1], {p.id: worth for p, worth in zip(reader.patterns, points, strict=False) if worth}
    )


def _signs(reader: Reader) -> list[int]:
    """Whatever the data say, an idea's patterns only raise a score, and a misconception's only lower it."""
    wrong = {idea.id for idea in reader.scheme.ideas if idea.misconception}
    return [-1 if pattern.lowers or pattern.idea in wrong else 1 for pattern in reader.patterns]


def _rubric_points(reader: Reader, scale: Scale) -> Floats:
    """What each pattern is worth if the marking table were a straight line."""
    top = max(reader.scheme.marking, key=lambda band: (band.score, -band.points), default=None)
    rate = (top.score - scale.minimum) / top.points if top and top.points > 0 else scale.step
    points = np.array([scale.step / 2 * (pattern.kind == "typed") for pattern in reader.patterns])
    for idea in reader.scheme.ideas:
        points[reader.finders[idea.id]] = idea.points * rate
    return points


def _fit(
    hits: Floats, target: Floats, start: Floats, firmness: float, free: Booleans, scale: Scale
) -> Floats:
    """Ridge regression toward `start` on the free columns, with no points below zero but the base's."""
    hits, pull = hits[:, free], np.append(np.full(free.sum() - 1, firmness), _FIRMNESS_OF_BASE)
    # The solver keeps the base positive too, so it is measured from far below the scale.
    floor = np.append(np.zeros(len(pull) - 1), scale.minimum - 10 * (scale.maximum - scale.minimum))
    root = cholesky(hits.T @ hits + np.diag(pull))
    aim = target
    for _ in range(3):
        moments = hits.T @ (aim - floor[-1]) + pull * (start[free] - floor)
        fitted = nnls(root, solve_triangular(root, moments, trans="T"), maxiter=30 * len(pull))[0] + floor
        # More than enough points for the top score is no error, nor fewer than none for the bottom one.
        raw = hits @ fitted
        aim = np.where(
            (target >= scale.maximum) & (raw > target) | (target <= scale.minimum) & (raw < target),
            raw,
            target,
        )
    points = np.zeros(len(start))
    points[free] = fitted
    return points
