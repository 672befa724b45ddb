"""Rubricate's scoring library. docs/library.md describes the names here; all others may change."""

import os

import lazy_loader

# onnxruntime and the hub's client read these as they are imported, and otherwise report to their makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# Here and in each package, a name in `__init__.pyi` is imported when first used, so that start-up is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
