"""Rubricate's scoring library. docs/library.md describes the names here; all others may change."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scoring.errors import InputError
    from scoring.evaluation.report import evaluate
    from scoring.formats.edits import read_edits
    from scoring.formats.items import read_items
    from scoring.formats.responses import read_responses
    from scoring.items import Item, Response, Scale
    from scoring.kinds import load_model, train
    from scoring.paraphrase.assessor import Assessor
    from scoring.patterns.suggest import suggest

__all__ = [
    "Assessor", "InputError", "Item", "Response", "Scale", "evaluate", "load_model",
    "read_edits", "read_items", "read_responses", "suggest", "train",
]  # fmt: skip

# onnxruntime and the hub's client read these as they are imported, and otherwise report to their makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# Each is imported when first used, so that `rubricate --help` and the web server start at once.
_HOMES = {
    "Assessor": "paraphrase.assessor",
    "InputError": "errors",
    "evaluate": "evaluation.report",
    "read_edits": "formats.edits",
    "read_items": "formats.items",
    "read_responses": "formats.responses",
    "suggest": "patterns.suggest",
    **dict.fromkeys(("Item", "Response", "Scale"), "items"),
    **dict.fromkeys(("load_model", "train"), "kinds"),
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'scoring' has no attribute '{name}'")
    return getattr(import_module(f"scoring.{_HOMES[name]}"), name)
