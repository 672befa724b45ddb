"""Monotonic constraints: whatever the scores say, an idea only raises a score and a misconception lowers it.

Every regression on a scheme multiplies its columns by these signs and keeps their weights at or above zero,
or passes the signs to a learner that takes constraints.
"""

from collections.abc import Iterable

import numpy as np

from scoring.arrays import Integers
from scoring.patterns.scheme import Idea, Pattern, Scheme


def idea_signs(ideas: Iterable[Idea]) -> Integers:
    return np.array([-1 if idea.misconception else 1 for idea in ideas], int)


def pattern_signs(scheme: Scheme, patterns: Iterable[Pattern]) -> Integers:
    """-1 for a pattern that speaks for a lower score or belongs to a misconception, and otherwise 1."""
    misconceptions = {idea.id for idea in scheme.ideas if idea.misconception}
    return np.array([-1 if each.lowers or each.idea in misconceptions else 1 for each in patterns], int)
