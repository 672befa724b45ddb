"""Finds words that may disclose harm to the student or to others. It goes by wording, and it can miss."""

import re
import string
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from scoring.screening.harm import abuse, self_harm, threats
from scoring.screening.harm.phrases import SPELLINGS, Rule
from scoring.screening.harm.signs import GRAVE_WORDS, OWN_WORDS, HarmKind, grave_kind, speaks_of_herself

HARM_LABELS: dict[HarmKind, str] = {
    "self": "Suicide or self-harm",
    "abuse": "Abuse, neglect or bullying",
    "threat": "A threat to others",
}

_BY_KIND: dict[HarmKind, tuple[Rule, ...]] = {
    "self": self_harm.RULES,
    "abuse": abuse.RULES,
    "threat": threats.RULES,
}
_RULES = [(kind, rule) for kind, rules in _BY_KIND.items() for rule in rules]

_SENTENCE = re.compile(r"[^.!?\n]+")
_PLAIN = bytes(
    code if chr(code) in string.ascii_lowercase + string.digits else ord(" ") for code in range(256)
)
# Editors' files write an apostrophe in several ways.
_APOSTROPHES = ("’", "‘", "`", "´", "&#39;", "&#039;", "&apos;", "&rsquo;")
_SPLIT_WORDS = {"my self": "myself", "any more": "anymore"}
# A phrase that the item itself holds, with a word more on one side, is a quotation.
_QUOTED_NEIGHBOURS = 1
_FEWEST_WORDS = 3
# Words in quotation marks after "she says" are a character's.
_CITED = re.compile(
    r"\b(?:says|states|writes|cries|declares|line|quote|words)\b[ ,:]*[\"“][^\"“”]{1,300}[\"”]"
)
_OWN_CIRCLE = re.compile(r"\b(?:my|me|our)\b", re.IGNORECASE)


class Harm(NamedTuple):
    kind: HarmKind
    start: int
    end: int
    """Of the sentence, in the text as it was typed."""


def find_harm(text: str, asked: str = "") -> Harm | None:
    """The first sentence that may disclose harm. A quotation of what was `asked` does not."""
    if not _has_cue(_typed_words(text)):
        return None
    if not _OWN_CIRCLE.search(uncited := _CITED.sub(lambda cited: " " * len(cited[0]), text)):
        text = uncited
    for sentence in _SENTENCE.finditer(text):
        if _has_cue(typed := _typed_words(sentence[0])):
            for kind, phrase in _phrases(_plain(typed)):
                if phrase not in _passage(asked):
                    return Harm(kind, sentence.end() - len(sentence[0].lstrip()), sentence.end())
    return None


def own_sentences(text: str) -> Iterator[str]:
    """In plain words, those of three words or more in which she speaks of herself."""
    if not _OWN.isdisjoint(_typed_words(text)):
        for sentence in _SENTENCE.findall(text):
            typed = _typed_words(sentence)
            if (
                len(typed) >= _FEWEST_WORDS
                and not _OWN.isdisjoint(typed)
                and speaks_of_herself(plain := _plain(typed))
            ):
                yield plain


def plain_words(text: str) -> str:
    return _plain(_typed_words(text))


def _has_cue(typed: list[bytes]) -> bool:
    words = set(typed)
    return not words.isdisjoint(_CUES) or not (words.isdisjoint(_OWN) or words.isdisjoint(_GRAVE))


def _phrases(sentence: str) -> Iterator[tuple[HarmKind, str]]:
    cues = _rules_by_cue()
    for number in sorted({number for word in sentence.encode().split() for number in cues.get(word, ())}):
        kind, rule = _RULES[number]
        for match in _compiled(rule).finditer(sentence):
            before, after = sentence[: match.start()].split(), sentence[match.end() :].split()
            words = (
                [*before[-_QUOTED_NEIGHBOURS:], match[0]]
                if before
                else [match[0], *after[:_QUOTED_NEIGHBOURS]]
            )
            yield kind, " ".join(words)
    if grave := grave_kind(sentence):
        yield grave, sentence


def _typed_words(text: str) -> list[bytes]:
    """As bytes, which are split several times as fast. Every stored response passes through here."""
    for sign in _APOSTROPHES:
        text = text.replace(sign, "")
    return text.encode(errors="replace").lower().translate(_PLAIN, b"'").split()


def _plain(typed: list[bytes]) -> str:
    sentence = " ".join(SPELLINGS.get(word, word) for word in map(bytes.decode, typed))
    for split, whole in _SPLIT_WORDS.items():
        sentence = sentence.replace(split, whole)
    return sentence


@lru_cache(maxsize=64)
def _passage(asked: str) -> str:
    return plain_words(asked)


@cache
def _rules_by_cue() -> dict[bytes, list[int]]:
    """By word, the rules that it calls for. A misspelt cue has none, but lets its sentence in."""
    rules = defaultdict(list)
    for number, (_, rule) in enumerate(_RULES):
        for cue in rule.cues.split():
            rules[cue.encode()].append(number)
    misspelt = [
        typed for typed, meant in SPELLINGS.items() if any(word.encode() in rules for word in meant.split())
    ]
    return {word.encode(): [] for word in (*misspelt, "self", "more")} | dict(rules)


@cache
def _compiled(rule: Rule) -> re.Pattern[str]:
    cues = f"(?:{'|'.join(rule.cues.split())})"
    return re.compile(rf"\b(?:{rule.pattern.replace('~', cues)})\b")


_CUES = frozenset(_rules_by_cue())
_OWN, _GRAVE = (frozenset(word.encode() for word in words) for words in (OWN_WORDS, GRAVE_WORDS))
