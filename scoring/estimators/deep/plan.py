"""Fine-tuning's settings and its forecast of time, which are known before PyTorch is loaded."""

import hashlib
import math
import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from scoring.cache import cache_folder

VARIABLE = "RUBRICATE_BASE_MODEL"
DEFAULT_BASE = "sentence-transformers/all-MiniLM-L6-v2"
MIN_SCORES = 300
TUNED_FOLDS = (0, 1)

NEEDS_EXTRA = (
    'needs PyTorch and transformers. Run pip install ".[deep]" in Rubricate\'s source folder, '
    "and restart Rubricate if it is running."
)

_EPOCHS_BY_ROOT_OF_SCORES, _MIN_EPOCHS, _MAX_EPOCHS = 200, 2, 10
_MAX_SHARE, _HALF_SHARE_AT = 0.6, 350
_ASSUMED_PACE = 1e-4  # seconds for each character of `work`, on two cores without bfloat16
_OVERHEAD_CHARACTERS = 20  # even an empty response costs something
_WHOLE_RUN_OVER_TUNING = 1.25


def has_extra() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


def base_name() -> str:
    return os.environ.get(VARIABLE) or DEFAULT_BASE


def too_few(scored: int) -> str:
    return f"helps from {MIN_SCORES} scored responses, and this item has {scored}"


def epochs_for(scored: int) -> int:
    return min(max(round(_EPOCHS_BY_ROOT_OF_SCORES / math.sqrt(scored)), _MIN_EPOCHS), _MAX_EPOCHS)


def share_for(scored: int) -> float:
    """The networks' part in the raw score, which grows as scores are added."""
    return _MAX_SHARE * scored / (scored + _HALF_SHARE_AT)


def work(scored: int, characters: int) -> int:
    """How many characters a network reads."""
    return epochs_for(scored) * (characters + _OVERHEAD_CHARACTERS * scored)


def seconds_for(scored: int, characters: int) -> float:
    pace = _ASSUMED_PACE
    with suppress(OSError, ValueError):
        pace = float(_pace_file().read_text())
    return pace * work(scored, characters) * _WHOLE_RUN_OVER_TUNING


def remember_pace(pace: float) -> None:
    """Later forecasts go by how fast this machine tuned this base model."""
    with suppress(OSError):
        _pace_file().write_text(str(pace))


def _pace_file() -> Path:
    return cache_folder("deep") / f"pace-{hashlib.sha256(os.fsencode(base_name())).hexdigest()[:16]}"
