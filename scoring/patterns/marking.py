"""From the ideas found to points, and from points to a score."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.items import Scale
from scoring.patterns.scheme import Band, Group, Idea, Rule, Scheme


def counted(ideas: Sequence[Idea], found: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Of the ideas found (responses by ideas), those whose requirement is met."""
    needs = {
        index: [
            at for at, other in enumerate(ideas) if at != index and {other.id, other.group} & {*idea.requires}
        ]
        for index, idea in enumerate(ideas)
        if idea.requires
    }
    needs = {index: others for index, others in needs.items() if others}
    counts = found.copy("K")
    counts[:, list(needs)] = False
    for _ in needs:
        before = counts.sum()
        for index, others in needs.items():
            counts[:, index] = found[:, index] & counts[:, others].any(axis=1)
        if counts.sum() == before:
            break
    return counts


def total_points(
    ideas: Sequence[Idea], groups: Sequence[Group], credit: NDArray[np.bool_] | NDArray[np.float64]
) -> NDArray[np.float64]:
    """Each response's points. `credit` may be a share. Misconceptions are taken off after the caps."""
    points = np.array([-idea.points if idea.misconception else idea.points for idea in ideas], float)
    total: NDArray[np.float64] = np.einsum("ij,j->i", credit, points)
    for group in groups:
        members = np.array([idea.group == group.id for idea in ideas], bool)
        total -= np.maximum(np.einsum("ij,j->i", credit, members * points.clip(0)) - group.cap, 0)
    return total


def most_points(ideas: Sequence[Idea], groups: Sequence[Group]) -> float:
    return float(total_points(ideas, groups, np.array([[not idea.misconception for idea in ideas]], bool))[0])


def ideas_needed(scheme: Scheme) -> float:
    """About how many ideas the top score needs."""
    worth = max((idea.points for idea in scheme.ideas if not idea.misconception), default=0)
    top = max((band.points for band in scheme.marking), default=0)
    return max(top / worth, 1) if worth > 0 else 1


def rubric_scores(scheme: Scheme, stated: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The marking table's score for each row of ideas stated."""
    return table_scores(scheme, total_points(scheme.ideas, scheme.groups, counted(scheme.ideas, stated)))


def table_scores(scheme: Scheme, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The score of the highest row of the marking table that the points reach, or else of its lowest."""
    bands = sorted(scheme.marking, key=lambda band: band.points) or [Band(0, 0)]
    reached = np.searchsorted([band.points for band in bands], points + 1e-9, side="right")
    scores: NDArray[np.float64] = np.array([band.score for band in bands], float)[np.maximum(reached - 1, 0)]
    return scores


def bound(score: float, rules: Sequence[Rule]) -> float:
    """A score after the rules that hold. Where a cap and a minimum clash, the cap wins."""
    score = max([score, *(rule.score for rule in rules if rule.action == "minimum")])
    return min([score, *(rule.score for rule in rules if rule.action == "cap")])


def even_table(scale: Scale, full_marks: float, unit: float = 1.0) -> tuple[Band, ...]:
    """Scores in proportion to the points, which come in multiples of `unit`."""
    bands = {scale.minimum: 0.0}
    for count in range(1, min(round(full_marks / unit), 1_000) + 1):
        share = count * unit / full_marks
        # Halfway rounds down, so that half of an answer does not earn the only point.
        bands.setdefault(
            scale.nearest(scale.minimum + share * (scale.maximum - scale.minimum) - 1e-6), count * unit
        )
    return tuple(Band(points, score) for score, points in bands.items())
