"""The `deep` recipe's settings and its forecast of time, which are known before PyTorch is loaded."""

import hashlib
import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from scoring.cache import cache_folder

VARIABLE = "RUBRICATE_BASE_MODEL"
DEFAULT_BASES = ("google/flan-t5-base", "cross-encoder/nli-deberta-v3-large")
MIN_SCORES = 300

NEEDS_EXTRA = (
    'needs PyTorch and transformers. Run pip install ".[deep]" in Rubricate\'s source folder, '
    "and restart Rubricate if it is running."
)

_MAX_SHARE, _HALF_SHARE_AT = 0.8, 200
_ASSUMED_PACE = 7e-4  # seconds for each character of `work`, on two cores without bfloat16
_OVERHEAD_CHARACTERS = 50  # even an empty response costs something
_WHOLE_RUN_OVER_READING = 1.3


def has_extra() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


def base_names() -> tuple[str, ...]:
    names = (name.strip() for name in os.environ.get(VARIABLE, "").split(","))
    return tuple(filter(None, names)) or DEFAULT_BASES


def too_few(scored: int) -> str:
    return f"helps from {MIN_SCORES} scored responses, and this item has {scored}"


def share_for(scored: int) -> float:
    """The networks' part in the raw score, which grows as scores are added."""
    return _MAX_SHARE * scored / (scored + _HALF_SHARE_AT)


def work(responses: int, characters: int) -> int:
    """What it takes the base models to read them, in characters."""
    return characters + _OVERHEAD_CHARACTERS * responses


def seconds_for(scored: int, characters: int) -> float:
    pace = _ASSUMED_PACE
    with suppress(OSError, ValueError):
        pace = float(_pace_file().read_text())
    return pace * work(scored, characters) * _WHOLE_RUN_OVER_READING


def remember_pace(pace: float) -> None:
    """Later forecasts go by how fast this machine read with these base models."""
    with suppress(OSError):
        _pace_file().write_text(str(pace))


def _pace_file() -> Path:
    names = os.fsencode(",".join(base_names()))
    return cache_folder("deep") / f"reading-pace-{hashlib.sha256(names).hexdigest()[:16]}"
