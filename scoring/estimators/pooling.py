"""What is believed of an item's trend before its own scores are seen: its rubric, and what other items show.

An item's weights are the rubric's, plus a shift common to the items trained together, plus one of its own.
All figures are in shares of the scale, and were chosen by cross-validation.
"""

from collections.abc import Sequence

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.regression import Belief
from scoring.features.sheets import Lesson
from scoring.features.trend import CONSTANT, MARKS, SHARED, SUBSTANCE, TYPICALITY, Trend, declared

NOISE = 0.07
"""The variance of scores about a trend."""

_GRADED = SHARED - MARKS - 1
_OWN_SPREAD = np.array([0.15, 0.08, 0.2, 0.1, *[0.08] * _GRADED])
_IDEA_SPREAD = 0.05
# The last common shift is how far items' mean scores follow their rubrics' marks, or stay near the middle.
_COMMON_SPREAD = np.array([0.15, 0.05, 0.15, 0.15, *[0.1] * _GRADED, 0.3])
_DECLARED = 0.1
_FIRST_SCORES = 5


def beliefs(lessons: Sequence[Lesson], trends: Sequence[tuple[Trend, Floats]]) -> list[Belief]:
    """A belief for each lesson, given its trend and columns. None rests on that lesson's own scores."""
    known = sum(len(lesson.scored) for lesson in lessons)
    starts = [_Start(lesson, *trend, known) for lesson, trend in zip(lessons, trends, strict=True)]
    gram, moments = sum(start.gram for start in starts), sum(start.moments for start in starts)
    found = []
    for start in starts:
        doubt = np.linalg.inv(gram - start.gram + np.diag(_COMMON_SPREAD**-2.0))
        mean = start.mean + start.shifts @ doubt @ (moments - start.moments)
        covariance = np.diag(start.spread**2) + start.shifts @ doubt @ start.shifts.T
        found.append(Belief(mean, np.linalg.inv(covariance), np.arange(len(mean)) >= MARKS))
    return found


def trend_scores(lesson: Lesson, table: Floats, belief: Belief) -> Floats:
    """What the trend alone expects of each of a lesson's responses, on the item's scale."""
    scored = table[lesson.scored]
    weights = belief.updated(scored.T @ scored / NOISE, scored.T @ lesson.shares[:, None] / NOISE)
    return lesson.sheet.to_scale((table @ weights[:, 0]).clip(0, 1))


class _Start:
    """One item's weights by its rubric alone, and the evidence that its scores give of the common shift."""

    def __init__(self, lesson: Lesson, trend: Trend, table: Floats, known: int) -> None:
        scheme = lesson.sheet.scheme
        # Ideas drawn from top responses fit those responses too well, and say nothing about other items.
        stated = any(idea.source != "responses" and not idea.misconception for idea in scheme.ideas)
        # Raters never follow a rubric to the letter, so once there are scores the prior hedges.
        hedge = known / (known + _FIRST_SCORES) if stated else 1
        self.mean = np.r_[np.zeros(SHARED), _DECLARED * declared(scheme)]
        self.mean[[SUBSTANCE, TYPICALITY]] = 0.15 * hedge, 0.3 * hedge
        self.mean[[CONSTANT, MARKS]] = (trend.centre[MARKS], 1 - 0.7 * hedge) if stated else (0.5, 0.1)
        self.mean[MARKS + 1 : SHARED] = 0.05 * hedge * stated
        self.spread = np.r_[_OWN_SPREAD, np.full(len(self.mean) - SHARED, _IDEA_SPREAD)]

        self.shifts = np.zeros((len(self.mean), SHARED + 1))
        reached = np.arange(SHARED if stated else MARKS)
        self.shifts[reached, reached] = 1
        if stated:
            self.shifts[CONSTANT, MARKS:] = [*(trend.centre[MARKS:SHARED] - 0.5), 0.5 - trend.centre[MARKS]]

        scored = table[lesson.scored]
        gram, moments = scored.T @ scored / NOISE, scored.T @ (lesson.shares - scored @ self.mean) / NOISE
        beyond_own = np.linalg.solve(np.eye(len(gram)) + gram * self.spread**2, np.c_[gram, moments])
        self.gram: Floats = self.shifts.T @ beyond_own[:, :-1] @ self.shifts
        self.moments: Floats = self.shifts.T @ beyond_own[:, -1]
