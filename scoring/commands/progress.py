"""The terminal's progress bar."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from scoring.items import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A `Progress` drawn on standard error, if that is a terminal."""
    layout = "{percentage:3.0f}%|{bar:30}| {elapsed} {desc}"
    with tqdm(total=1.0, bar_format=layout, disable=None, leave=False, miniters=0) as bar:

        def show(share: float, activity: str) -> None:
            bar.set_description_str(activity, refresh=False)
            bar.update(min(share, 0.999) - bar.n)

        yield show
