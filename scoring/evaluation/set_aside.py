"""The test set: responses that nobody who tunes a scheme is shown, so that no edit can flatter a figure."""

import hashlib

MIN_SCORED_TO_SET_ASIDE = 300
"""With fewer, a quarter is too few to judge a model by."""

_ONE_IN = 4
# Many students give the same few words. Together they would fill the test set, or be missing from it.
_COMMON_ANSWER_WORDS = 5


def is_set_aside(response_id: str, text: str) -> bool:
    """By the text's digest, so that it never changes and a copy goes with its original."""
    words = text.casefold().split()
    key = " ".join(words if len(words) > _COMMON_ANSWER_WORDS else [response_id, *words])
    return hashlib.sha256(key.encode(errors="replace")).digest()[0] % _ONE_IN == 0
