"""Finding a rubric's listed answers in a response, with signs and the case of symbols kept."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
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
    said = [word.form for word in words]
    if not (keys := [key for key in map(forms_of, answers) if key and key[0] in said]):
        return []
    spoken = [at for at, form in enumerate(said) if form not in PAUSES]
    forms = tuple(said[at] for at in spoken)
    return sorted({
        Match(spoken[start], spoken[start + len(key) - 1] + 1)
        for key in keys
        for start, form in enumerate(forms)
        if form == key[0] and forms[start : start + len(key)] == key
    })  # fmt: skip


@lru_cache(maxsize=4_096)
def forms_of(text: str) -> tuple[str, ...]:
    return tuple(word.form for word in words_of(text) if word.form not in PAUSES)


@lru_cache(maxsize=512)
def words_of(text: str) -> tuple[Word, ...]:
    return tuple(each_word(text))


def each_word(text: str) -> Iterator[Word]:
    """Words, numbers and signs, without articles, quotation marks, plurals or hyphens inside words."""
    spoken = (piece for piece in _PIECE.finditer(text) if piece[0] not in PAUSES)
    alone, is_first = len(list(islice(spoken, 2))) == 1, True
    for piece in _PIECE.finditer(text):
        form, (start, end) = piece[0], piece.span()
        around = text[max(start - 2, 0) : start] + text[end : end + 2] if form == "-" else ""
        hyphen = len(around) == 4 and around.isalpha()
        article = form.lower() in _ARTICLES and _NOUN_FOLLOWS.match(text, end) and (form != "A" or is_first)
        speaker = form in ("i", "I") and text.startswith((" think", " believe"), end)
        if hyphen or article or speaker or form in _UNSPOKEN:
            continue
        is_first = False
        if form == "." and text[end : end + 1].isdigit():
            yield Word("point", start, end)
        else:
            yield Word(form if alone and len(form) < 3 else _form(form), start, end)


@lru_cache(maxsize=50_000)
def _form(word: str) -> str:
    """In lower case and the singular, unless it may be a symbol such as Co, Tt or mRNA."""
    lower = re.sub(r"n['’]t$", "nt", word.lower()).replace("’", "'")
    if lower in _SMALL_WORDS and word != "A":
        return lower
    if len(word) < 3 or not (word.islower() or word.istitle() or word.isupper()):
        return word
    lower = "".join(c for c in unicodedata.normalize("NFD", lower) if not unicodedata.combining(c))
    return re.sub(r"(?<=[a-z]{2}[^sui'])s$", "", lower)
