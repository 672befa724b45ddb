"""Finding a rubric's listed answers in a response, with signs and the case of symbols kept."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from scoring.meaning.findings import Finding
from scoring.patterns.scheme import Idea
from scoring.text.stopwords import PREPOSITIONS
from scoring.text.tokens import Span

_PIECE = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)?|\n|\S")
_ARTICLES = frozenset({"the", "a", "an"})
_NOUN_FOLLOWS = re.compile(r" +(?!(?:and|or|is|then|[A-Za-z])\b)[\w\"“]")
PAUSES = frozenset(".,;\n")
_UNSPOKEN = frozenset("\"“”'‘’`")
# Words that may stand around an answer without changing it.
FRAME = PAUSES | frozenset(
    "it its it's is was are were they they're this that that's answer my think believe would be called "
    "known as because and also both so then : ! • & ( )".split()
)  # fmt: skip
DENIALS = frozenset("not no never isnt arent wasnt doesnt dont than unlike instead nor without".split())
_SMALL_WORDS = FRAME | PREPOSITIONS | {"do", "go", "if", "or", "up", "we"}
_DENIAL_REACH = 4
TERM_WORDS = 3


class Word(NamedTuple):
    form: str
    start: int
    end: int


class Match(NamedTuple):
    """Where an answer stands among a response's words."""

    first: int
    stop: int

    def within(self, other: "Match") -> bool:
        return other.first <= self.first and self.stop <= other.stop


def stated_at(idea: Idea, matches: Iterable[Match], words: Sequence[Word]) -> Finding:
    spans = tuple(Span(*offsets(match, words)) for match in matches)
    return Finding(idea=idea.id, verdict="stated", probability=1.0, decided_by="rubric", spans=spans)


def answers_of(idea: Idea) -> tuple[str, ...]:
    return (idea.text, *idea.accepted, *([idea.name] if idea.source == "rubric" and not idea.pinned else []))


def is_denied(match: Match, words: Sequence[Word]) -> bool:
    for word in reversed(words[max(match.first - _DENIAL_REACH, 0) : match.first]):
        if word.form in PAUSES or word.form in ("but", "and", "only", "just"):
            break
        if word.form in DENIALS:
            return True
    following = [word.form for word in words[match.stop : match.stop + 2]]
    return bool(following) and following[0] not in PAUSES and bool({"not", "isnt", "doesnt"} & {*following})


def offsets(match: Match, words: Sequence[Word]) -> tuple[int, int]:
    return words[match.first].start, words[match.stop - 1].end


def find(answers: Iterable[str], words: Sequence[Word]) -> list[Match]:
    spoken = [at for at, word in enumerate(words) if word.form not in PAUSES]
    forms = tuple(words[at].form for at in spoken)
    return sorted({
        Match(spoken[start], spoken[start + len(key) - 1] + 1)
        for key in filter(None, map(forms_of, answers))
        for start in _starts(key, forms)
    })  # fmt: skip


def _starts(key: tuple[str, ...], forms: tuple[str, ...]) -> Iterator[int]:
    for start, form in enumerate(forms):
        if form == key[0] and forms[start : start + len(key)] == key:
            yield start


@lru_cache(maxsize=4_096)
def forms_of(text: str) -> tuple[str, ...]:
    return tuple(word.form for word in words_of(text) if word.form not in PAUSES)


@lru_cache(maxsize=512)
def words_of(text: str) -> tuple[Word, ...]:
    """Words, numbers and signs, without articles, quotation marks, plurals or hyphens inside words."""
    pieces = list(_PIECE.finditer(text))
    alone = sum(piece[0] not in PAUSES for piece in pieces) == 1
    words: list[Word] = []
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
            words.append(Word("point", *piece.span()))
        elif not (hyphen or article or speaker or form in _UNSPOKEN):
            words.append(Word(form if alone and len(form) < 3 else _form(form), *piece.span()))
    return tuple(words)


def _form(word: str) -> str:
    """In lower case and the singular, unless it may be a symbol such as Co, Tt or mRNA."""
    lower = re.sub(r"n['’]t$", "nt", word.lower()).replace("’", "'")
    if lower in _SMALL_WORDS and word != "A":
        return lower
    if len(word) < 3 or not (word.islower() or word.istitle() or word.isupper()):
        return word
    lower = "".join(c for c in unicodedata.normalize("NFD", lower) if not unicodedata.combining(c))
    return re.sub(r"(?<=[a-z]{2}[^sui'])s$", "", lower)
