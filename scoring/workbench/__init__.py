"""What the workbench shows about a scheme: its hits, the effect of an edit, and further suggestions."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
