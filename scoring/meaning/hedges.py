"""Hedging: a right answer that is offered beside its opposite, or as one guess of several."""

import re
from collections.abc import Iterator, Set
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from scoring.meaning.kinship import kin, root
from scoring.patterns.relatedness import meaning
from scoring.text.normal import NormalText
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import STOP, Span
from scoring.text.wordnet import SenseId

MAX_WORDS = 25
"""A longer response is taken to be explaining, not guessing."""
OPPOSITE_DIRECTIONS = ({"to", "from"}, {"into", "out"}, {"on", "off"}, {"over", "under"})
"""Pairs of function words that WordNet does not list as opposites."""

_DOUBTS = frozenset({"maybe", "perhaps", "possibly"})
_ADMISSIONS = _DOUBTS | {"either"}
_GUESSING = _ADMISSIONS | {"probably", "could", "might"}
_SECOND_THOUGHT = re.compile(
    r"\b(?:(?:could|might|may)(?P<also> also)?(?P<be> be)?"
    rf"|(?P<doubt>{'|'.join(sorted(_DOUBTS))}))(?: the| an?)?$"
)
_CONJUNCTIONS = frozenset({"or", "and"})
_EITHER = re.compile(r"/|\bor\b")
_THE_REVERSE = re.compile(r"\b(?:other way|opposite|reverse|vice versa)\b")
_CONJUNCT_WORDS = 3  # how far to each side of an "or" an opposite is looked for
_SENSES = 2  # of a noun, the commonest, whose hypernyms say what kind of thing it is

_Conjunct = list[int]
"""The positions of the words between two conjunctions, commas or slashes."""


class Hedge(NamedTuple):
    span: Span
    is_clear: bool = False
    """Whether it admits to guessing, or joins the answer to its opposite. Any other "or" may only explain."""


def hedge(normal: NormalText, own: Set[str], expected: Set[str], *, one_answer: bool) -> Hedge | None:
    """The words by which a response hedges on an idea, if it does.

    `own` holds the roots of the words that tell the idea from the question, with "or" if the idea has one.
    `expected` holds those of all that the rubric credits. With `one_answer` the question takes one short
    answer, so any other that is offered is a second guess.
    """
    words = [token.text for token in normal.tokens]
    if len(words) > MAX_WORDS:
        return None
    conjuncts = _conjuncts(normal)
    between = [
        normal.typed[normal.tokens[a[-1]].end : normal.tokens[b[0]].start] for a, b in pairwise(conjuncts)
    ]
    for at, (left, right) in enumerate(pairwise(conjuncts)):
        either = any(_EITHER.search(link) for link in between[at:]) and "and" not in between[at]
        if not NEGATORS.isdisjoint(words[each] for each in (*left, *right)):
            continue
        reach = _CONJUNCT_WORDS if either else 1
        for one, other in _facing(words, left[-reach:], right[:reach]):
            if root(words[one]) in own and _is_opposite(words[one], words[other], expected):
                is_direction = {words[one], words[other]} in OPPOSITE_DIRECTIONS
                return Hedge(_span(normal, one, other), either and not is_direction)
        if either and "or" not in own and _admits_guessing(words, left, right, own):
            is_reversed = _THE_REVERSE.search(" ".join(words[each] for each in right))
            return Hedge(
                _span(normal, left[0], right[-1]),
                bool(is_reversed or _DOUBTS.intersection(words[: right[0]])),
            )
        if one_answer and either and _offers_two(words, left, right, own, expected):
            return Hedge(_span(normal, left[0], right[-1]))
    if found := _second_guess(normal, own, expected, one_answer=one_answer):
        return found
    content = [word for word in words if _is_content(word)]
    is_bare_list = all(_is_content(w) or w in _CONJUNCTIONS | {"the", "a", "an"} for w in words)
    if (
        one_answer
        and is_bare_list
        and NEGATORS.isdisjoint(words)
        and _lists_guesses(content, len(conjuncts), own, expected)
    ):
        return Hedge(_span(normal, 0, len(words) - 1))
    return None


def _second_guess(normal: NormalText, own: Set[str], expected: Set[str], *, one_answer: bool) -> Hedge | None:
    """A last word that "could" stand in the answer's place: its opposite, or a second noun."""
    said = [(at, token.text) for at, token in enumerate(normal.tokens) if token.text != STOP]
    words = [word for _, word in said]
    offer = _SECOND_THOUGHT.search(" ".join(words[:-1]))
    if not offer or not NEGATORS.isdisjoint(words):
        return None
    earlier, (last, other) = offer.string[: offer.start()].split(), said[-1]
    given = [at for at, word in enumerate(earlier) if root(word) in own]
    if not given or any(map(_is_content, earlier[given[-1] + 1 :])):
        return None
    first, answer = said[given[-1]]
    names_a_thing = one_answer and (offer["be"] or offer["doubt"])
    is_second = names_a_thing and (offer["also"] or not _GUESSING.isdisjoint(earlier))
    is_other_noun = _hypernyms(other) and root(other) not in {
        *expected,
        *kin(answer).alike,
        *kin(answer).broader,
    }
    is_guess = _is_opposite(answer, other, expected) or (is_second and is_other_noun)
    return Hedge(_span(normal, first, last), is_clear=True) if is_guess else None


def _conjuncts(normal: NormalText) -> list[_Conjunct]:
    conjuncts: list[_Conjunct] = [[]]
    for at, token in enumerate(normal.tokens):
        gap = normal.typed[normal.tokens[at - 1].end : token.start] if at else ""
        if token.text in _CONJUNCTIONS or token.text == STOP or "," in gap or "/" in gap:
            conjuncts.append([])
        if token.text not in _CONJUNCTIONS | _GUESSING | {STOP}:
            conjuncts[-1].append(at)
    return [conjunct for conjunct in conjuncts if conjunct]


def _admits_guessing(words: list[str], left: _Conjunct, right: _Conjunct, own: Set[str]) -> bool:
    """Whether "either" or "maybe" leads up to two conjuncts, one of which holds the answer."""
    sentence = takewhile(STOP.__ne__, reversed(words[: right[0]]))
    return not _ADMISSIONS.isdisjoint(sentence) and any(root(words[at]) in own for at in (*left, *right))


def _facing(words: list[str], left: _Conjunct, right: _Conjunct) -> Iterator[tuple[int, int]]:
    for one in left:
        for other in right:
            if words[one] != words[other]:
                yield from ((one, other), (other, one))


def _is_opposite(word: str, other: str, expected: Set[str]) -> bool:
    """Whether the other word is its opposite, and the rubric has no use for it."""
    opposed = root(other) in kin(word).opposite or root(word) in kin(other).opposite
    return (opposed or {word, other} in OPPOSITE_DIRECTIONS) and root(other) not in expected


def _offers_two(
    words: list[str], left: _Conjunct, right: _Conjunct, own: Set[str], expected: Set[str]
) -> bool:
    """Whether one side of an "or" is the answer, and the other is no further name for it."""
    sides = [[words[at] for at in side if _is_content(words[at])] for side in (left, right)]
    for answer, other in ((sides[0][-2:], sides[1][:2]), (sides[1][:2], sides[0][-2:])):
        if (given := [word for word in answer if root(word) in own]) and other:
            names = {name for word in given for name in kin(word).alike | kin(word).broader}
            new = [word for word in other if root(word) not in expected]
            if new and own.isdisjoint(map(root, other)) and names.isdisjoint(map(root, new)):
                return True
    return False


def _lists_guesses(content: list[str], conjuncts: int, own: Set[str], expected: Set[str]) -> bool:
    """Whether bare terms are the answer and others of its kind, or the answer and two more of any kind."""
    given = [word for word in content if root(word) in own]
    others = [word for word in content if root(word) not in expected]
    if not given or len(content) > 2 * conjuncts + _CONJUNCT_WORDS:
        return False
    if conjuncts > 2 and len(others) >= conjuncts - 1 and len(content) <= 2 * conjuncts:
        return True
    strangers = [other for other in others if all(root(other) not in kin(word).alike for word in given)]
    return any(
        _hypernyms(word) & _hypernyms(other) or _is_opposite(word, other, expected)
        for word in given
        for other in strangers
    ) and (conjuncts > 1 or len(strangers) > 1)


@lru_cache(maxsize=10_000)
def _hypernyms(word: str) -> frozenset[SenseId]:
    return frozenset(meaning(word, "noun", _SENSES).parents)


def _is_content(word: str) -> bool:
    return word not in STOP_WORDS and word not in _GUESSING and word != STOP


def _span(normal: NormalText, one: int, other: int) -> Span:
    return Span(normal.tokens[min(one, other)].start, normal.tokens[max(one, other)].end)
