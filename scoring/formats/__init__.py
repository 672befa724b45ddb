"""Tables, rubric documents and the exports of quiz tools: bytes in, values out, and back."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
