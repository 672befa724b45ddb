"""Answers such as "any metal", whose members WordNet knows (Miller 1995)."""

import re
from functools import lru_cache

from scoring.rubrics.marks import SCORE
from scoring.text.lexicon import lemma
from scoring.text.wordnet import Sense, SenseId, sense, senses

_ANY = re.compile(
    rf"(?i)(?:any |(?:an? )?(?=named ))(?:{SCORE} )?(?:(?:other|named|correct|valid|suitable|different) )*"
    r"(?:(?:example|type|kind|name)s? of (?:an? )?)?(?P<kind>[a-z][a-z -]+?)(?: \(\d\))?"
)
# A rubric that says "any reason" or "any method" does not mean whatever the dictionary files under it.
_CONCRETE = ("animal", "artifact", "body", "food", "location", "object", "plant", "substance")


@lru_cache(maxsize=1_024)
def open_kind(answer: str) -> str:
    """The "metal" of "any named metal". Empty if the answer is no such kind, or WordNet lacks it."""
    found = _ANY.fullmatch(answer)
    kind = _singular(found["kind"]) if found else ""
    return kind if kind and _senses_of(kind) else ""


def is_member(term: str, kind: str) -> bool:
    own, wanted = {each.id for each in noun_senses(term)}, _senses_of(kind)
    return own.isdisjoint(wanted) and any(wanted & _ancestors(each) for each in own)


def noun_senses(phrase: str) -> tuple[Sense, ...]:
    """A phrase may be in the plural."""
    return senses(phrase.lower(), "noun") or senses(_singular(phrase.lower()), "noun")


def _singular(phrase: str) -> str:
    before, space, last = phrase.rpartition(" ")
    return before + space + lemma(last, "noun")


def _senses_of(kind: str) -> set[SenseId]:
    return {each.id for each in noun_senses(kind) if each.topic.endswith(_CONCRETE)}


@lru_cache(maxsize=10_000)
def _ancestors(of: SenseId) -> frozenset[SenseId]:
    parents = sense(of).parents
    return frozenset(parents).union(*map(_ancestors, parents))
