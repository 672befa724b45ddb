"""What a text says: the judge of key ideas, and its checks of negation, roles and quantities."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
