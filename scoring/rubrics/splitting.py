"""Splitting a text at separators that stand outside brackets and quotation marks."""

import re

_ENCLOSED = re.compile(
    r"""\((?:[^()]|\([^()]*\))*\) | \[[^\[\]]*\] | \{[^{}]*\} | `[^`]*` | “[^“”]*” | "[^"]*" """, re.VERBOSE
)
_QUOTED = re.compile(r"""“([^“”]+)”|"([^"]+)"|(?<!\w)['‘]((?:[^'‘’]|['’](?=\w))+)['’](?!\w)|`([^`]+)`""")
_ABBREVIATIONS = "eg ie etc vs approx fig mr mrs ms dr st mt jr sr sig dec max min".split()
_COMMON_OPENERS = "The|This|These|It|They|There|If|When|Both|Also|Accept|Allow|Do|No|Not|Reject|Ignore"
_SENTENCE_END = re.compile(
    "".join(rf"(?<!\b(?i:{word}))" for word in _ABBREVIATIONS)
    # Nor does one end inside "e.g." or "p. 12", or after the initial of a name or a genus.
    + r"(?<!\bp(?=\. \d))(?<!\.[A-Za-z])(?<!^[A-Z](?=\. [a-z]))(?<! [A-Z](?=\. [a-z]))"
    + rf"(?<!\b[A-Z](?=\. [A-Z]\.))(?<![A-Z]\. [A-Z](?=\. (?!(?:{_COMMON_OPENERS})\b)))"
    + rf"(?<![a-z] [A-Z](?=\. (?!(?:{_COMMON_OPENERS})\b)[A-Z][a-z]+(?:$|[.,;]| [^a-z]| or )))"
    + r"(?<!\.)(?:\.|(?<=\w)[!?])\s+(?![=<>])|(?<=[.!?][\"”])\s+(?=[A-Z])"
)


def masked(text: str) -> str:
    """The text with all that is inside brackets and quotation marks replaced, at the same length."""
    return _ENCLOSED.sub(_blanked, text)


def _blanked(enclosed: re.Match[str]) -> str:
    """A stop inside a closing quotation mark stays, since it may end the sentence."""
    text = enclosed[0]
    kept = 2 if text.endswith(('."', ".”")) else 1
    return text[0] + "_" * (len(text) - 1 - kept) + text[-kept:]


def split(text: str, separator: str | re.Pattern[str]) -> list[str]:
    parts, start = [], 0
    for found in re.finditer(separator, masked(text)):
        parts.append(text[start : found.start()])
        start = found.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def sentences(text: str) -> list[str]:
    """Without their full stops."""
    return [without_stop(sentence) for sentence in split(text, _SENTENCE_END)]


def without_stop(text: str) -> str:
    return re.sub(r"(?<=[^.\s])(?<!\.[A-Z])\s*\.$", "", text.strip())


def quotations(text: str) -> list[str]:
    return [next(filter(None, found.groups())).strip(" ,") for found in _QUOTED.finditer(text)]


def unquoted(text: str) -> str:
    """The text inside the quotation marks, if they enclose all of it."""
    return quotations(text)[0] if _QUOTED.fullmatch(without_stop(text)) else text
