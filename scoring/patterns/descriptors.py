"""Telling what a rubric says about the subject from what it says about scoring."""

import re
from collections.abc import Collection
from functools import cache

from scoring.text.stems import stem
from scoring.text.stopwords import NEGATORS, STOP_WORDS
from scoring.text.tokens import tokenize

NUMBER_NAMES = {
    name: n for n, name in enumerate("zero one two three four five six seven eight nine ten".split())
}

_ASSESSMENT_WORDS = """
    answer response student candidate pupil reader rater marker teacher examiner writer item question task
    prompt score point mark credit creditable grade rubric criterion criteria guide scale level category
    standard award earn receive give accept allow ignore holistic content element idea concept piece part
    detail example evidence information text passage article story reason reasoning explanation description
    support understanding knowledge thinking interpretation inference connection conclusion analysis
    judgment requirement topic quality ability attempt demonstrate show provide include contain describe
    explain identify state mention name list address fulfill fulfil meet use make draw develop explore
    examine evaluate elaborate extend refer reflect consider require need fail lack miss omit write cite
    justify discuss respond base relate excellent good strong proficient adequate satisfactory
    unsatisfactory marginal poor weak limited minimal basic partial partially full fully complete incomplete
    correct incorrect wrong accurate inaccurate relevant irrelevant appropriate inappropriate acceptable
    reasonable valid plausible possible clear unclear vague specific general thorough thoughtful insightful
    logical illogical sufficient insufficient simplistic superficial minor major serious significant key
    main additional other similar equivalent blank illegible error misconception omission flaw grammar
    spelling punctuation sentence word wording vocabulary organization fluency clarity depth overall
    following all both either most more less least little few several many only well mostly somewhat above
    below none nothing vary first second third
"""
_VERBS = (
    r"(?:state|explain|mention|say|note|show|identif|describ|recogni[sz]|indicat"
    r"|include|name|know|conclud|writ)\w*"
)
_FRAME = re.compile(
    rf"""^(?:
        (?:(?:an?|the|this)\s+)? (?:[\w-]+\s+){{0,2}}? (?:response|answer|student|candidate|pupil|you)s?\s+
            (?:(?:must|should|will|may|needs?|has|have|to|correctly|clearly|also)\s+){{0,4}} {_VERBS}
      | (?:(?:must|should|correctly|clearly)\s+){{1,2}} {_VERBS}
      | (?:states|names|explains|mentions|says|identifies|describes|recogni[sz]es|indicates)
            (?!\s+(?:of|are|can)\b)
      | {_VERBS} (?=\s+that\b)
      | (?:model|sample|correct|expected|example|reference)\s+(?:answer|response)\s*:
      | (?:answer|accept|allow)\s*:
      | (?:the\s+)?idea\s+(?:that|of) | reference\s+to | mention\s+of
    ) (?:\s+(?:all\s+of\s+)?(?:the\s+following|these)[\w\s]{{0,20}}:)? [\s:]* (?:that\s+)?""",
    re.IGNORECASE | re.VERBOSE,
)
_ABOUT_THE_RESPONSE = re.compile(
    r"\b(?:response|answer|student|candidate|score|credit|rubric)s?\b", re.IGNORECASE
)


_ADVICE_TO_RATERS = re.compile(
    r"""^(?: each\b[^.]{0,25}\b(?:up\ to|max) | each\W*$ | ignore\b | do\ not\ (?:penali[sz]e|deduct)
        | max(?:imum)?\b[^.]{0,15}\b(?:marks?|points?)\b
        | (?:spelling|grammar|punctuation)\b[^.]{0,40}
            \bnot\ (?:matter|count|be\ |scored|assessed|considered) )""",
    re.IGNORECASE | re.VERBOSE,
)


def strip_frame(text: str) -> str:
    """ "The response explains that ice melts" becomes "Ice melts"."""
    rest = _FRAME.sub("", text, count=1)
    if rest == text or not rest:
        return text
    return rest[0].upper() + rest[1:] if rest.split()[0].islower() else rest


def content_stems(text: str) -> list[str]:
    words = (token.text for token in tokenize(text) if token.kind != "stop")
    return [stem(word) for word in words if word not in STOP_WORDS and word not in NEGATORS]


def subject_stems(text: str) -> list[str]:
    """The content stems that are not the language of assessment."""
    return [each for each in content_stems(text) if each not in _assessment_stems()]


def is_boilerplate(text: str) -> bool:
    """For a line of a list of answers, or a model answer: whether it says nothing of the subject."""
    text = strip_frame(text)
    content, subject = content_stems(text), subject_stems(text)
    if _ADVICE_TO_RATERS.search(text):
        return True
    if _ABOUT_THE_RESPONSE.search(text):
        return len(subject) < 0.4 * len(content)
    # A short answer may well be "Correct" or "The first one".
    return not subject and (len(content) > 3 or bool(re.match(r"(?i)(any )?other\b|etc\b", text)))


def names_content(descriptor: str, asked: Collection[str]) -> bool:
    """For the description of a score: whether it gives an answer, beyond the `asked` stems of the prompt."""
    text = strip_frame(descriptor)
    new = [each for each in subject_stems(text) if each not in asked]
    if _ABOUT_THE_RESPONSE.search(text) or not new:
        return False
    states_a_fact = text != descriptor and " that " in descriptor[: -len(text)].lower() + " "
    return states_a_fact or len(new) >= 0.4 * len(content_stems(text))


def counts_in(text: str) -> list[int]:
    words = re.findall(r"(?<![\w.-])(?:[a-z]+|\d{1,2})\b(?![-.]\w*point|\.\d)", text.lower())
    return [
        NUMBER_NAMES[word] if word in NUMBER_NAMES else int(word)
        for word in words
        if word in NUMBER_NAMES or word.isdigit()
    ]


@cache
def _assessment_stems() -> frozenset[str]:
    return frozenset(map(stem, [*_ASSESSMENT_WORDS.split(), *NUMBER_NAMES]))
