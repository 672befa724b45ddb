"""A response that names things: the members of an open kind, and lists of more or fewer than were asked."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from scoring.meaning.findings import Finding
from scoring.meaning.listed_words import (
    DENIALS,
    FRAME,
    PAUSES,
    TERM_WORDS,
    Match,
    Word,
    answers_of,
    find,
    forms_of,
    offsets,
    stated_at,
    words_of,
)
from scoring.patterns.scheme import Idea
from scoring.rubrics.open_kinds import is_member, noun_senses, open_kind
from scoring.text.stopwords import STOP_WORDS

_LIST_BREAKS = PAUSES | {"and", "&", ")", "•"}
_TERM_WORD = r"(?:(?:the|an?) )?(?!(?:and|the|an?|i)\b)[a-z]+"
LONG_PHRASE = re.compile(rf"(?<!\S){_TERM_WORD}(?: {_TERM_WORD}){{{TERM_WORDS}}}", re.IGNORECASE)
"""More words in a row than a term has, so the response is no bare list."""
_BLANK = re.compile(r"_{2,}")
_RUN_OF_BLANKS = re.compile(r"_{2,}(?:(?:,|,? (?:and|or)) _{2,})*")  # which may be filled in any order
_ANY_ORDER = re.compile(r"(?i)(?:any|either) order|order does")
_NAMING_WORDS = 12  # A longer response has nouns that it does not offer as answers.
# That a noun is meant in the sense that makes it a member.
_LIKELY = 0.75


def kinds_of(idea: Idea) -> list[str]:
    return list(filter(None, map(open_kind, (idea.text, *idea.accepted))))


def by_kinds(
    ideas: Sequence[Idea],
    decided: dict[str, Finding],
    given: Collection[Match],
    question: str,
    typed: str,
    asked: int,
) -> dict[str, Finding]:
    """For ideas such as "any metal", which share out the members that the rubric does not itself list."""
    ideas = [idea for idea in ideas if kinds_of(idea)]
    if not ideas:
        return {}
    words, findings = words_of(typed), {}
    plain = len(words) <= _NAMING_WORDS and not _wavers(words)
    plain &= asked > 1 or len(_terms(words)) < 2
    nouns = dict(_nouns(words, given, question, typed)) if plain else {}
    for idea in ideas:
        known = decided.get(idea.id)
        if known and known.verdict != "absent" and (known.verdict != "stated" or not open_kind(idea.text)):
            continue
        if member := next((n for n in nouns if any(is_member(n, kind) for kind in kinds_of(idea))), None):
            findings[idea.id] = replace(stated_at(idea, [nouns.pop(member)], words), probability=_LIKELY)
        elif open_kind(idea.text):
            findings[idea.id] = _for_a_person(idea.id, "It names none that the dictionary knows.")
    return findings


def by_members(
    ideas: Sequence[Idea],
    decided: dict[str, Finding],
    given: Collection[Match],
    question: str,
    typed: str,
    asked: int,
) -> dict[str, Finding]:
    """Each term of a bare list stands alone. But in a longer list than was asked for, each wrong term
    cancels a right one, which exam boards call the list principle.
    """
    words = words_of(typed)
    terms = _terms(words) if asked > 1 else []
    findings = {
        idea.id: stated_at(idea, named, words)
        for idea in ideas
        if (named := [match for match in find(answers_of(idea), words) if match in terms and match in given])
    } | decided
    credited = [idea for idea in ideas if not idea.misconception]
    if len(terms) <= asked or any(len(forms_of(idea.text)) > TERM_WORDS for idea in credited):
        return findings
    right = [findings[idea.id] for idea in credited if idea.id in findings]
    right = [finding for finding in right if finding.verdict == "stated"]
    known = {word.form for match in given for word in words[slice(*match)]} | set(forms_of(question))
    known |= {form for idea in credited for text in answers_of(idea) for form in forms_of(text)}
    starts = {span.start for finding in right for span in finding.spans}
    wrong = [
        typed[slice(*offsets(term, words))]
        for term in terms
        if (own := [w for w in words[slice(*term)] if w.form not in FRAME and w.form not in STOP_WORDS])
        and not any(word.form in known or word.start in starts for word in own)
    ]
    if not (wrong and right):
        return findings
    kept = {finding.idea for finding in right[: -len(wrong)]}
    reason = f"It gives more answers than were asked for, and the rubric does not list “{wrong[0]}”."
    cancelled = {finding.idea for finding in right} - kept
    return findings | {
        idea.id: _for_a_person(idea.id, reason if idea.id in cancelled else "")
        for idea in credited
        if idea.id in cancelled or idea.id not in findings
    }


def by_places(ideas: Sequence[Idea], question: str, typed: str) -> dict[str, Finding]:
    """A bare list with one term for each blank, or for each idea such as "Solute: salt", goes in order."""
    words = words_of(typed)
    terms = _terms(words)
    blanks = len(_RUN_OF_BLANKS.findall(question)) == len(_BLANK.findall(question)) == len(ideas)
    if not 1 < len(terms) == len(ideas) or not (blanks or all(": " in idea.text for idea in ideas)):
        return {}
    places = {
        idea.id: set(terms).intersection(find([t.rpartition(": ")[2] for t in answers_of(idea)], words))
        for idea in ideas
    }
    findings = {}
    for idea, term in zip(ideas, terms, strict=True):
        if term in places[idea.id] or (places[idea.id] and any(map(_ANY_ORDER.search, idea.notes))):
            findings[idea.id] = stated_at(idea, sorted(places[idea.id]), words)
        elif places[idea.id]:
            findings[idea.id] = _for_a_person(idea.id, "It is not in the right place.")
    return findings


def _for_a_person(idea: str, reason: str) -> Finding:
    return Finding(
        idea=idea, verdict="absent", probability=0.0, decided_by="rubric", reason=reason, needs_person=True
    )


def _wavers(words: Sequence[Word]) -> bool:
    return any(word.form in DENIALS or word.form in ("or", "/") for word in words)


def _terms(words: Sequence[Word]) -> list[Match]:
    """The terms of a bare list, or none if the response is not one."""
    forms = [word.form for word in words]
    numbering = {at for at, pair in enumerate(pairwise(forms)) if pair[0].isdigit() and pair[1] in ".)"}
    runs = groupby(range(len(forms)), key=lambda at: at in numbering or forms[at] in _LIST_BREAKS)
    terms = [Match(run[0], run[-1] + 1) for is_break, ats in runs if not is_break and (run := list(ats))]
    return terms if not _wavers(words) and all(term.stop - term.first <= TERM_WORDS for term in terms) else []


def _nouns(
    words: Sequence[Word], given: Collection[Match], question: str, typed: str
) -> Iterator[tuple[str, Match]]:
    """Those that neither the rubric nor the question has. A sea horse is not also a horse."""
    skipped, at = {*STOP_WORDS, *FRAME, *forms_of(question)}, 0
    while at < len(words):
        reach = (Match(at, stop) for stop in range(min(at + TERM_WORDS, len(words)), at, -1))
        texts = ((typed[slice(*offsets(match, words))].lower(), match) for match in reach)
        text, match = next((pair for pair in texts if noun_senses(pair[0])), ("", Match(at, at + 1)))
        is_new = not skipped.issuperset(word.form for word in words[slice(*match)])
        if text and is_new and not any(match.within(other) or other.within(match) for other in given):
            yield text, match
            skipped.update(forms_of(text))
        at = match.stop
