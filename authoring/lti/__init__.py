"""LTI 1.3, by PyLTI1p3. The library is loaded only when an LMS first calls, or is called."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
