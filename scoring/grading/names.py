"""Hiding a student's name where she typed it into her response."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from scoring.items import Item
from scoring.text.lexicon import is_word

HIDDEN = "[name]"

# A shorter id, such as 12 or 100, is as likely to be the answer.
_SHORTEST_ID = 4
_CONTEXT_CHARACTERS = 30
_INTRODUCES = re.compile(r"(?i)\b(?:my name is|my name['’]s|i am|i['’]m|signed|name ?:)[ ,]*$")
_SPEAKS = re.compile(r"(?i) (?:thinks|says|believes|here)\b|['’]s (?:answer|idea|response|work)\b| ?:")
_BEFORE_A_SIGNATURE = re.compile(r"(?:[.!?] +(?:[Bb]y +)?|\n *(?:[Bb]y +)?|\s[-–—~]+ *)$")
_INSIDE_A_SENTENCE = re.compile(r"[^\W\d_][,;]? $")
# After these, a capital marks a month, a place or a term: "in May", "the Sun".
_BEFORE_A_NOUN = re.compile(r"(?i)\b(?:the|an?|in|of|on|at|to|until|during|since|is|was|called) $")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_DECLARED = re.compile(
    r"(?i:\b(?:my name is|my name['’]s|(?:student (?:id|number)|my id)(?: is)?))[ :#]+"
    r"([\w'’-]+(?: [A-Z][\w'’-]+){0,2})"
)


class NamedPerson(NamedTuple):
    name: str
    ids: tuple[str, ...] = ()


def without_identities(text: str, item: Item, people: Iterable[NamedPerson]) -> str:
    """Hide these people's names and ids, every email address, and any name that the text declares."""
    text = _ADDRESS.sub(HIDDEN, text)
    for person in people:
        text = without_name(text, item, name=person.name, key="")
        for key in person.ids:
            text = without_name(text, item, name=person.name, key=key)
    return _DECLARED.sub(lambda match: match[0].removesuffix(match[1]) + HIDDEN, text)


def without_name(text: str, item: Item, *, name: str, key: str) -> str:
    """Hide a student's name and id. A part that is also a word is hidden only where it names her."""
    ids = [each for each in (key, key.partition("@")[0]) if len(each) >= _SHORTEST_ID or "@" in key]
    parts = {*ids, *re.findall(r"[^\W\d_]{2,}", name or ("" if "@" in key else key))} - {""}
    present = sorted((part for part in parts if part.lower() in text.lower()), key=len, reverse=True)
    if not present:
        return text
    part = rf"(?<!\w)(?<!\d[.,])(?:{'|'.join(map(re.escape, present))})(?!\w|[.,]\d|['’]t\b)"
    given = set(re.findall(r"\w+", f"{item.prompt} {item.stimulus} {item.rubric}".lower()))

    def hide(match: re.Match[str]) -> str:
        words = re.split(r"[ ,-]+", match[0].lower())
        if not all(word in given or (word.isalpha() and is_word(word)) for word in words):
            return HIDDEN
        return HIDDEN if _names_her(match, in_item=given.issuperset(words)) else match[0]

    return re.sub(rf"{part}(?:[ ,-]{{1,3}}{part})*", hide, text, flags=re.IGNORECASE)


def _names_her(match: re.Match[str], *, in_item: bool) -> bool:
    """Whether ordinary words are used as a name: introduced, signed, or capitalised where a word is not."""
    typed, text = match[0], match.string
    before = text[max(match.start() - _CONTEXT_CHARACTERS, 0) : match.start()]
    after = text[match.end() : match.end() + _CONTEXT_CHARACTERS]
    if _INTRODUCES.search(before):
        return True
    if in_item:
        return False
    several = not typed.isalpha()
    if _BEFORE_A_SIGNATURE.search(before) and not after.strip(" .!\n") and (several or typed.istitle()):
        return True
    inside = _INSIDE_A_SENTENCE.search(before) and not _BEFORE_A_NOUN.search(before)
    return typed.istitle() and bool(several or inside or _SPEAKS.match(after))
