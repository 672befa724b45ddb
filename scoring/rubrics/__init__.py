"""From a rubric's text to its key ideas, accepted and rejected answers, examples and marking."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
