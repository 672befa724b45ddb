"""The types of array that a model holds, and what all numerical code shares."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache, partial
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController

from scoring.cache import built_once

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


def one_thread() -> AbstractContextManager[object]:
    """Keep linear algebra to one thread: its sums then never vary, and it never spins on a busy machine."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1)
    return limit


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  It brings a pool of its own.

    return ThreadpoolController().select(user_api="blas")


def mapped_tables(
    folder: str, names: Sequence[str], build: Callable[[], Sequence[ArrayLike]]
) -> list[NDArray[Any]]:
    """Arrays that are slow to build. They are mapped from their files, so processes share their memory."""
    built = cache(build)

    def saved(at: int) -> bytes:
        np.save(file := BytesIO(), built()[at])
        return file.getvalue()

    paths = (built_once(folder, f"{name}.npy", partial(saved, at)) for at, name in enumerate(names))
    return [np.asarray(np.load(path, mmap_mode="r")) for path in paths]
