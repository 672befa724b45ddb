"""Where a word's spelling or form is what is tested, nothing but a listed answer, as typed, will do."""

import re
import unicodedata

from scoring.meaning.findings import Finding
from scoring.meaning.listed_words import TERM_WORDS, answers_of
from scoring.patterns.scheme import Idea
from scoring.rubrics.phrases import any_of, compiled

_ASKS_FORM = compiled(
    any_of(r"""
        ^(?:how do you )?spell\b|\b(?:write|give|what is) the contraction (?:of|for)\b
        \b(?:correct spelling|plural|singular|comparative|superlative)(?: form)? (?:of|for)\b
        \b(?:past|present) (?:tense|participle)(?: form)? (?:of|for)\b
    """)
)
_SPELLING_COUNTS = compiled(
    any_of(r"""
        ^(?:correct|exact) spelling(?: only| is| required| needed|$)(?!.*\bnot\b)
        ^(?:must be|correctly) spel|^spelling (?:counts|matters|must be (?:correct|exact|right))
    """)
)


def must_be_spelt(idea: Idea, question: str) -> bool:
    is_word = len(idea.text.split()) <= TERM_WORDS and not (idea.criterion or idea.misconception)
    return is_word and bool(_ASKS_FORM.search(question) or any(map(_SPELLING_COUNTS.search, idea.notes)))


def misspelt(idea: Idea, typed: str) -> Finding | None:
    if any(_letters(text) in _letters(typed) for text in answers_of(idea)):
        return None
    reason = "It does not have the word, spelt as it must be."
    return Finding(idea=idea.id, verdict="absent", probability=0.0, decided_by="rubric", reason=reason)


def _letters(text: str) -> str:
    words = re.findall(r"\w+(?:['-]\w+)*", unicodedata.normalize("NFC", text).casefold().replace("’", "'"))
    return f" {' '.join(words)} "
