"""The judge's first rung: what the rubric's own lists of answers say about a response.

It decides only what is certain, and compares signs and the case of symbols exactly.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from scoring.meaning.findings import Finding
from scoring.patterns.scheme import Example, Idea
from scoring.rubrics.vocabulary import count_asked
from scoring.text.stopwords import PREPOSITIONS
from scoring.text.tokens import Span

_PIECE = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)?|\n|\S")
_ARTICLES = frozenset({"the", "a", "an"})
_NOUN_FOLLOWS = re.compile(r" +(?!(?:and|or|is|then|[A-Za-z])\b)[\w\"“]")
_PAUSES = frozenset(".,;\n")
_UNSPOKEN = frozenset("\"“”'‘’`")
# Words that may stand around an answer without changing it.
_FRAME = _PAUSES | frozenset(
    "it its it's is was are were they they're this that that's answer my think believe would be called "
    "known as because and also both so then : ! • & ( )".split()
)  # fmt: skip
_DENIALS = frozenset(
    "not no never isn't isnt aren't wasn't doesn't don't than unlike instead nor without".split()
)
_CONTRASTS = frozenset({"not", "but", "unlike", "rather", "than", "instead", "of"})
_LIST_BREAKS = _PAUSES | {"and", "&", ")", "•"}
_SMALL_WORDS = _FRAME | PREPOSITIONS | {"do", "go", "if", "or", "up", "we"}
_DENIAL_REACH = 4
_TERM_WORDS = 3
_CLAUSE_WORDS = 20
_UNSURE = 0.5


class _Word(NamedTuple):
    form: str
    start: int
    end: int


class _Match(NamedTuple):
    """Where an answer stands among a response's words."""

    first: int
    stop: int

    def within(self, other: "_Match") -> bool:
        return other.first <= self.first and self.stop <= other.stop


def listed_score(examples: Iterable[Example], typed: str) -> float | None:
    """The score under which the rubric lists this very response, if it does."""
    said = _key(typed)
    return next((example.score for example in examples if said and _key(example.text) == said), None)


def listed_findings(ideas: Sequence[Idea], question: str, typed: str) -> dict[str, Finding]:
    """The findings that the rubric's lists settle, by idea id. The other ideas are left to later rungs."""
    words = _words(typed)
    ideas = [idea for idea in ideas if not idea.criterion]
    right = {idea.id: _matches(_answers(idea), words) for idea in ideas}
    refused = _matches({text for idea in ideas for text in (*idea.rejected, *idea.ignored)}, words)
    every = [*refused, *(match for matches in right.values() for match in matches)]
    given = set(_outermost(every))
    covered = {at for match in given for at in range(*match)}
    # In "X, not Y" the denial of a refused answer is part of the frame.
    for match in given.intersection(refused):
        before = takewhile(lambda at: words[at].form in _CONTRASTS, range(match.first - 1, -1, -1))
        contrast = list(before)
        covered.update(contrast if any(words[at].form in _DENIALS for at in contrast) else ())
    plain = bool(given) and all(at in covered or word.form in _FRAME for at, word in enumerate(words))
    findings = (_finding(idea, right[idea.id], given, plain, words, question, typed) for idea in ideas)
    decided = {finding.idea: finding for finding in findings if finding}
    members = _members(words, count_asked(question) or 0)
    for idea in ideas:
        if named := [match for match in right[idea.id] if match in members and match in given]:
            decided.setdefault(idea.id, _stated(idea, named, words))
    return decided


def without_ignored(idea: Idea, typed: str) -> str:
    """The response with the answers that the rubric ignores blanked out, at the same offsets."""
    if not idea.ignored:
        return typed
    words = _words(typed)
    right = _matches(_answers(idea), words)
    for match in _matches(idea.ignored, words):
        # An ignored word that the idea itself uses may be part of a fuller answer.
        own = any(_matches([typed[slice(*_offsets(match, words))]], _words(text)) for text in _answers(idea))
        if not own and not any(other.within(match) or match.within(other) for other in right):
            start, end = _offsets(match, words)
            typed = typed[:start] + " " * (end - start) + typed[end:]
    return typed


def _finding(
    idea: Idea,
    right: list[_Match],
    given: set[_Match],
    plain: bool,
    words: Sequence[_Word],
    question: str,
    typed: str,
) -> Finding | None:
    """`plain` is whether the response holds nothing but listed answers in a plain frame."""
    stated = [match for match in right if match in given]
    # A word of the question may be repeated on the way to the right answer.
    rejected = [
        text for text in idea.rejected if (plain and not stated) or not _matches([text], _words(question))
    ]
    wrong = [
        m for m in _matches(rejected, words) if m in given and m not in right and not _is_denied(m, words)
    ]
    if wrong:
        quoted = typed[slice(*_offsets(wrong[0], words))]
        in_passing = not plain and all(_is_in_passing(match, words) for match in wrong)
        if in_passing and not stated:
            return None
        return Finding(
            idea=idea.id,
            verdict="contradicted",
            probability=_UNSURE if in_passing else 0.0,
            decided_by="rubric",
            spans=tuple(Span(*_offsets(match, words)) for match in wrong),
            reason=f"The rubric does not accept “{quoted}”.",
            needs_person=in_passing,
        )
    if plain and stated:
        return _stated(idea, stated, words)
    ignored = [match for match in _matches(idea.ignored, words) if match in given]
    # One listed claim may well imply another. One listed term does not.
    if plain and not right and all(m in ignored or m.stop - m.first <= _TERM_WORDS for m in given):
        reason = f"“{typed[slice(*_offsets(ignored[0], words))]}” earns nothing here." if ignored else ""
        return Finding(idea=idea.id, verdict="absent", probability=0.0, decided_by="rubric", reason=reason)
    # "Kills germs" is no more than "kills bacteria" with an ignored word put in.
    own = {form for text in _answers(idea) for form in _key(text)}
    skipped = {at for match in ignored for at in range(*match)}
    rest = {word.form for at, word in enumerate(words) if at not in skipped} - _FRAME
    if ignored and not stated and rest <= own and len(rest) <= 1:
        return Finding(idea=idea.id, verdict="absent", probability=0.0, decided_by="rubric")
    return None


def _stated(idea: Idea, matches: Iterable[_Match], words: Sequence[_Word]) -> Finding:
    spans = tuple(Span(*_offsets(match, words)) for match in matches)
    return Finding(idea=idea.id, verdict="stated", probability=1.0, decided_by="rubric", spans=spans)


def _members(words: Sequence[_Word], asked: int) -> list[_Match]:
    """The terms of a bare list that has no more than the question asks for. Each stands or falls alone."""
    forms = [word.form for word in words]
    if asked < 2 or not _DENIALS.isdisjoint(forms) or "or" in forms:
        return []
    numbering = {at for at, pair in enumerate(pairwise(forms)) if pair[0].isdigit() and pair[1] in ".)"}
    runs = groupby(range(len(forms)), key=lambda at: at in numbering or forms[at] in _LIST_BREAKS)
    members = [_Match(run[0], run[-1] + 1) for is_break, ats in runs if not is_break and (run := list(ats))]
    bare = len(members) <= asked and all(member.stop - member.first <= _TERM_WORDS for member in members)
    return members if bare else []


def _outermost(matches: Iterable[_Match]) -> Iterator[_Match]:
    """Where the rubric lists both, "carbon dioxide" does not also give "carbon"."""
    reached = 0
    for match in sorted(matches, key=lambda match: (match.first, -match.stop)):
        if match.stop > reached:
            reached = match.stop
            yield match


def _answers(idea: Idea) -> tuple[str, ...]:
    return (idea.text, *idea.accepted, *([idea.name] if idea.source == "rubric" and not idea.pinned else []))


def _is_denied(match: _Match, words: Sequence[_Word]) -> bool:
    for word in reversed(words[max(match.first - _DENIAL_REACH, 0) : match.first]):
        if word.form in _PAUSES or word.form in ("but", "and", "only", "just"):
            break
        if word.form in _DENIALS:
            return True
    following = [word.form for word in words[match.stop : match.stop + 2]]
    return (
        bool(following) and following[0] not in _PAUSES and bool({"not", "isn't", "doesn't"} & {*following})
    )


def _is_in_passing(match: _Match, words: Sequence[_Word]) -> bool:
    """Whether a term is part of something else that the response says, and not offered as the answer."""
    before = [word.form for word in words[max(match.first - _CLAUSE_WORDS, 0) : match.first]]
    clause = before[max((at + 1 for at, form in enumerate(before) if form in _PAUSES), default=0) :]
    offered = not clause or clause[-1] in ("and", "or", "/", "also", "maybe", "is", "it's", "are", "(")
    return match.stop - match.first < _TERM_WORDS and (not offered or "because" in clause[1:])


def _offsets(match: _Match, words: Sequence[_Word]) -> tuple[int, int]:
    return words[match.first].start, words[match.stop - 1].end


def _matches(answers: Iterable[str], words: Sequence[_Word]) -> list[_Match]:
    spoken = [at for at, word in enumerate(words) if word.form not in _PAUSES]
    forms = tuple(words[at].form for at in spoken)
    return sorted({
        _Match(spoken[start], spoken[start + len(key) - 1] + 1)
        for key in filter(None, map(_key, answers))
        for start in _starts(key, forms)
    })  # fmt: skip


def _starts(key: tuple[str, ...], forms: tuple[str, ...]) -> Iterator[int]:
    for start, form in enumerate(forms):
        if form == key[0] and forms[start : start + len(key)] == key:
            yield start


@lru_cache(maxsize=4_096)
def _key(text: str) -> tuple[str, ...]:
    return tuple(word.form for word in _words(text) if word.form not in _PAUSES)


@lru_cache(maxsize=512)
def _words(text: str) -> tuple[_Word, ...]:
    """Words, numbers and signs, without articles, quotation marks, plurals or hyphens inside words."""
    pieces = list(_PIECE.finditer(text))
    alone = sum(piece[0] not in _PAUSES for piece in pieces) == 1
    words: list[_Word] = []
    for piece in pieces:
        form, before, after = (
            piece[0],
            text[max(piece.start() - 2, 0) : piece.start()],
            text[piece.end() : piece.end() + 2],
        )
        hyphen = form == "-" and (before + after).isalpha() and len(before + after) == 4
        article = (
            form.lower() in _ARTICLES
            and _NOUN_FOLLOWS.match(text, piece.end())
            and (form != "A" or not words)
        )
        speaker = form.lower() == "i" and text.startswith((" think", " believe"), piece.end())
        if form == "." and after[:1].isdigit():
            words.append(_Word("point", *piece.span()))
        elif not (hyphen or article or speaker or form in _UNSPOKEN):
            words.append(_Word(form if alone and len(form) < 3 else _form(form), *piece.span()))
    return tuple(words)


def _form(word: str) -> str:
    """In lower case and the singular, unless it may be a symbol such as Co, Tt or mRNA."""
    lower = word.lower().replace("’", "'")
    if lower in _SMALL_WORDS and word != "A":
        return lower
    if len(word) < 3 or not (word.islower() or word.istitle() or (word.isupper() and len(word) > 4)):
        return word
    lower = "".join(c for c in unicodedata.normalize("NFD", lower) if not unicodedata.combining(c))
    return re.sub(r"(?<=[a-z]{2}[^sui'])s$", "", lower)
