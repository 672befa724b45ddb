"""Hiding a student's name where she typed it into her response."""

import re

from scoring.items import Item
from scoring.text.lexicon import is_word

HIDDEN = "[name]"

# A shorter id, such as 12 or 100, is as likely to be the answer.
_SHORTEST_ID = 4


def without_name(text: str, item: Item, *, name: str, key: str) -> str:
    """A part of her name stays where it may be the answer: the item has it, or it is a word in lower case."""
    ids = [each for each in (key, key.partition("@")[0]) if len(each) >= _SHORTEST_ID or "@" in key]
    parts = {*ids, *re.findall(r"[^\W\d_]{2,}", name or ("" if "@" in key else key))} - {""}
    present = sorted((part for part in parts if part.lower() in text.lower()), key=len, reverse=True)
    if not present:
        return text
    part = rf"(?<!\w)(?:{'|'.join(map(re.escape, present))})(?!\w)"
    given = set(re.findall(r"\w+", f"{item.prompt} {item.stimulus} {item.rubric}".lower()))

    def hide(match: re.Match[str]) -> str:
        typed = match[0]
        return typed if typed.lower() in given or (typed.islower() and is_word(typed)) else HIDDEN

    return re.sub(rf"{part}(?:[ ,-]{{1,3}}{part})*", hide, text, flags=re.IGNORECASE)
