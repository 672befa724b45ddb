"""What people gain by rescoring the responses that the model is least sure of."""

from collections.abc import Sequence

import numpy as np

from scoring.evaluation.agreement import Floats, Scores, agreement, floats, qwk
from scoring.evaluation.results import REVIEW_PERCENTS, ReviewStep
from scoring.items import Scale


def review_steps(
    scale: Scale, human: Floats, machine: Floats, confidence: Scores, flagged: Sequence[bool] | None
) -> tuple[ReviewStep, ...]:
    """The agreement at each budget, supposing that a reviewer gives the first rater's score."""
    flags = np.zeros(len(human), dtype=bool) if flagged is None else np.asarray(flagged, dtype=bool)
    order = np.lexsort((floats(confidence), ~flags))
    steps = []
    for percent in REVIEW_PERCENTS:
        rescored = order[: len(order) * percent // 100]
        final = machine.copy()
        final[rescored] = human[rescored]
        steps.append(ReviewStep(percent=percent, qwk=qwk(human, final), exact=agreement(human, final, scale)))
    return tuple(steps)
