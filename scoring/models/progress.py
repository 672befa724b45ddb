"""Progress through a part of some work."""

from scoring.items import Progress


def within(progress: Progress, start: float, end: float) -> Progress:
    """The `Progress` of the part that runs from one share of the whole to another."""
    return lambda share, activity: progress(start + share * (end - start), activity)
