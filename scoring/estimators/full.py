"""The `full` recipe's learner: the scheme's trend, and a Gaussian process on wording for what it misses.

It looks at the scores twice, and averages. The first look is ordinal, and weighs each column of the wording
by how it goes with the score. The second is least squares, and weighs each by how the first leaned on it.
With hundreds of scores, learned cues get a share too.
"""

from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from scoring.arrays import Floats, check_shapes, sigmoid
from scoring.estimators.cues import Cues
from scoring.estimators.kernel import MAX_LANDMARKS, Landmarks
from scoring.estimators.pooling import beliefs
from scoring.estimators.regression import Belief, Regression
from scoring.features.detector import Detector, shipped_detector
from scoring.features.sheets import Lesson, Sheet
from scoring.features.trend import SUBSTANCE, Trend
from scoring.features.wording import Vocabulary, Wordings

_MOST_STEPS = 4
# Variances: of the ordinal look in logits, and of the second in shares of the scale.
_ORDINAL_SIGNAL, _ORDINAL_NOISE = 60, 5
_SIGNAL, _NOISE = 0.2, 0.035
_ROUNDS = 15
# With this many scores the wording has half its say, and with that many, half its weighting.
_FEW_SCORES, _ENOUGH_TO_WEIGH = 4, 20
# The cues' share grows from nothing at the first number of scores. They learn from the second at most.
_CUE_SHARE, _FEWEST_FOR_CUES, _MOST_FOR_CUES = 0.4, 250, 6_000


class Look(Struct, frozen=True, kw_only=True):
    """One regression. An ordinal one has a column for each step of the scale."""

    ordinal: bool
    trend_weights: Floats
    kernel_weights: Floats
    lengths: Floats
    """The landmarks' squared lengths under those weights."""
    coefficients: Floats

    def __post_init__(self) -> None:
        check_shapes((self.coefficients, (self.lengths.size, self.trend_weights.shape[1])))

    def shares(self, table: Floats, likeness: Floats) -> Floats:
        latent = table @ self.trend_weights + likeness @ self.coefficients.astype(likeness.dtype)
        shares: Floats = _step_chances(latent).mean(axis=1) if self.ordinal else latent[:, 0].clip(0, 1)
        return shares


class FullMember(Struct, frozen=True, kw_only=True, tag="full"):
    trend: Trend
    looks: tuple[Look, ...]
    vocabulary: Vocabulary | None = None
    landmarks: Landmarks | None = None
    """None, with the vocabulary, where nothing was scored."""
    cues: Cues | None = None
    cue_share: float = 0.0

    def __post_init__(self) -> None:
        if self.landmarks and not (
            self.vocabulary and self.vocabulary.term_count == self.landmarks.term_count
        ):
            raise ValueError("the landmarks are not in the vocabulary's terms")

    def raw(self, sheet: Sheet) -> Floats:
        wordings = self.vocabulary.read(sheet) if self.vocabulary else None
        shares = self.shares(self.trend.table(sheet), wordings, np.float64)
        if self.cues and self.vocabulary and (soft := self.vocabulary.soft_classes):
            shares += self.cue_share * (self.cues.shares(soft.pieces(sheet.encodings)) - shares)
        return sheet.to_scale(shares)

    def shares(self, table: Floats, wordings: Wordings | None, precision: type[np.floating[Any]]) -> Floats:
        def likeness(look: Look) -> Floats:
            if self.landmarks is None or wordings is None:
                return np.zeros((len(table), 0))
            return self.landmarks.likeness(wordings, look.kernel_weights, look.lengths, precision)

        mean: Floats = np.mean([look.shares(table, likeness(look)) for look in self.looks], axis=0)
        return mean


class Study:
    """All that is learned of a sheet without its scores. It can be fitted to any number of sets of scores."""

    def __init__(self, sheet: Sheet, detector: Detector | None = None) -> None:
        self.sheet = sheet
        self.trend, self.table = Trend.learn(sheet, detector or shipped_detector())
        self._learned: tuple[Vocabulary, Wordings] | None = None

    def raw(self, target: Floats) -> Floats:
        """Raw scores of the sheet's own responses, after learning from those whose `target` is not NaN.

        It takes milliseconds, since it leaves out the cues.
        """
        lesson = Lesson(self.sheet, target)
        member = self.fit(lesson, beliefs([lesson], [(self.trend, self.table)])[0])
        wordings = self._worded[1] if member.landmarks else None
        return self.sheet.to_scale(member.shares(self.table, wordings, np.float32))

    def fit(self, lesson: Lesson, belief: Belief) -> FullMember:
        if not len(lesson.scored):
            return FullMember(trend=self.trend, looks=(_prior_look(belief),))
        vocabulary, wordings = self._worded
        fit = _Fit(lesson, belief, self.table, vocabulary, wordings)
        first, pulls = fit.ordinal_look()
        looks = first, fit.second_look(first, pulls)
        return FullMember(trend=self.trend, looks=looks, vocabulary=vocabulary, landmarks=fit.landmarks)

    def with_cues(self, member: FullMember, lesson: Lesson) -> FullMember:
        count = len(lesson.scored)
        if count <= _FEWEST_FOR_CUES or not (soft := self._worded[0].soft_classes):
            return member
        pieces = soft.pieces(self.sheet.encodings[row] for row in lesson.scored[:_MOST_FOR_CUES])
        cues = Cues.learn(pieces, _reached(lesson)[:_MOST_FOR_CUES])
        return replace(member, cues=cues, cue_share=_CUE_SHARE * (1 - _FEWEST_FOR_CUES / count))

    @property
    def _worded(self) -> tuple[Vocabulary, Wordings]:
        # Not a cached_property, which in Python 3.11 makes all instances wait for each other.
        self._learned = self._learned or Vocabulary.learn(self.sheet)
        return self._learned


class _Fit:
    def __init__(
        self, lesson: Lesson, belief: Belief, table: Floats, vocabulary: Vocabulary, wordings: Wordings
    ) -> None:
        self._lesson, self._belief, self._table = lesson, belief, table
        self._vocabulary, self._wordings = vocabulary, wordings
        self._scored = wordings[lesson.scored]
        self._variances = wordings.variances()
        self.landmarks = Landmarks.of(self._scored[:MAX_LANDMARKS])

    def ordinal_look(self) -> tuple[Look, Floats]:
        """Logistic regression for each step of the scale. Also gives each scored response's pull on it."""
        rows, shares = self._lesson.scored, self._lesson.shares
        strength = np.abs(self._scored.correlations(_beyond_substance(shares, self._table[rows])))
        weights = self._weights(strength, floor=0.3, power=1.5)
        reached = _reached(self._lesson)
        steps = reached.shape[1]
        gain = _gain(steps)
        regression, lengths = self._regression(weights, _ORDINAL_SIGNAL / gain**2, _ORDINAL_NOISE / gain**2)
        latent = np.tile((self._table[rows] @ self._belief.mean)[:, None], steps)
        # The logistic's curvature is bounded, so every round can reuse one factorisation.
        for _ in range(_ROUNDS):
            aims = latent + _ORDINAL_NOISE * (reached - _step_chances(latent)) / gain
            trend_weights, pulls = regression.fit(aims)
            latent = aims - regression.noise * pulls
        coefficients = regression.coefficients(pulls)
        look = Look(
            ordinal=True,
            trend_weights=trend_weights,
            kernel_weights=weights,
            lengths=lengths,
            coefficients=coefficients,
        )
        return look, pulls

    def second_look(self, first: Look, pulls: Floats) -> Look:
        # The first look's guesses at unscored responses show what other words go with good answers.
        guesses = self._lesson.sheet.to_shares(self._lesson.target)
        if len(rows := np.flatnonzero(np.isnan(guesses))):
            likeness = self.landmarks.likeness(
                self._wordings[rows], first.kernel_weights, first.lengths, np.float32
            )
            guesses[rows] = first.shares(self._table[rows], likeness)
        company = np.abs(self._wordings.correlations(_beyond_substance(guesses, self._table))) + 0.02
        strength = self._scored.reliance(pulls) * company ** (0.7 * len(rows) / len(guesses))
        weights = self._weights(strength, floor=0.1, power=2.3)
        regression, lengths = self._regression(weights, _SIGNAL, _NOISE)
        trend_weights, pulls = regression.fit(self._lesson.shares[:, None])
        coefficients = regression.coefficients(pulls)
        return Look(
            ordinal=False,
            trend_weights=trend_weights,
            kernel_weights=weights,
            lengths=lengths,
            coefficients=coefficients,
        )

    def _weights(self, strength: Floats, *, floor: float, power: float) -> Floats:
        count = len(self._scored)
        return self._vocabulary.weights(
            strength, self._variances, floor, power * count / (count + _ENOUGH_TO_WEIGH)
        )

    def _regression(self, weights: Floats, signal: float, noise: float) -> tuple[Regression, Floats]:
        lengths, count = self.landmarks.lengths(weights), len(self._scored)
        likeness = self.landmarks.likeness(self._scored, weights, lengths, np.float32)
        signal *= count**2 / (count**2 + _FEW_SCORES**2)
        trend = self._table[self._lesson.scored]
        return Regression(likeness, trend, self._belief, signal=signal, noise=noise), lengths


def _prior_look(belief: Belief) -> Look:
    weights, nothing = belief.likeliest()[:, None], np.zeros(0)
    return Look(
        ordinal=False,
        trend_weights=weights,
        kernel_weights=nothing,
        lengths=nothing,
        coefficients=np.zeros((0, 1)),
    )


def _reached(lesson: Lesson) -> Floats:
    """How far each scored response reached each step of the scale. A fine scale is cut into a few steps."""
    steps = min(len(lesson.sheet.item.scale.points) - 1, _MOST_STEPS)
    reached: Floats = np.clip(lesson.shares[:, None] * steps - np.arange(steps), 0, 1)
    return reached


def _gain(steps: int) -> float:
    """Logits to a share of the scale."""
    return 2.5 + 1.4 * steps


def _step_chances(latent: Floats) -> Floats:
    steps = latent.shape[1]
    return sigmoid(_gain(steps) * (latent - (np.arange(steps) + 0.5) / steps))


def _beyond_substance(shares: Floats, table: Floats) -> Floats:
    """Long answers score well and hold more of every word, which would make all words look good."""
    basis = table[:, : SUBSTANCE + 1]
    rest: Floats = shares - basis @ np.linalg.lstsq(basis, shares)[0]
    return rest
