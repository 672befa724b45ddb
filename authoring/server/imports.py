"""Keeping nltk from importing scikit-learn and SciPy's statistics, which it does wherever they are installed.

Its stemmer and tagger use neither, and they cost each process 50 MB and most of a second. This is the app's
choice and not the library's, whose callers may want all of nltk.
"""

import sys
import traceback
from importlib.abc import MetaPathFinder

_OPTIONAL_FOR_NLTK = frozenset({"sklearn", "scipy.stats"})


class _HiddenFromNltk(MetaPathFinder):
    """By who is importing, since another thread may need them at the same moment."""

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> None:
        if fullname in _OPTIONAL_FOR_NLTK and any(
            frame.f_globals.get("__name__") == "nltk" for frame, _ in traceback.walk_stack(None)
        ):
            raise ModuleNotFoundError(f"{fullname} is hidden from nltk.", name=fullname)


def keep_nltk_small() -> None:
    sys.meta_path.insert(0, _HiddenFromNltk())
