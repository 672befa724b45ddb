"""The logistic regression from `idea_measures` to whether a response states an idea. One serves all items."""

from functools import cache
from importlib.resources import files

import msgspec
from msgspec import Struct

WEIGHTS_FILE = "prior_weights.json"

BY_WORDS = ("found", "new words", "phrases", "not denied", "same polarity", "exact words")
BY_ENCODER = ("embedding", "weakest word", "distinctive words", "all words")


class Detector(Struct, frozen=True):
    """Two sets of logistic weights on the measures named above, each with its intercept last."""

    by_words: tuple[float, ...]
    with_encoder: tuple[float, ...]
    fitted_on: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if (len(self.by_words) - 1, len(self.with_encoder) - 1) != (
            len(BY_WORDS),
            len(BY_WORDS + BY_ENCODER),
        ):
            raise ValueError("the prior has the wrong number of weights")


@cache
def shipped_detector() -> Detector:
    """Refitted by `python -m benchmarks.fit_prior`."""
    return msgspec.json.decode(files("scoring.features").joinpath(WEIGHTS_FILE).read_bytes(), type=Detector)
