"""The logistic regressions from the judge's evidence to whether an idea is stated. They serve all items."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np
from msgspec import Struct

from scoring.arrays import Floats

WEIGHTS_FILE = "judge_weights.json"

Evidence = Mapping[str, Floats]
"""Named arrays of responses by ideas."""
Coefficients = dict[str, float]


class JudgeWeights(Struct, frozen=True, kw_only=True):
    """One regression for each amount of evidence. Each also reads what those before it do."""

    words: Coefficients
    similarity: Coefficients
    entailment: Coefficients
    """With the inference model's reading."""
    adapters: tuple[str, ...]
    """Those with which the inference model reads."""
    fitted_on: tuple[str, ...] = ()


def logits(coefficients: Coefficients, evidence: Evidence) -> Floats:
    total: Floats = np.sum([weight * evidence[name] for name, weight in coefficients.items()], axis=0)
    return total


@cache
def shipped_weights() -> JudgeWeights:
    """Refitted by `python -m benchmarks.fit_judge`."""
    data = files("scoring.meaning").joinpath(WEIGHTS_FILE).read_bytes()
    return msgspec.json.decode(data, type=JudgeWeights)
