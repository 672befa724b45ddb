"""The kinds of array that a model holds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Booleans = NDArray[np.bool_]


def check_shapes(*expected: tuple[NDArray[Any], tuple[int, ...]]) -> None:
    """Refuse stored arrays that do not fit together."""
    for array, shape in expected:
        if array.shape != shape:
            raise ValueError(f"an array has the shape {array.shape} in place of {shape}")


def sigmoid(values: Floats) -> Floats:
    squashed: Floats = 0.5 + 0.5 * np.tanh(values / 2)
    return squashed
