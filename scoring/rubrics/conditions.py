"""Conditions on what a response mentions: "Max 1 if X is given", "Deduct 1 mark for X"."""

from typing import Literal, NamedTuple

from scoring.rubrics.alternatives import listed_answers
from scoring.rubrics.marks import POINTS, SCORE, number_of
from scoring.rubrics.phrases import any_of, compiled
from scoring.rubrics.vocabulary import is_about_quality

_LIMIT = r"(?:only |at most |no more than |a )?(?:max\w*\.? (?:of )?|cap(?:ped)? at )?"
_EFFECT = (
    rf"(?:(?P<deducts>deduct |subtract |take off |lose |minus |-)|(?:award |give |score )?{_LIMIT})"
    rf"(?P<points>{SCORE}|no)(?: ?{POINTS})?(?: max\w*| only)?"
)
_ORDERS = (
    compiled(rf"{_EFFECT},? (?P<cause>(?:if|for|unless|without) .+)"),
    compiled(rf"(?P<cause>(?:if|unless) .+?)[,:]? (?:then )?{_EFFECT}"),
)
_WHO = r"(?:they|(?:the |an? )?(?:answer|response|student|candidate)s?)"
_SAYS = r"(?:mention|say|refer|give|include|name|state|write|list|use)s?(?: to)?"
_SAID = r"(?:mentioned|given|named|stated|included|listed|used|referred to)"
_MENTION = r"(?:mention(?:ing| of)|ref\w*\.? to)"
_MISSING = compiled(
    any_of(rf"""
        (?:if(?: there is)? no|without(?: any| a)?) (?:{_MENTION} )?(.+?)(?: is {_SAID})?
        if {_WHO} (?:do(?:es)?(?: not|n['’]t)|fails? to) {_SAYS} (.+)
        if (.+?) (?:is |are )?(?:not {_SAID}|missing|omitted)
        unless (.+?) (?:is |are )?{_SAID}
    """)
)
_PRESENT = compiled(
    any_of(rf"""
        if (.+?) (?:is |are )?(?:also )?{_SAID}
        if {_WHO} (?:also )?{_SAYS} (.+)
        for (?:any )?(?:{_MENTION}|saying|including|naming) (.+)
    """)
)
_TERM = compiled(r"[a-z][\w'’]*(?:[ -][a-z][\w'’]*){0,2}")


class Condition(NamedTuple):
    effect: Literal["cap", "cap if missing", "deduct"]
    points: float
    terms: list[str]


def read_condition(text: str) -> Condition | None:
    """None where only a person can tell whether it holds, as with "if untidy"."""
    found = next(filter(None, (order.fullmatch(text) for order in _ORDERS)), None)
    if not found:
        return None
    missing = _MISSING.fullmatch(found["cause"])
    cause = missing or _PRESENT.fullmatch(found["cause"])
    if not cause or (missing and found["deducts"]):
        return None
    terms = listed_answers(next(filter(None, cause.groups())), "")
    if not terms or any(is_about_quality(term) or not _TERM.fullmatch(term) for term in terms):
        return None
    points = 0.0 if found["points"].lower() == "no" else number_of(found["points"])
    return Condition("deduct" if found["deducts"] else "cap if missing" if missing else "cap", points, terms)
