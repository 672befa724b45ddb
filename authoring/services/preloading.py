"""Loading the language tools in the background, while a person is still on the page before."""

import threading
import time
from concurrent.futures import Future
from functools import partial

from authoring.services.background import in_thread
from scoring.items import Item, Kind, Scale

_SOURCE = "The sun heats the water, and it evaporates."
_RESPONSE = "The watr dried up because it was warmer."
# Loading slows every other thread, so the page that asked goes out first.
_SECONDS_FOR_THE_PAGE = 0.2

_started: dict[Kind, Future[None]] = {}
_lock = threading.Lock()


def preload(kind: str = "short_answer") -> Future[None]:
    """Load the tools once in a process. They take some 300 MB, so starting a server does not."""
    known: Kind = "paraphrase" if kind == "paraphrase" else "short_answer"
    with _lock:
        if known not in _started:
            _started[known] = in_thread(partial(_load, known))
        return _started[known]


def _load(kind: Kind) -> None:
    """Load the tools by using them once. A failure is left for the page that needs them to report."""
    time.sleep(_SECONDS_FOR_THE_PAGE)
    from scoring import train

    item = Item(id="sample", scale=Scale(0, 1), kind=kind, stimulus=_SOURCE, rubric=_SOURCE)
    train([item]).items[item.id].model.explain(item.id, _RESPONSE)
