"""Grading a class by hand, with help: groups of like responses, suggested scores, and a summary."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
