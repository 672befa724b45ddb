"""The learning curve: agreement against the number of scored responses, and whether more would help."""

import random
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from msgspec import Struct

from scoring.errors import InputError
from scoring.evaluation.agreement import qwk
from scoring.evaluation.results import Report
from scoring.evaluation.verdict import EXAMPLES_OF_EACH_SCORE
from scoring.items import Progress, Response, no_progress
from scoring.progress import in_parts

FEWEST_FOR_CURVE = 40
WORTHWHILE_GAIN = 0.015

_SHARES = (0.1, 0.2, 0.4, 0.8)
_FOLDS = 5
_ENOUGH_TESTED = 400

# Learns from the first responses, and returns its scores for the second.
Learner = Callable[[Sequence[Response], Sequence[Response], Progress], Sequence[float]]


class CurvePoint(Struct, frozen=True):
    size: int
    qwk: float


class LearningCurve(Struct, frozen=True):
    points: tuple[CurvePoint, ...]
    gain: float
    """The rise in QWK to expect from twice as many scored responses."""

    def advice(self, report: Report) -> str:
        """Whether to score more, in words that agree with the report's verdict."""
        rise = f"Twice as many scored responses should raise QWK by about {self.gain:.2f}."
        helps = self.gain >= WORTHWHILE_GAIN
        if report.verdict == "ready":
            then = rise if helps else "More scoring would change little."
            return f"The model is ready as it is. {then}"
        if helps:
            return f"More scoring would help. {rise}"
        if report.verdict == "too_few":
            return "More scoring would settle the verdict, though agreement itself may rise little."
        if report.verdict == "review" and any(row.human < EXAMPLES_OF_EACH_SCORE for row in report.scores):
            return "More scoring would give the rare scores their examples, though agreement may rise little."
        return (
            "More scoring would change little. Improving the scheme or the rubric is the better use of time."
        )


def learning_curve(
    scored: Sequence[Response], learn: Learner, progress: Progress = no_progress
) -> LearningCurve:
    """Train on growing shares of the responses. Every size is tested on the same unseen ones."""
    if len(scored) < FEWEST_FOR_CURVE:
        raise InputError(f"A learning curve needs at least {FEWEST_FOR_CURVE} scored responses.")
    shuffled = random.Random(0).sample(list(scored), len(scored))
    folds = min(_FOLDS, -(-_ENOUGH_TESTED * _FOLDS // len(scored)))
    tests = [shuffled[fold::_FOLDS] for fold in range(folds)]
    human = [response.score or 0.0 for test in tests for response in test]

    points = []
    for share, report in zip(_SHARES, in_parts(progress, _SHARES), strict=True):
        size = max(int(len(scored) * share), _FOLDS)
        machine: list[float] = []
        parts = in_parts(partial(_with_activity, report, f"Training on {size:,} responses"), [1] * folds)
        for fold, (test, part) in enumerate(zip(tests, parts, strict=True)):
            rest = [response for row, response in enumerate(shuffled) if row % _FOLDS != fold]
            machine += learn(random.Random(fold).sample(rest, len(rest))[:size], test, part)
        if (agreement := qwk(human, machine)) is None:
            raise InputError("A learning curve needs responses with different scores.")
        points.append(CurvePoint(size, agreement))
    return LearningCurve(tuple(points), _gain(points, len(scored)))


def _with_activity(progress: Progress, activity: str, share: float, _: str) -> None:
    progress(share, activity)


def _gain(points: Sequence[CurvePoint], size: int) -> float:
    # What a model still has to learn shrinks roughly with the square root of its examples.
    sizes = np.array([point.size for point in points], dtype=float)
    slope = np.polyfit(sizes**-0.5, [point.qwk for point in points], 1, w=sizes**0.5)[0]
    return float(max(0.0, min(slope * ((2 * size) ** -0.5 - size**-0.5), 1 - points[-1].qwk)))
