"""The judge's first rung: what the rubric's own lists of answers say about a response.

It decides only what is certain, and compares signs and the case of symbols exactly.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from scoring.meaning.findings import Finding
from scoring.meaning.listed_words import (
    DENIALS,
    FRAME,
    PAUSES,
    TERM_WORDS,
    Match,
    Word,
    answers_of,
    each_word,
    find,
    forms_of,
    is_denied,
    offsets,
    stated_at,
    words_of,
)
from scoring.meaning.members import LONG_PHRASE, by_kinds, by_members, by_places, kinds_of
from scoring.patterns.scheme import Example, Idea
from scoring.rubrics.vocabulary import count_asked
from scoring.text.tokens import Span

_CONTRASTS = frozenset({"not", "but", "unlike", "rather", "than", "instead", "of"})
_NOTATION = re.compile(r"[^\w\s,.'’-]+|\.{2,}|(?<![\w-])\d+\b|\s-\s")
_CLAUSE_WORDS = 20
_UNSURE = 0.5


def listed_score(examples: Iterable[Example], typed: str) -> float | None:
    """The score under which the rubric lists this very response, if it does."""
    said = forms_of(typed)
    return next((example.score for example in examples if said and forms_of(example.text) == said), None)


def overrules_listed(value: Finding, typed: str, listed: Iterable[str]) -> bool:
    """Whether a wrong value stands against a listed answer, as it does unless that was typed to the letter.

    The lists overlook small differences, which in a value count: `Print(Hi)` is not `print("Hi")`.
    """
    is_wrong = value.decided_by == "value" and value.verdict == "contradicted"
    return is_wrong and all(typed.strip().rstrip(".") != text.rstrip(".") for text in listed)


def key_fragments(ideas: Sequence[Idea]) -> set[tuple[str, ...]]:
    """The terms between the signs and numbers of a key, which may be in a notation that was misread."""
    parted = (_NOTATION.split(idea.text) for idea in ideas if not idea.misconception)
    terms = {
        forms_of(part) for parts in parted if len(parts) > 1 for part in parts if re.search(r"\w{3}", part)
    }
    refused = {forms_of(text) for idea in ideas for text in (*idea.rejected, *idea.ignored)}
    return {term for term in terms - refused if len(term) <= TERM_WORDS}


class ListedAnswers:
    """One item's accepted, rejected and ignored answers."""

    def __init__(self, ideas: Sequence[Idea], question: str, needed: int = 1) -> None:
        """`needed` is how many ideas the top score takes, for a question that does not say how many."""
        self._ideas = ideas = [idea for idea in ideas if not idea.criterion]
        self._question, self._asked = question, count_asked(question) or needed
        self._is_open = any(map(kinds_of, ideas))
        listed = [text for idea in ideas for text in (*answers_of(idea), *idea.rejected, *idea.ignored)]
        self._keys = _keys([*listed, *(text.rpartition(": ")[2] for text in listed)])
        self._rejected = _keys(text for idea in ideas for text in idea.rejected)
        self._vocabulary = FRAME.union(_CONTRASTS, *self._keys)

    def findings(self, typed: str) -> dict[str, Finding]:
        """Those that the lists settle, by idea id. The other ideas are left to later rungs."""
        if self._is_open or self._may_settle(typed):
            return _findings(self._ideas, self._question, typed, self._asked)
        return {}

    def _may_settle(self, typed: str) -> bool:
        """In prose only a rejected answer settles anything, and the first few words show that it is prose."""
        is_prose = LONG_PHRASE.search(typed) and any(w.form not in self._vocabulary for w in each_word(typed))
        keys = self._rejected if is_prose else self._keys
        return bool(keys) and any(map({word.form for word in words_of(typed)}.issuperset, keys))


def _keys(answers: Iterable[str]) -> set[tuple[str, ...]]:
    return set(filter(None, map(forms_of, answers)))


def _findings(ideas: Sequence[Idea], question: str, typed: str, asked: int) -> dict[str, Finding]:
    words = words_of(typed)
    right = {idea.id: find(answers_of(idea), words) for idea in ideas}
    refused = find({text for idea in ideas for text in (*idea.rejected, *idea.ignored)}, words)
    every = [*refused, *(match for matches in right.values() for match in matches)]
    given = set(_outermost(every))
    covered = {at for match in given for at in range(*match)}
    # In "X, not Y" the denial of a refused answer is part of the frame.
    for match in given.intersection(refused):
        before = takewhile(lambda at: words[at].form in _CONTRASTS, range(match.first - 1, -1, -1))
        contrast = list(before)
        covered.update(contrast if any(words[at].form in DENIALS for at in contrast) else ())
    plain = bool(given) and all(at in covered or word.form in FRAME for at, word in enumerate(words))
    findings = (_finding(idea, right[idea.id], given, plain, words, question, typed) for idea in ideas)
    decided = {finding.idea: finding for finding in findings if finding}
    decided |= by_kinds(ideas, decided, given, question, typed, asked) | by_places(ideas, question, typed)
    return by_members(ideas, decided, given, question, typed, asked)


def without_ignored(idea: Idea, typed: str) -> str:
    """The response with the answers that the rubric ignores blanked out, at the same offsets."""
    if not idea.ignored:
        return typed
    words = words_of(typed)
    right = find(answers_of(idea), words)
    for match in find(idea.ignored, words):
        # An ignored word that the idea itself uses may be part of a fuller answer.
        own = any(find([typed[slice(*offsets(match, words))]], words_of(text)) for text in answers_of(idea))
        if not own and not any(other.within(match) or match.within(other) for other in right):
            start, end = offsets(match, words)
            typed = typed[:start] + " " * (end - start) + typed[end:]
    return typed


def _finding(
    idea: Idea,
    right: list[Match],
    given: set[Match],
    plain: bool,
    words: Sequence[Word],
    question: str,
    typed: str,
) -> Finding | None:
    """`plain` is whether the response holds nothing but listed answers in a plain frame."""
    stated = [match for match in right if match in given]
    # A word of the question may be repeated on the way to the right answer.
    rejected = [
        text for text in idea.rejected if (plain and not stated) or not find([text], words_of(question))
    ]
    wrong = [m for m in find(rejected, words) if m in given and m not in right and not is_denied(m, words)]
    if wrong:
        quoted = typed[slice(*offsets(wrong[0], words))]
        in_passing = not plain and all(_is_in_passing(match, words) for match in wrong)
        if in_passing and not stated:
            return None
        return Finding(
            idea=idea.id,
            verdict="contradicted",
            probability=_UNSURE if in_passing else 0.0,
            decided_by="rubric",
            spans=tuple(Span(*offsets(match, words)) for match in wrong),
            reason=f"The rubric does not accept “{quoted}”.",
            needs_person=in_passing,
        )
    if plain and stated:
        return stated_at(idea, stated, words)
    ignored = [match for match in find(idea.ignored, words) if match in given]
    # One listed claim may well imply another. One listed term does not.
    if plain and not right and all(m in ignored or m.stop - m.first <= TERM_WORDS for m in given):
        reason = f"“{typed[slice(*offsets(ignored[0], words))]}” earns nothing here." if ignored else ""
        return Finding(idea=idea.id, verdict="absent", probability=0.0, decided_by="rubric", reason=reason)
    # "Kills germs" is no more than "kills bacteria" with an ignored word put in.
    own = {form for text in answers_of(idea) for form in forms_of(text)}
    skipped = {at for match in ignored for at in range(*match)}
    rest = {word.form for at, word in enumerate(words) if at not in skipped} - FRAME
    if ignored and not stated and rest <= own and len(rest) <= 1:
        return Finding(idea=idea.id, verdict="absent", probability=0.0, decided_by="rubric")
    return None


def _outermost(matches: Iterable[Match]) -> Iterator[Match]:
    """Where the rubric lists both, "carbon dioxide" does not also give "carbon"."""
    reached = 0
    for match in sorted(matches, key=lambda match: (match.first, -match.stop)):
        if match.stop > reached:
            reached = match.stop
            yield match


def _is_in_passing(match: Match, words: Sequence[Word]) -> bool:
    """Whether a term is part of something else that the response says, and not offered as the answer."""
    before = [word.form for word in words[max(match.first - _CLAUSE_WORDS, 0) : match.first]]
    clause = before[max((at + 1 for at, form in enumerate(before) if form in PAUSES), default=0) :]
    offered = not clause or clause[-1] in ("and", "or", "/", "also", "maybe", "is", "it's", "are", "(")
    return match.stop - match.first < TERM_WORDS and (not offered or "because" in clause[1:])
