"""The scale that a file of scores must have been given on, for files that do not say."""

import math
from collections.abc import Collection
from fractions import Fraction

from scoring.items import Scale


def infer_scale(human: Collection[float], machine: Collection[float]) -> Scale:
    """The coarsest scale that holds every machine score and every whole human score.

    Other human scores may be means of raters, so they only stretch its ends.
    """
    given = {*machine, *(score for score in human if score == round(score))}
    points = sorted(Fraction(score).limit_denominator(1000) for score in given)
    # Two scores alone do not show that the step between them is larger than one.
    gaps = [point - points[0] for point in points] + ([Fraction(1)] if len(points) < 3 else [])
    common = math.lcm(*(gap.denominator for gap in gaps))
    step = Fraction(math.gcd(*(int(gap * common) for gap in gaps)), common)
    below = math.floor((min(*human, *machine) - points[0]) / step + 1e-6)
    above = math.ceil((max(*human, *machine) - points[0]) / step - 1e-6)
    lowest, highest = (float(points[0] + steps * step) for steps in (below, max(above, below + 1)))
    return Scale(lowest, highest, float(step))
