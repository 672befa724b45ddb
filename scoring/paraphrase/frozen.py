"""Frozen expressions: openings such as "the sentence is saying that", which restate nothing."""

import re

from scoring.text.tokens import Span

_TEXT = r"(?:sent[ae]n[cs]e|text|passage|paragraph|author|writer|story|article|statement|quote)"
_SUBJECT = rf"(?:(?:the|this|that)\s+{_TEXT}|{_TEXT}|this|that|it|they)"
_BE = r"(?:\s+(?:is|are|was)|['’]?s|['’]re)?"
_HEDGE = r"(?:\s+(?:just|basically|basicly|really|simply|trying\s+to|try\s+to))*"
_SAYS = (
    r"(?:say(?:s|ing|in)?|said|mean(?:s|ing)?|stat(?:es|ing)|explain(?:s|ing)?|talk(?:s|ing)\s+about"
    r"|tell(?:s|ing)?\s+(?:us|me|you))"
)
_EXPRESSION = re.compile(
    rf"""\s*(?:(?:so|well|ok|okay)\b[\s,]*)?(?:
        (?:what\s+)? {_SUBJECT}{_BE}{_HEDGE}\s+{_SAYS} (?:\s+is)? (?:\s+(?:that|how))?
      | (?:the|this)\s+{_TEXT}\s+is\s+about (?:\s+how)?
      | i\s+(?:think|believe|guess|learned|read) (?:\s+that)?
      | in\s+(?:other|my\s+own|my|simple|simpler)\s+(?:words|terms)
      | according\s+to\s+(?:the|this)\s+{_TEXT}
      | (?:my\s+(?:answer|paraphrase)|the\s+main\s+(?:idea|point))\s+is (?:\s+that)?
      | basically | basicly | to\s+put\s+it\s+(?:simply|another\s+way)
    )\b[\s,:]*""",
    re.IGNORECASE | re.VERBOSE,
)


def frozen_opening(text: str) -> Span | None:
    """The frozen expressions that a text starts with, one or several in a row."""
    end = 0
    while found := _EXPRESSION.match(text, end):
        end = found.end()
    return Span(0, len(text[:end].rstrip())) if end else None
