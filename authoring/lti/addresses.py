"""Which addresses an LMS may have."""

import re
from urllib.parse import urlsplit

from authoring.models.lms import MAX_URL
from scoring import InputError

_THIS_MACHINE = {"localhost", "127.0.0.1"}
# An origin goes into a header, so it may hold nothing else.
_ORIGIN = re.compile(r"(https?://[a-z0-9][a-z0-9.-]*(?::\d{1,5})?)(?:[/?]\S*)?", re.IGNORECASE | re.ASCII)


def origin_of(url: str, *, may_be_local: bool = True) -> str:
    """Refuses an address without HTTPS, unless it is on this machine and may be."""
    found = _ORIGIN.fullmatch(url) if len(url) <= MAX_URL else None
    origin = found[1].lower() if found else ""
    if not (origin.startswith("https:") or (may_be_local and urlsplit(origin).hostname in _THIS_MACHINE)):
        raise InputError("An LMS’s address must be a whole one that starts with https://.")
    return origin
