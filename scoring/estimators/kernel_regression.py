"""The `full` recipe's estimator: a linear model on the rubric's features, and a Gaussian process on the text.

It averages two regressions. The first is ordinal, and weights the kernel's columns by their correlation with
the score. The second is least squares, and weights them by their importance to the first. With hundreds of
scores, the kernels narrow, and small convolutional networks are blended in, on the encoder's last and
middle layers.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from scoring.arrays import Floats, Integers, check_shapes, sigmoid
from scoring.estimators.convnet import MAX_SCORES, SEEDS, ConvNet, ConvNetEnsemble, training_inputs
from scoring.estimators.gaussian_process import GaussianProcess, WeightPrior
from scoring.estimators.hierarchical_prior import weight_priors
from scoring.estimators.interface import Estimator, Predictor, Units
from scoring.estimators.kernel import MAX_LANDMARKS, Landmarks
from scoring.features.batches import Batch, TrainingSet
from scoring.features.codebook import Codebook
from scoring.features.rubric_features import LENGTH, RubricFeatures
from scoring.features.text_features import TextFeatures, TextVectorizer
from scoring.items import Progress
from scoring.pretrained.vectors import Encoding

# Variances: of the ordinal regression in logits, and of least squares in fractions of the scale.
# A pair holds the value with few scores and that with many, between which `_by_scores` moves.
_ORDINAL_SIGNAL, _ORDINAL_NOISE = (60, 35), 5
_SIGNAL, _NOISE = (0.2, 0.08), (0.035, 0.025)
# What the kernels' squared distances are multiplied by.
_ORDINAL_NARROWING, _NARROWING = (1, 2), (1, 3)
_FEW_SCORES = 200
_ORDINAL_ITERATIONS = 15
_BASE_LOGITS, _LOGITS_A_THRESHOLD = 2.5, 1.4  # across the whole scale
# The floor and power of `TextVectorizer.kernel_weights`.
_ORDINAL_WEIGHTING, _WEIGHTING = (0.3, 1.5), (0.1, 2.3)
# Relevance is multiplied by (floor + correlation with pseudo-labels) ** (power * the fraction unscored).
_PSEUDO_LABEL_FLOOR, _PSEUDO_LABEL_POWER = 0.02, 0.7
# The numbers of scores at which the kernel has half its signal, and its weighting half its power.
_HALF_SIGNAL_AT, _HALF_POWER_AT = 4, 20
_CONVNET_WEIGHT = 0, 0.6
_MIDDLE_SHARE = 2 / 3  # of the networks' weight


class PosteriorMean(Struct, frozen=True):
    """One fitted Gaussian process. An ordinal one has a column for each threshold of the scale."""

    ordinal: bool
    linear_weights: Floats = field(name="trend_weights")
    kernel_weights: Floats
    squared_norms: Floats = field(name="lengths")
    """The landmarks', under the kernel's weights."""
    coefficients: Floats

    def __post_init__(self) -> None:
        check_shapes((self.coefficients, (self.squared_norms.size, self.linear_weights.shape[1])))

    def predict(self, design: Floats, kernel: Floats) -> Floats:
        """As fractions of the scale."""
        latent = design @ self.linear_weights + kernel @ self.coefficients.astype(kernel.dtype)
        fractions: Floats = _exceedance(latent).mean(axis=1) if self.ordinal else latent[:, 0].clip(0, 1)
        return fractions


class KernelPredictor(Predictor, frozen=True, kw_only=True, tag="full"):
    rubric_features: RubricFeatures = field(name="trend")
    regressions: tuple[PosteriorMean, ...] = field(name="looks")
    vectorizer: TextVectorizer | None = field(default=None, name="vocabulary")
    landmarks: Landmarks | None = None
    """None, with the vectorizer, where nothing was scored."""
    convnet: ConvNet | None = field(default=None, name="cues")
    middle_convnets: ConvNetEnsemble | None = None
    """Models of formats 1 and 2 have none."""
    convnet_weight: float = field(default=0.0, name="cue_share")
    """Of all the networks together."""

    def __post_init__(self) -> None:
        if self.landmarks and not (
            self.vectorizer and self.vectorizer.term_count == self.landmarks.term_count
        ):
            raise ValueError("the landmarks are not in the vocabulary's terms")

    def predict(self, batch: Batch) -> Floats:
        by_networks = self._by_networks(batch)  # First, since the vectorizer can use their whitening.
        text = self.vectorizer.transform(batch) if self.vectorizer else None
        fractions = self.regress(self.rubric_features.transform(batch), text, np.float64)
        if by_networks is not None:
            fractions += self.convnet_weight * (by_networks - fractions)
        return batch.scale.from_fraction(fractions)

    def _by_networks(self, batch: Batch) -> Floats | None:
        if not (self.convnet and self.vectorizer and (codebook := self.vectorizer.codebook)):
            return None
        fractions = self.convnet.predict(codebook.whiten(batch.encodings))
        if self.middle_convnets:
            by_middle = self.middle_convnets.predict(each.middle for each in batch.encodings)
            fractions += _MIDDLE_SHARE * (by_middle - fractions)
        return fractions

    def regress(self, design: Floats, text: TextFeatures | None, dtype: type[np.floating[Any]]) -> Floats:
        """The mean of the regressions, as fractions of the scale."""

        def kernel(of: PosteriorMean) -> Floats:
            if self.landmarks is None or text is None:
                return np.zeros((len(design), 0))
            return self.landmarks.kernel(text, of.kernel_weights, of.squared_norms, dtype)

        mean: Floats = np.mean([each.predict(design, kernel(each)) for each in self.regressions], axis=0)
        return mean


class KernelRegression(Estimator, frozen=True):
    def fit(self, units: Units, progress: Progress) -> Iterator[Predictor]:
        training_sets = list(chain(*units))
        trainers = [KernelTrainer(data.batch) for data in training_sets]
        priors = weight_priors(training_sets, [(each.rubric_features, each.design) for each in trainers])
        for data, prior in zip(training_sets, priors, strict=True):
            # A fitted trainer is large, and so is what landmarks cache. Both are let go before the networks.
            predictor = trainers.pop(0).fit(data, prior)
            if predictor.landmarks:
                predictor = replace(predictor, landmarks=replace(predictor.landmarks))
            yield _with_convnets(predictor, data)


class KernelTrainer:
    """A batch's features, which need no scores. It can be fitted to any number of sets of scores."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self.rubric_features, self.design = RubricFeatures.fit_transform(batch)
        self._vectorized: tuple[TextVectorizer, TextFeatures] | None = None

    def fit_predict(self, target: Floats) -> Floats:
        """Raw scores of the whole batch, from the rows whose `target` is not NaN. It takes milliseconds."""
        data = TrainingSet(self._batch, target)
        predictor = self.fit(data, weight_priors([data], [(self.rubric_features, self.design)])[0])
        text = self._vectorize()[1] if predictor.landmarks else None
        return self._batch.scale.from_fraction(predictor.regress(self.design, text, np.float32))

    def fit(self, data: TrainingSet, prior: WeightPrior) -> KernelPredictor:
        if not len(data.scored):
            return KernelPredictor(rubric_features=self.rubric_features, regressions=(_prior_mean(prior),))
        vectorizer, text = self._vectorize()
        fit = _Regressions(data, prior, self.design, vectorizer, text)
        ordinal, dual = fit.ordinal()
        return KernelPredictor(
            rubric_features=self.rubric_features,
            regressions=(ordinal, fit.least_squares(ordinal, dual)),
            vectorizer=vectorizer,
            landmarks=fit.landmarks,
        )

    def _vectorize(self) -> tuple[TextVectorizer, TextFeatures]:
        # Not a cached_property, which in Python 3.11 makes all instances wait for each other.
        self._vectorized = self._vectorized or TextVectorizer.fit_transform(self._batch)
        return self._vectorized


class _Regressions:
    """The two fits to one training set, which share their landmarks."""

    def __init__(
        self,
        data: TrainingSet,
        prior: WeightPrior,
        design: Floats,
        vectorizer: TextVectorizer,
        text: TextFeatures,
    ) -> None:
        self._data, self._prior, self._design = data, prior, design
        self._vectorizer, self._text = vectorizer, text
        self._scored = text[data.scored] if len(data.scored) < len(text) else text
        self._variances = text.variances()
        self.landmarks = Landmarks.of(self._scored[:MAX_LANDMARKS])

    def ordinal(self) -> tuple[PosteriorMean, Floats]:
        """A logistic regression for each threshold (Frank and Hall 2001), and their dual coefficients."""
        design = self._design[self._data.scored]
        relevance = np.abs(self._scored.correlations(_partial_out_length(self._data.fractions, design)))
        weights = self._kernel_weights(relevance, *_ORDINAL_WEIGHTING)
        weights *= _by_scores(_ORDINAL_NARROWING, self._data)
        targets = self._data.ordinal_targets
        slope = _slope(targets.shape[1])
        signal = _by_scores(_ORDINAL_SIGNAL, self._data)
        process, norms = self._process(weights, signal / slope**2, _ORDINAL_NOISE / slope**2)
        latent = np.tile((design @ self._prior.mean)[:, None], targets.shape[1])
        # Newton's method with a fixed curvature (Böhning and Lindsay 1988), so one factorisation serves.
        for _ in range(_ORDINAL_ITERATIONS):
            working = latent + _ORDINAL_NOISE * (targets - _exceedance(latent)) / slope
            linear, dual = process.fit(working)
            latent = working - process.noise * dual
        return PosteriorMean(True, linear, weights, norms, process.landmark_coefficients(dual)), dual

    def least_squares(self, first: PosteriorMean, dual: Floats) -> PosteriorMean:
        # Pseudo-labels for the unscored responses show what other words go with good answers.
        labels = self._data.batch.scale.to_fraction(self._data.target)
        if len(rows := np.flatnonzero(np.isnan(labels))):
            kernel = self.landmarks.kernel(
                self._text[rows], first.kernel_weights, first.squared_norms, np.float32
            )
            labels[rows] = first.predict(self._design[rows], kernel)
        correlations = np.abs(self._text.correlations(_partial_out_length(labels, self._design)))
        boost = (correlations + _PSEUDO_LABEL_FLOOR) ** (_PSEUDO_LABEL_POWER * len(rows) / len(labels))
        weights = self._kernel_weights(self._scored.importances(dual) * boost, *_WEIGHTING)
        weights *= _by_scores(_NARROWING, self._data)
        signal, noise = _by_scores(_SIGNAL, self._data), _by_scores(_NOISE, self._data)
        process, norms = self._process(weights, signal, noise)
        linear, dual = process.fit(self._data.fractions[:, None])
        return PosteriorMean(False, linear, weights, norms, process.landmark_coefficients(dual))

    def _kernel_weights(self, relevance: Floats, floor: float, power: float) -> Floats:
        power = power * len(self._scored) / (len(self._scored) + _HALF_POWER_AT)
        return self._vectorizer.kernel_weights(relevance, self._variances, floor, power)

    def _process(self, weights: Floats, signal: float, noise: float) -> tuple[GaussianProcess, Floats]:
        norms, count = self.landmarks.squared_norms(weights), len(self._scored)
        kernel = self.landmarks.kernel(self._scored, weights, norms, np.float32)
        signal *= count**2 / (count**2 + _HALF_SIGNAL_AT**2)
        design = self._design[self._data.scored]
        return GaussianProcess(kernel, design, self._prior, signal=signal, noise=noise), norms


def _with_convnets(predictor: KernelPredictor, data: TrainingSet) -> KernelPredictor:
    weight = _by_scores(_CONVNET_WEIGHT, data)
    if not weight or not (predictor.vectorizer and (codebook := predictor.vectorizer.codebook)):
        return predictor
    encodings = [data.batch.encodings[row] for row in data.scored[:MAX_SCORES]]
    targets = data.ordinal_targets[:MAX_SCORES]
    # To save time a fold fits one, so held-out correlations understate the model by about .002.
    seeds = SEEDS if data.fold is None else 1
    return replace(
        predictor,
        convnet=ConvNet.fit(_network_inputs(codebook, encodings), targets),
        middle_convnets=ConvNetEnsemble.fit([each.middle for each in encodings], targets, seeds),
        convnet_weight=weight,
    )


# Training keeps each encoding for all its folds, which share a codebook.
_last_input: WeakKeyDictionary[Encoding, tuple[Codebook, Integers]] = WeakKeyDictionary()


def _network_inputs(codebook: Codebook, encodings: Sequence[Encoding]) -> list[Integers]:
    def of(encoding: Encoding) -> Integers:
        if not (last := _last_input.get(encoding)) or last[0] is not codebook:
            last = _last_input[encoding] = codebook, training_inputs(codebook.whiten([encoding]))[0]
        return last[1]

    return list(map(of, encodings))


def _by_scores(setting: tuple[float, float], data: TrainingSet) -> float:
    """The first value up to `_FEW_SCORES`, and most of the way to the second at twice as many."""
    few, many = setting
    return few + (many - few) * (1 - (_FEW_SCORES / max(len(data.scored), _FEW_SCORES)) ** 3)


def _prior_mean(prior: WeightPrior) -> PosteriorMean:
    return PosteriorMean(False, prior.mode()[:, None], np.zeros(0), np.zeros(0), np.zeros((0, 1)))


def _slope(thresholds: int) -> float:
    return _BASE_LOGITS + _LOGITS_A_THRESHOLD * thresholds


def _exceedance(latent: Floats) -> Floats:
    """The probability of passing each threshold."""
    count = latent.shape[1]
    return sigmoid(_slope(count) * (latent - (np.arange(count) + 0.5) / count))


def _partial_out_length(fractions: Floats, design: Floats) -> Floats:
    """Long answers score well and hold more of every word, which would make all words look good."""
    basis = design[:, : LENGTH + 1]
    residuals: Floats = fractions - basis @ np.linalg.lstsq(basis, fractions)[0]
    return residuals
