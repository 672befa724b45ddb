"""Counting responses by their human score."""

import numpy as np
from msgspec import Struct

from scoring.arrays import Booleans, Floats
from scoring.evaluation.agreement import positions
from scoring.items import Scale

MAX_LEVELS = 6
UNSCORED = "Unscored"


class LevelHits(Struct, frozen=True):
    label: str
    count: int
    total: int

    @property
    def percent(self) -> int:
        return round(100 * self.count / self.total)


class Hits(Struct, frozen=True):
    count: int
    total: int
    mean: float | None
    """The mean human score of the responses hit."""
    levels: tuple[LevelHits, ...]


class Levels:
    """The score levels that have responses, highest first. On a long scale, neighbouring scores share one."""

    def __init__(self, scores: Floats, scale: Scale) -> None:
        self._scores = scores
        self._scored = ~np.isnan(scores)
        points = scale.points
        place = np.full(len(scores), -1)
        place[self._scored] = positions(scores[self._scored], scale)
        levels = {}
        for band in np.array_split(np.arange(len(points))[::-1], min(MAX_LEVELS, len(points))):
            low, high = points[band[-1]], points[band[0]]
            levels[f"Scored {low:g}" + (f"–{high:g}" if high > low else "")] = np.isin(place, band)
        levels[UNSCORED] = ~self._scored
        self.rows: dict[str, Booleans] = {label: rows for label, rows in levels.items() if rows.any()}

    def hits(self, rows: Booleans) -> Hits:
        scores = self._scores[rows & self._scored]
        levels = (
            LevelHits(label, int(np.count_nonzero(rows & level)), int(np.count_nonzero(level)))
            for label, level in self.rows.items()
        )
        mean = float(scores.mean()) if len(scores) else None
        return Hits(int(np.count_nonzero(rows)), len(rows), mean, tuple(levels))
