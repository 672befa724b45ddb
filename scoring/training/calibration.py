"""Cut points and confidence: fitted on out-of-fold raw scores, then frozen.

The cut points match the machine scores' mean and variance to the human scores', as RSMTool's rescaling does.
Confidence is a Nadaraya-Watson estimate of each score's probability given the raw score, with a prior.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from scoring.arrays import Floats, check_shapes
from scoring.items import Scale
from scoring.training.marking import RubricScore

Numbers = Sequence[float] | Floats

_GRID = np.linspace(0, 1, 41)
_STRETCH_BIAS, _STRETCH_RANGE = 1.04, (0.8, 2.5)
# The responses are for each step of the scale: on a coarse one, crowded scores soon never reach its ends.
_HALF_TRUST_SCORES, _HALF_TRUST_RESPONSES, _MAX_HALF_TRUST_RESPONSES = 8, 4.5, 50
_MAX_OFF_TABLE = 0.1  # of the human scores
_HALF_RUBRIC_AT = 20  # scores
# In responses' worth of evidence.
_PRIOR_WEIGHT, _MAX_PEER_WEIGHT = 4, 150
# In fractions of the scale. The prior's deviation is at least so many steps, and the bandwidth is Scott's.
_PRIOR_SD, _PRIOR_SD_STEPS = 0.3, 0.55
_BANDWIDTH_FACTOR, _MIN_SD = 0.6, 0.1


class RubricTrust(Struct, frozen=True):
    """How far a model goes by its findings, given the scores that it learned from."""

    scored: int
    binds: bool = True
    """Whether firm findings limit a score. They do until people's scores show that they should not."""
    decides: bool = False
    """Whether the marking table gives the score. It does until a person's score first differs from it."""

    @property
    def weight(self) -> float:
        """Of the findings in a score's confidence."""
        return _HALF_RUBRIC_AT / (_HALF_RUBRIC_AT + self.scored)


class Calibration(Struct, frozen=True):
    scale: Scale
    cuts: Floats
    """The raw score from which each point of the scale but the lowest is given."""
    chances: Floats
    """For raw scores evenly spaced over the scale, the chance that a person gives each point."""
    rubric: RubricTrust | None = None
    """None in a model that has no judge."""

    def __post_init__(self) -> None:
        points = len(self.scale.points)
        check_shapes((self.cuts, (points - 1,)), (self.chances, (len(_GRID), points)))

    def scores(self, raw: Numbers) -> Floats:
        return np.array(self.scale.points)[np.searchsorted(self.cuts, raw, side="right")]

    def constrained(self, score: float, by_rubric: RubricScore | None) -> float:
        """A score of the cut points, after the findings."""
        if self.rubric is None or by_rubric is None:
            return score
        if by_rubric.is_listed or self.rubric.decides:
            return by_rubric.score
        return min(max(score, by_rubric.floor), by_rubric.ceiling) if self.rubric.binds else score

    def with_rubric(
        self, raw: Numbers, human: Numbers, rubric_results: Sequence[RubricScore | None], scored: int
    ) -> Self:
        """The findings bind unless that takes these scores more than a step further from people's, in all.

        Nor do they if the marking table misses most of these scores, or has no row for many of them:
        people then mark in another way.
        """
        binding, free = replace(self, rubric=RubricTrust(scored)), self.scores(raw)
        bounded = np.array(list(map(binding.constrained, free.tolist(), rubric_results)))
        harm = np.abs(bounded - human).sum() - np.abs(free - human).sum()
        agreed = [
            each is not None and each.score == given
            for each, given in zip(rubric_results, human, strict=True)
        ]
        decides = all(agreed) if agreed else not scored
        on_table = {
            score for each in rubric_results if each for score in (each.score, each.floor, each.ceiling)
        }
        between = sum(given not in on_table for given in human)
        marks_by_table = 2 * sum(agreed) >= len(agreed) and between <= _MAX_OFF_TABLE * len(agreed)
        binds = bool(harm <= self.scale.step) and marks_by_table
        return replace(self, rubric=RubricTrust(scored, binds=binds, decides=decides))

    def confidence(self, raw: Numbers, scores: Numbers | None = None) -> Floats:
        """The chance that a person gives these scores, by default those of the cut points."""
        points = [self.scale.index(score) for score in (self.scores(raw) if scores is None else scores)]
        place = _fractions(raw, self.scale).clip(0, 1) * (len(_GRID) - 1)
        below = np.minimum(place.astype(int), len(_GRID) - 2)
        lower, upper = self.chances[below, points], self.chances[below + 1, points]
        chance: Floats = lower + (place - below) * (upper - lower)
        return chance.clip(0, 1)


def calibrate(
    scale: Scale,
    raw: Numbers,
    human: Numbers,
    *,
    unscored: Numbers = (),
    peers: tuple[Numbers, Numbers] = ((), ()),
) -> Calibration:
    """From held-out raw scores and their human scores, of which there need be none.

    `unscored` holds the raw scores of further responses, and `peers` the raw and human scores of other
    items on the same scale.
    """
    predicted, given = _fractions(raw, scale), _fractions(human, scale)
    points = _fractions(scale.points, scale)
    chances = _prior_chances(points)
    peer_raw, peer_human = (_fractions(scores, scale) for scores in peers)
    chances = _kernel_smooth(
        chances, peer_raw, peer_human, points, min(1, _MAX_PEER_WEIGHT / max(len(peer_raw), 1))
    )
    chances = _kernel_smooth(chances, predicted, given, points, 1)
    cuts = _cuts(points, predicted.clip(0, 1), given, _fractions(unscored, scale).clip(0, 1))
    return Calibration(scale, scale.from_fraction(cuts), chances)


def _cuts(points: Floats, raw: Floats, human: Floats, unscored: Floats) -> Floats:
    """Expected scores crowd toward the mean, so the cut points do too, until scores vary as people's do.

    Few scores, or few responses, show those spreads poorly and move the cut points little.
    """
    halfway: Floats = (points[1:] + points[:-1]) / 2
    everyone = np.concatenate([raw, unscored])
    if len(human) < 2:
        return halfway
    trust = len(human) ** 2 / (len(human) ** 2 + _HALF_TRUST_SCORES**2)
    enough = min(_HALF_TRUST_RESPONSES * len(halfway), _MAX_HALF_TRUST_RESPONSES)
    trust *= len(everyone) ** 2 / (len(everyone) ** 2 + enough**2)
    ratio = _STRETCH_BIAS * human.std() / (everyone.std() + 1e-9)
    stretch = 1 + trust * (np.clip(ratio, *_STRETCH_RANGE) - 1)
    centre = everyone.mean() + trust * (human.mean() - raw.mean())
    cuts: Floats = everyone.mean() + (halfway - centre) / stretch
    return cuts


def _prior_chances(points: Floats) -> Floats:
    """What is assumed before any score is known: people's scores lie broadly around the raw score."""
    spread = max(_PRIOR_SD, _PRIOR_SD_STEPS * points[1])
    heights = np.exp(-0.5 * ((points - _GRID[:, None]) / spread) ** 2)
    prior: Floats = heights / heights.sum(axis=1, keepdims=True)
    return prior


def _kernel_smooth(chances: Floats, raw: Floats, human: Floats, points: Floats, weight: float) -> Floats:
    """Count the human scores near each raw score, on top of the chances so far."""
    if not len(raw):
        return chances
    width = max(raw.std(), _MIN_SD) * _BANDWIDTH_FACTOR * len(raw) ** -0.2
    kernel = weight * np.exp(-0.5 * ((_GRID[:, None] - raw.clip(0, 1)) / width) ** 2)
    given = np.floor(human * (len(points) - 1) + 0.5 + 1e-9)[:, None] == np.arange(len(points))
    counts = kernel @ given + _PRIOR_WEIGHT * chances
    refined: Floats = counts / counts.sum(axis=1, keepdims=True)
    return refined


def _fractions(scores: Numbers, scale: Scale) -> Floats:
    return scale.to_fraction(np.asarray(scores, float))
