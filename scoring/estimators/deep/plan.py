"""What is known before a `deep` run starts: whether it can, what it will do, and how long it will take."""

import hashlib
import math
import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from scoring.cache import cache_folder
from scoring.errors import InputError

VARIABLE = "RUBRICATE_BASE_MODEL"
DEFAULT_BASE = "sentence-transformers/all-MiniLM-L6-v2"
FEWEST_SCORES = 300
TUNED_FOLDS = (0, 1)
"""One network is tuned without each of these folds, and checked on it. The model keeps them all."""

HOW_TO_INSTALL = (
    'needs PyTorch and transformers. Run pip install ".[deep]" in Rubricate\'s source folder, '
    "and restart Rubricate if it is running."
)

# Seconds for each character of `work`, on two cores without bfloat16.
_ASSUMED_PACE = 1e-4
_WHOLE_RUN_OVER_TUNING = 1.25


def has_extra() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


def require_extra() -> None:
    if not has_extra():
        raise InputError(f"The deep recipe {HOW_TO_INSTALL}")


def base_name() -> str:
    return os.environ.get(VARIABLE) or DEFAULT_BASE


def is_worth_tuning(scored: int) -> bool:
    return scored >= FEWEST_SCORES


def epochs_for(scored: int) -> int:
    """Few responses are read more often than many."""
    return min(max(round(200 / math.sqrt(scored)), 2), 10)


def share_for(scored: int) -> float:
    """Of the raw score. The networks earn their say as scores are added."""
    return 0.6 * scored / (scored + 350)


def forecast(scored: int, characters: int) -> str:
    """What to tell someone about to train an item, given the count and length of its scored responses."""
    if not is_worth_tuning(scored):
        return (
            f"Fine-tuning helps from {FEWEST_SCORES} scored responses, and this item has {scored}, "
            "so it would be trained with the full recipe."
        )
    return f"It will take {about(seconds_for(scored, characters))} for this item."


def seconds_for(scored: int, characters: int) -> float:
    pace = _ASSUMED_PACE
    with suppress(OSError, ValueError):
        pace = float(_pace_file().read_text())
    return pace * work(scored, characters) * _WHOLE_RUN_OVER_TUNING


def remember_pace(pace: float) -> None:
    """Later forecasts go by how fast this machine tuned this base model."""
    with suppress(OSError):
        _pace_file().write_text(str(pace))


def about(seconds: float) -> str:
    minutes = round(seconds / 60)
    return "about a minute" if minutes < 2 else f"about {minutes:,} minutes"


def notice(scored: int, held_out: int) -> str:
    """What the report of a `deep` run says at its top."""
    if not is_worth_tuning(scored):
        return (
            f"Trained with the full recipe: fine-tuning helps from {FEWEST_SCORES} scored responses, "
            f"and this item has {scored}."
        )
    return (
        f"Fine-tuning is slow, so these figures come from {held_out:,} of the {scored:,} scored responses, "
        "each held out from the model that scored it."
    )


def work(scored: int, characters: int) -> int:
    """How many characters a network reads. Even an empty response costs something."""
    return epochs_for(scored) * (characters + 20 * scored)


def _pace_file() -> Path:
    return cache_folder("deep") / f"pace-{hashlib.sha256(os.fsencode(base_name())).hexdigest()[:16]}"
