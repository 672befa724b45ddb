"""The Gaussian process and its kernel, against scikit-learn's and scipy's."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge

from scoring.estimators import gaussian_process
from scoring.estimators.gaussian_process import GaussianProcess, WeightPrior
from scoring.estimators.kernel import Landmarks
from scoring.features.text_features import TextFeatures

SIGNAL, NOISE, PRIOR_VARIANCE = 0.7, 0.1, 0.5
RANDOM = np.random.default_rng(0)
X, NEW = RANDOM.normal(size=(60, 4)), RANDOM.normal(size=(15, 4))
Y = np.sin(2 * X[:, 0]) + X @ [0.5, -0.8, 0.3, 0] + RANDOM.normal(0, 0.2, len(X))
MEAN = np.array([0.2, 0.1, 0.0, -0.3])
KERNEL = RBF(1.5)


def fitted(landmarks=X, nonnegative=False):
    prior = WeightPrior(MEAN, np.eye(4) / PRIOR_VARIANCE, np.full(4, nonnegative))
    process = GaussianProcess(KERNEL(X, landmarks), X, prior, signal=SIGNAL, noise=NOISE)
    weights, dual = process.fit(Y[:, None])
    predicted = NEW @ weights + KERNEL(NEW, landmarks) @ process.landmark_coefficients(dual)
    return weights[:, 0], predicted[:, 0]


def test_predictions_are_those_of_a_process_with_a_linear_kernel_added():
    kernel = SIGNAL * KERNEL + PRIOR_VARIANCE * DotProduct(0, "fixed")
    reference = GaussianProcessRegressor(kernel, alpha=NOISE, optimizer=None).fit(X, Y - X @ MEAN)
    assert fitted()[1] == pytest.approx(NEW @ MEAN + reference.predict(NEW), abs=1e-4)


def test_with_fewer_landmarks_predictions_are_those_of_ridge_on_nystrom_features(monkeypatch):
    monkeypatch.setattr(gaussian_process, "_NYSTROM_JITTER", 0)
    nystrom = Nystroem(gamma=0.5 / 1.5**2, n_components=20).fit(X[:20])

    def features(rows):
        return np.c_[SIGNAL**0.5 * nystrom.transform(rows), PRIOR_VARIANCE**0.5 * rows]

    reference = Ridge(NOISE, fit_intercept=False).fit(features(X), Y - X @ MEAN)
    assert fitted(X[:20])[1] == pytest.approx(NEW @ MEAN + reference.predict(features(NEW)), abs=1e-3)


def test_constrained_weights_are_the_most_probable_that_are_not_negative():
    precision = np.linalg.inv(SIGNAL * KERNEL(X) + NOISE * np.eye(len(X)))

    def loss(weights):
        return (Y - X @ weights) @ precision @ (Y - X @ weights) + np.sum(
            (weights - MEAN) ** 2
        ) / PRIOR_VARIANCE

    weights = fitted(nonnegative=True)[0]
    assert fitted()[0][1] < 0 == weights[1]
    assert weights == pytest.approx(minimize(loss, np.ones(4), bounds=[(0, None)] * 4).x, abs=1e-3)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_kernel_is_a_gaussian_with_a_length_scale_for_each_column(dtype):
    random = np.random.default_rng(1)
    # Terms from rare to common, since the two are multiplied in different ways.
    terms = (random.random((90, 30)) < np.linspace(0.02, 0.8, 30)).astype(np.float32)
    dense = random.normal(size=(90, 5)).astype(np.float16).astype(np.float32)
    weights = random.uniform(0.01, 0.2, 35).astype(np.float32)
    text, rows = TextFeatures(sparse.csr_array(terms), dense), np.c_[terms, dense]
    landmarks = Landmarks.of(text[:60])
    kernel = landmarks.kernel(text, weights, landmarks.squared_norms(weights), dtype)
    assert kernel == pytest.approx(RBF(weights**-0.5)(rows, rows[:60]), abs=1e-5)
