"""How far a QWK may lie from what more responses of the same kind would show."""

import math

import numpy as np

from scoring.evaluation.agreement import Floats, Scores, floats, qwk, varies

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
    share = weights / weights.sum()
    centre, influence = _influence(
        np.concatenate([first, np.repeat(grid, len(grid))]),
        np.concatenate([second, np.tile(grid, len(grid))]),
        share,
    )
    reach = _Z_95 * math.sqrt(share @ influence**2 / (len(first) - 1)) / (1 - centre**2)
    low, high = (math.tanh(math.atanh(centre) + side * reach) for side in (-1, 1))
    return min(low, estimate), max(high, estimate)


def change_interval(human: Scores, before: Scores, after: Scores) -> tuple[float, float] | None:
    """The 95% interval of the rise in QWK between two models that scored the same responses."""
    people = floats(human)
    if not varies(people):
        return None
    share = np.full(len(people), 1 / len(people))
    old, old_influence = _influence(people, floats(before), share)
    new, new_influence = _influence(people, floats(after), share)
    reach = _Z_95 * math.sqrt(share @ (new_influence - old_influence) ** 2 / (len(people) - 1))
    return new - old - reach, new - old + reach


def _influence(first: Floats, second: Floats, share: Floats) -> tuple[float, Floats]:
    """The QWK of weighted pairs of scores, and how much more weight on each pair would move it."""
    errors = (first - second) ** 2
    squares = first**2 + second**2
    by_chance = share @ squares - 2 * (share @ first) * (share @ second)
    chance_slope = squares - 2 * (first * (share @ second) + second * (share @ first))
    disagreement = float(share @ errors / by_chance)
    influence = (disagreement * chance_slope - errors) / by_chance
    return 1 - disagreement, influence - share @ influence
