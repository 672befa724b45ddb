"""Semantic completeness: a weighted sum of the meaning features, with one set of weights for each level."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from scoring.paraphrase.tools import Level

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Weights(Struct, frozen=True):
    intercept: float
    features: dict[str, float]

    def meaning_kept(self, features: Mapping[str, float]) -> float:
        """From 0 to 1."""
        total = self.intercept + sum(weight * features.get(name, 0) for name, weight in self.features.items())
        return min(max(total, 0.0), 1.0)


class ShippedWeights(Struct, frozen=True):
    credit: str
    command: str
    levels: dict[Level, Weights]


@cache
def shipped_weights(level: Level) -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=ShippedWeights).levels[level]
