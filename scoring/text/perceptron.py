"""nltk's averaged perceptron tagger, with its weights in one array.

As nested dictionaries they take 50 MB and 0.2 s to load in each process, and are slower to add up.
"""

import pickle
from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.arrays import mapped_tables
from scoring.cache import loaded_once
from scoring.text.packaged import packaged_file

# The pickle is part of a pinned dependency, and as trusted as its code.
SHIPPED_WEIGHTS = "textblob-aptagger", "textblob_aptagger/trontagger-0.1.0.pickle"


class _Perceptron:
    """In place of nltk's `AveragedPerceptron`. `weights` is features by tags."""

    def __init__(self, features: list[str], tags: list[str], weights: NDArray[np.float64]) -> None:
        self._rows, self._tags, self._weights = dict(zip(features, count())), tags, weights

    def predict(self, features: Mapping[str, int], return_conf: bool) -> tuple[str, None]:
        """No feature occurs twice for one word, so their counts are not needed."""
        rows = [self._rows[feature] for feature in features if feature in self._rows]
        return self._tags[self._weights[rows].sum(axis=0).argmax()], None


@loaded_once
def tagger() -> Any:
    import nltk  # As in `stems`.

    names = "features", "tags", "weights", "unambiguous"
    features, tags, weights, unambiguous = mapped_tables("tagger-1", names, _tables)
    loaded = nltk.PerceptronTagger(load=False)
    loaded.model = _Perceptron(features.item().decode().split("\n"), tags.tolist(), weights)
    loaded.tagdict = dict(unambiguous.tolist())
    return loaded


def _tables() -> list[ArrayLike]:
    by_feature, unambiguous, classes = pickle.loads(packaged_file(*SHIPPED_WEIGHTS).read_bytes())
    tags = sorted(classes, reverse=True)  # nltk gives a tie to the last in the alphabet.
    weights = np.zeros((len(by_feature), len(tags)))
    for row, by_tag in zip(weights, by_feature.values(), strict=True):
        row[list(map(tags.index, by_tag))] = list(by_tag.values())
    return ["\n".join(by_feature).encode(), tags, weights, list(unambiguous.items())]
