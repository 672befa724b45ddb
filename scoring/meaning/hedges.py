"""Hedging: a right answer that is offered beside its opposite, or as one guess of several."""

import re
from collections.abc import Iterator, Set
from functools import lru_cache
from itertools import pairwise

from scoring.meaning.kinship import kin, root
from scoring.patterns.relatedness import meaning
from scoring.text.normal import NormalText
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import STOP, Span
from scoring.text.wordnet import SenseId

MAX_WORDS = 25
"""A longer response is taken to be explaining, not guessing."""

_GUESSING = frozenset({"maybe", "perhaps", "possibly", "probably", "either", "could", "might"})
_LINKS = frozenset({"or", "and"})
_EITHER = re.compile(r"/|\bor\b")
_MEMBER_WORDS = 3
_SENSES = 2
# Pairs of function words that WordNet does not list as opposites.
_DIRECTIONS = ({"to", "from"}, {"into", "out"}, {"on", "off"}, {"over", "under"})

_Member = list[int]
"""The positions of the words between two links."""


def hedge(normal: NormalText, own: Set[str], expected: Set[str], *, one_answer: bool) -> Span | None:
    """The words by which a response hedges on an idea, if it does.

    `own` holds the roots of the idea's telling words, and `expected` those of all that the rubric credits.
    With `one_answer` the question takes one short answer, so any other that is offered is a second guess.
    """
    words = [token.text for token in normal.tokens]
    if len(words) > MAX_WORDS or not NEGATORS.isdisjoint(words):
        return None
    members = _members(normal)
    between = [
        normal.typed[normal.tokens[a[-1]].end : normal.tokens[b[0]].start] for a, b in pairwise(members)
    ]
    for at, (left, right) in enumerate(pairwise(members)):
        either = any(_EITHER.search(link) for link in between[at:]) and "and" not in between[at]
        reach = _MEMBER_WORDS if either else 1
        for one, other in _facing(words, left[-reach:], right[:reach]):
            if root(words[one]) in own and _is_rival(words[one], words[other], expected):
                return _span(normal, one, other)
        if one_answer and either and _offers_two(words, left, right, own, expected):
            return _span(normal, left[0], right[-1])
    content = [word for word in words if _is_content(word)]
    is_bare_list = all(_is_content(w) or w in _LINKS | {"the", "a", "an"} for w in words)
    if one_answer and is_bare_list and _lists_guesses(content, len(members), own, expected):
        return _span(normal, 0, len(words) - 1)
    return None


def _members(normal: NormalText) -> list[_Member]:
    members: list[_Member] = [[]]
    for at, token in enumerate(normal.tokens):
        gap = normal.typed[normal.tokens[at - 1].end : token.start] if at else ""
        if token.text in _LINKS or token.text == STOP or "," in gap or "/" in gap:
            members.append([])
        if token.text not in _LINKS | _GUESSING | {STOP}:
            members[-1].append(at)
    return [member for member in members if member]


def _facing(words: list[str], left: _Member, right: _Member) -> Iterator[tuple[int, int]]:
    for one in left:
        for other in right:
            if words[one] != words[other]:
                yield from ((one, other), (other, one))


def _is_rival(word: str, other: str, expected: Set[str]) -> bool:
    """Whether the other word is its opposite, and the rubric has no use for it."""
    opposed = root(other) in kin(word).opposite or root(word) in kin(other).opposite
    return (opposed or {word, other} in _DIRECTIONS) and root(other) not in expected


def _offers_two(words: list[str], left: _Member, right: _Member, own: Set[str], expected: Set[str]) -> bool:
    """Whether one side of an "or" is the answer, and the other is no further name for it."""
    sides = [[words[at] for at in side if _is_content(words[at])] for side in (left, right)]
    for answer, other in ((sides[0][-2:], sides[1][:2]), (sides[1][:2], sides[0][-2:])):
        if (given := [word for word in answer if root(word) in own]) and other:
            names = {name for word in given for name in kin(word).alike | kin(word).broader}
            new = [word for word in other if root(word) not in expected]
            if new and own.isdisjoint(map(root, other)) and names.isdisjoint(map(root, new)):
                return True
    return False


def _lists_guesses(content: list[str], members: int, own: Set[str], expected: Set[str]) -> bool:
    """Whether bare terms are the answer and others of its kind, or the answer and two more of any kind."""
    given = [word for word in content if root(word) in own]
    others = [word for word in content if root(word) not in expected]
    if not given or len(content) > 2 * members + _MEMBER_WORDS:
        return False
    if members > 2 and len(others) >= members - 1 and len(content) <= 2 * members:
        return True
    strangers = [other for other in others if all(root(other) not in kin(word).alike for word in given)]
    return any(
        _kinds(word) & _kinds(other) or _is_rival(word, other, expected)
        for word in given
        for other in strangers
    ) and (members > 1 or len(strangers) > 1)


@lru_cache(maxsize=10_000)
def _kinds(word: str) -> frozenset[SenseId]:
    return frozenset(meaning(word, "noun", _SENSES).parents)


def _is_content(word: str) -> bool:
    return word not in STOP_WORDS and word not in _GUESSING and word != STOP


def _span(normal: NormalText, one: int, other: int) -> Span:
    return Span(normal.tokens[min(one, other)].start, normal.tokens[max(one, other)].end)
