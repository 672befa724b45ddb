"""Regular expressions written as lists of phrases, one to a line."""

import re


def any_of(phrases: str) -> str:
    """A group that matches any line of `phrases`. Spaces inside a line are literal."""
    return f"(?:{'|'.join(line.strip() for line in phrases.splitlines() if line.strip())})"


def without_flags(pattern: re.Pattern[str]) -> str:
    """A pattern without its opening flags, to stand inside another that has the same."""
    return re.sub(r"^\(\?[a-z]+\)", "", pattern.pattern)


def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)
