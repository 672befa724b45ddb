"""How far a QWK may lie from what more responses of the same kind would show."""

import math

import numpy as np

from scoring.evaluation.agreement import Scores, floats, qwk, varies

_Z_95 = 1.959964
_GRID = 5


def qwk_interval(human: Scores, machine: Scores) -> tuple[float, float] | None:
    """The 95% interval, by the delta method on Fisher's scale.

    One imaginary response, spread over the pairs of scores, is added first. Without it, ten matches out
    of ten would claim certainty.
    """
    first, second = floats(human), floats(machine)
    estimate = qwk(first, second)
    if estimate is None or not varies(first):
        return None
    seen = np.unique(np.concatenate([first, second]))
    grid = np.linspace(seen[0], seen[-1], min(len(seen), _GRID))
    weights = np.concatenate([np.ones(len(first)), np.full(len(grid) ** 2, 1 / len(grid) ** 2)])
    first = np.concatenate([first, np.repeat(grid, len(grid))]) - seen[0]
    second = np.concatenate([second, np.tile(grid, len(grid))]) - seen[0]

    total = weights.sum()
    share = weights / total
    errors = (first - second) ** 2
    observed = share @ errors
    by_chance = share @ (first**2 + second**2) - 2 * (share @ first) * (share @ second)
    chance_slope = first**2 + second**2 - 2 * (first * (share @ second) + second * (share @ first))
    influence = (errors - observed / by_chance * chance_slope) / by_chance
    deviation = math.sqrt(share @ (influence - share @ influence) ** 2 / (total - 2))

    centre = 1 - observed / by_chance
    reach = _Z_95 * deviation / (1 - centre**2)
    low, high = (math.tanh(math.atanh(centre) + side * reach) for side in (-1, 1))
    return min(low, estimate), max(high, estimate)
