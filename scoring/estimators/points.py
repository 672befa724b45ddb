"""The `patterns` recipe's learner: a few patterns whose points add up to the raw score."""

import numpy as np
from msgspec import Struct

from scoring.arrays import Booleans, Floats
from scoring.estimators.regression import Belief
from scoring.features.sheets import Lesson, Sheet
from scoring.items import Scale
from scoring.patterns.reading import Reader

MAX_PATTERNS = 80
# How many responses' worth of evidence it takes to move a pattern's points, and the base, half way.
_FIRMNESS = 25.0
_FIRMNESS_OF_BASE = 1.0
_FIRMNESS_OF_RUBRIC = 3.0
# With this many scores, the points that the rubric suggests count half.
_RUBRIC_FADES = 100
_LEAST_SHARE = 0.005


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
    sheet, reader = lesson.sheet, lesson.sheet.readings.reader
    scale = sheet.item.scale
    span = scale.maximum - scale.minimum
    # Points are fitted as positive shares of the scale: lowering patterns are turned over. The base is last.
    signs = np.append(_signs(reader), 1)
    hits = np.column_stack([sheet.readings.hits, np.ones(len(sheet))]) * signs
    unmined = np.array([pattern.kind != "mined" for pattern in reader.patterns] + [True])
    rubrics = np.append(_rubric_points(reader, scale) / span, 0)
    start = _fit(hits, sheet.to_shares(prior), rubrics, _FIRMNESS_OF_RUBRIC, unmined)
    start[:-1] /= 1 + len(lesson.scored) / _RUBRIC_FADES
    pinned = np.array([pattern.pinned for pattern in reader.patterns], bool)
    *points, base = (_fit_few(hits[lesson.scored], lesson.shares, start, pinned) * signs * span).tolist()
    rounded = {pattern.id: round(worth, 2) for pattern, worth in zip(reader.patterns, points, strict=True)}
    return PatternPoints(
        round(scale.minimum + base, 2), {key: worth for key, worth in rounded.items() if worth}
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


def _fit_few(hits: Floats, target: Floats, start: Floats, pinned: Booleans) -> Floats:
    """Drop the patterns that matter least, pinned ones last, until few enough are left."""
    gram = hits.T @ hits + _FIRMNESS * np.eye(len(start))
    kept = np.ones(len(start), bool)
    while True:
        points = _fit(hits, target, start, _FIRMNESS, kept)
        kept[:-1] &= points[:-1] >= _LEAST_SHARE
        if (excess := kept[:-1].sum() - MAX_PATTERNS) <= 0:
            return _fit(hits, target, start, _FIRMNESS, kept)
        loss = np.zeros(len(start))  # of leaving one pattern out and fitting the others again
        loss[kept] = points[kept] ** 2 / np.diag(np.linalg.inv(gram[kept][:, kept]))
        kept[np.lexsort((loss[:-1], pinned, ~kept[:-1]))[: (excess + 3) // 4]] = False


def _fit(hits: Floats, target: Floats, start: Floats, firmness: float, free: Booleans) -> Floats:
    """Ridge regression toward `start` on the free columns, with no points below zero but the base's."""
    hits = hits[:, free]
    is_pattern = np.arange(free.sum()) < free.sum() - 1
    belief = Belief(start[free], np.diag(np.where(is_pattern, firmness, _FIRMNESS_OF_BASE)), is_pattern)
    gram, aim = hits.T @ hits, target
    points = np.zeros(len(start))
    for _ in range(3):
        points[free] = belief.updated(gram, hits.T @ aim[:, None])[:, 0]
        # More than enough points for the top score is no error, nor fewer than none for the bottom one.
        raw = hits @ points[free]
        aim = np.where((target >= 1) & (raw > 1) | (target <= 0) & (raw < 0), raw, target)
    return points
