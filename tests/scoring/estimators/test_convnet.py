"""Backpropagation against finite differences of the stored network's own predictions."""

import numpy as np
import pytest
from scipy.special import log_expit

from scoring.estimators import convnet
from scoring.estimators.convnet import Backpropagation, ConvNet, training_inputs

RANDOM = np.random.default_rng(0)
TEXTS = [np.rint(RANDOM.normal(0, 40, (length, 6)), dtype=np.float32) / 127 for length in (0, 1, 3, 7, 12)]
TARGETS = RANDOM.random((len(TEXTS), 3))
INPUTS = training_inputs(TEXTS)


def loss(network, text, target):
    logits = ConvNet(*network.fields()).logits([text])[0]
    return -np.sum(target * log_expit(logits) + (1 - target) * log_expit(-logits))


@pytest.mark.parametrize("layer", range(6))
def test_each_gradient_is_the_slope_of_the_log_loss(layer, monkeypatch):
    exact = convnet._positions  # They are rounded in INPUTS.
    monkeypatch.setattr(convnet, "_positions", lambda count: np.rint(exact(count) * 127) / 127)
    random = np.random.default_rng(layer)
    network = Backpropagation(INPUTS[0].shape[1], 32, np.array([0.7, 0.5, 0.2]), random)
    gradient = network.gradients(INPUTS, TARGETS, centring=0.5)[layer]
    network.weights = [weights.astype(float) for weights in network.weights]
    start = network.weights[layer]

    def mean_loss(step):
        network.weights[layer] = start + step
        return np.mean([loss(network, *each) for each in zip(TEXTS, TARGETS, strict=True)])

    for direction in random.normal(size=(4, *start.shape)):
        slope = (mean_loss(1e-7 * direction) - mean_loss(-1e-7 * direction)) / 2e-7
        # Max pooling gives up the lowest bits of an activation, about 0.1% of it.
        assert np.sum(gradient * direction) == pytest.approx(slope, abs=0.01 * np.linalg.norm(gradient))


def test_it_learns_that_one_piece_anywhere_earns_the_score():
    random = np.random.default_rng(0)
    texts = [random.normal(0, 0.2, (random.integers(2, 9), 6)).astype(np.float32) for _ in range(400)]
    has_it = np.arange(400) % 2
    for text in texts[1::2]:
        text[random.integers(len(text)), 0] = 1
    predicted = ConvNet.fit(training_inputs(texts[:300]), has_it[:300, None]).predict(texts[300:])
    assert np.mean(predicted.round() == has_it[300:]) > 0.95
