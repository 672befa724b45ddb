"""Cut points and confidence: fitted on held-out raw scores, then frozen."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats, check_shapes
from scoring.items import Scale

Numbers = Sequence[float] | Floats

_GRID = np.linspace(0, 1, 41)
_MOST_STRETCH = 2.5
_PEERS_WORTH = 150


class Calibration(Struct, frozen=True):
    scale: Scale
    cuts: Floats
    """The raw score from which each point of the scale but the lowest is given."""
    chances: Floats
    """For raw scores evenly spaced over the scale, the chance that a person gives each point."""

    def __post_init__(self) -> None:
        points = len(self.scale.points)
        check_shapes((self.cuts, (points - 1,)), (self.chances, (len(_GRID), points)))

    def scores(self, raw: Numbers) -> Floats:
        return np.array(self.scale.points)[np.searchsorted(self.cuts, raw, side="right")]

    def confidence(self, raw: Numbers, scores: Numbers | None = None) -> Floats:
        """The chance that a person gives these scores, by default those of the cut points."""
        points = [self.scale.index(score) for score in (self.scores(raw) if scores is None else scores)]
        place = _shares(raw, self.scale).clip(0, 1) * (len(_GRID) - 1)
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
    predicted, given = _shares(raw, scale), _shares(human, scale)
    points = _shares(scale.points, scale)
    chances = _bell(points)
    peer_raw, peer_human = (_shares(scores, scale) for scores in peers)
    chances = _refine(chances, peer_raw, peer_human, points, min(1, _PEERS_WORTH / max(len(peer_raw), 1)))
    chances = _refine(chances, predicted, given, points, 1)
    cuts = _cuts(points, predicted.clip(0, 1), given, _shares(unscored, scale).clip(0, 1))
    return Calibration(scale, scale.minimum + cuts * (scale.maximum - scale.minimum), chances)


def _cuts(points: Floats, raw: Floats, human: Floats, unscored: Floats) -> Floats:
    """Expected scores crowd toward the mean, so the cut points do too, until scores vary as people's do.

    Few scores, or few responses, show those spreads poorly and move the cut points little.
    """
    halfway: Floats = (points[1:] + points[:-1]) / 2
    everyone = np.concatenate([raw, unscored])
    if len(human) < 2:
        return halfway
    trust = len(human) ** 2 / (len(human) ** 2 + 8**2) * len(everyone) ** 2 / (len(everyone) ** 2 + 50**2)
    stretch = 1 + trust * (np.clip(1.04 * human.std() / (everyone.std() + 1e-9), 0.8, _MOST_STRETCH) - 1)
    centre = everyone.mean() + trust * (human.mean() - raw.mean())
    cuts: Floats = everyone.mean() + (halfway - centre) / stretch
    return cuts


def _bell(points: Floats) -> Floats:
    """What is assumed before any score is known: people's scores lie broadly around the raw score."""
    spread = max(0.3, 0.55 * points[1])
    heights = np.exp(-0.5 * ((points - _GRID[:, None]) / spread) ** 2)
    bell: Floats = heights / heights.sum(axis=1, keepdims=True)
    return bell


def _refine(chances: Floats, raw: Floats, human: Floats, points: Floats, weight: float) -> Floats:
    """Count the human scores near each raw score, on top of the chances so far."""
    if not len(raw):
        return chances
    width = max(raw.std(), 0.1) * 0.6 * len(raw) ** -0.2
    nearness = weight * np.exp(-0.5 * ((_GRID[:, None] - raw.clip(0, 1)) / width) ** 2)
    given = np.floor(human * (len(points) - 1) + 0.5 + 1e-9)[:, None] == np.arange(len(points))
    counts = nearness @ given + 4 * chances
    refined: Floats = counts / counts.sum(axis=1, keepdims=True)
    return refined


def _shares(scores: Numbers, scale: Scale) -> Floats:
    shares: Floats = (np.asarray(scores, float) - scale.minimum) / (scale.maximum - scale.minimum)
    return shares
