"""Programs that some tests need. Without one they skip, except in CI, which must have them all."""

import os

import pytest

# For a site whose tests are not about scores.
NO_PRETRAINED_MODELS = {"RUBRICATE_ENCODER": "off", "RUBRICATE_INFERENCE": "off"}


def needed(path, name):
    if not path:
        if os.environ.get("CI", "").lower() in {"1", "true"}:
            pytest.fail(f"{name} is not installed, and CI may not skip the tests that need it.")
        pytest.skip(f"{name} is not installed.")
    return path
