"""Telling what a rubric says about the subject from what it says about scoring."""

import re
from collections.abc import Collection
from functools import cache

from scoring.rubrics.phrases import any_of, compiled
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
# What a criterion of quality is about. Unlike the words above, any of these may also be an answer.
_QUALITY_WORDS = """
    claim thesis argument argue cause effect result quote quotation citation source textual term terminology
    scientific technical academic mathematical language style tone voice structure organize organise
    organisation coherent coherence concise paragraph introduction convention mechanic capitalization
    neat legible effort creative creativity original originality own focus working work step method
    calculation unit label diagram link compare contrast analyze analyse summarize summarise summary
    opinion position view viewpoint counterargument transition proper properly effective effectively
    convincing persuasive precise central theme author reading present offer communicate apply stay
    least final free sound suitable define definition justification written flow easy follow express
"""
_SIGNS_OF_QUALITY = re.compile(
    r"""(?ix) \b(?: evidence | text(?:ual)? | passage | claims? | thesis | details? | examples?
    | reason(?:s|ing)?
        | explanation | (?:correct|accurate|clear|appropriate|proper|logical|complete)(?:ly)? | relevant
        | grammar | spelling | punctuation | vocabulary | terminology | organi[sz]ed | sentences | coherent
        | working | (?:main|central)\ idea | own\ words | quot(?:e|es|ation) | (?:shows?|shown)\ \w*\ ?work
    )\b | ^(?:explain|describe|discuss|justifie|compare|analy[sz]e|summari[sz]e|evaluate)s\b"""
)
_VERBS = (
    r"(?:stat(?:e|ing)|explain|mention|say|not(?:e|ing)|show|identif|describ|recogni[sz]|indicat|includ"
    r"|nam(?:e|ing)|know|conclud|writ|understand|reali[sz]|suggest|refer(?:s|ring)? to)\w*"
)
_WHO = (
    r"(?:(?:an? |the |this )?(?:[\w-]+ ){0,2}?(?:response|answer|student|candidate|pupil|learner|kid|you)s?"
    r"|they(?= (?:should|must|need to|only|just) (?:say|write|mention)))"
)
_MODALS = (
    r"(?:(?:must|should|will|would|may|needs?|has|have|to|correctly|clearly|also|only|just|both|is|are"
    r"|expected|which|that(?= \w+s )) ){0,4}"
)
_KIND_OF_ANSWER = (
    r"(?:the |an? )?(?:(?:model|sample|correct|expected|example|reference|ideal|right|suggested) )?"
)
_LEAD_IN = compiled(
    r"^(?:(?:to (?:earn|get|receive)|for) (?:the|a|one|full) (?:marks?|points?|credit), )?"
    + any_of(rf"""
        {_WHO} {_MODALS}{_VERBS}
        (?:(?:must|should|correctly|clearly|needs? to) ){{1,2}}{_VERBS}
        (?:only |just |also )?(?:states|names|explains|mentions|says|refers to)(?! of | are | can )(?: only)?
        (?:identifies|describes|recogni[sz]es|indicates)(?: only)?
        stating|naming|mentioning|saying|identifying|explaining|describing|recogni[sz]ing|noting
        {_VERBS}(?= that\b)
        {_KIND_OF_ANSWER}(?:answer|response|solution|ans)(?: key)?(?: ?:| [-–—=](?= ))
        {_KIND_OF_ANSWER}answer (?:is|should be|must be)|(?:the )?(?:correct|expected) response is
        (?:claim|evidence|reason(?:ing)?|cause|effect|explanation|definition|conclusion|both):(?= \S+ \S)
        (?:key|correct|essential|required|look(?:ing)? for|key (?:idea|point|word|term)s?|exemplar) ?:
        (?:i am|i['’]m|we are|we['’]re) (?:looking for|after)|look(?:ing)? for(?= that\b| the idea\b)
        (?:award|give) (?:the mark|the point|credit) (?:for|if)
        (?:something|anything|any (?:answer|word)s?) (?:like|along the lines of|that means?|meaning)
        (?:the |an? |any )?(?:idea (?:that|of)|ref(?:erence|\.)? to|mention of)
        (?:the |an? |any )?(?:statement|recognition|explanation|understanding|indication) that
    """)
    + r"(?: (?:all of |both of )?(?:the following|these)[\w ]{0,20}:)?(?![\w'’])[\s:]*"
    + r"(?:(?:the idea |the fact )?that |the (?:word|term|phrase) (?=[\"“']))?"
)
_TASK = compiled(rf"{_WHO} {_MODALS}[a-z]+\b")
_ABOUT_THE_RESPONSE = re.compile(
    r"\b(?:response|answer|student|candidate|score|credit|rubric)s?\b", re.IGNORECASE
)
_COUNT_ASKED = re.compile(
    r"""(?ix) \b(?:name|give|list|state|identify|suggest|describe|write(?:\ down)?|provide|mention|outline
        |explain
        |what\ (?:is|are)|which) \s+ (?:(?:any|the|at\ least)\s+)?
        (one|two|three|four|five|six|[1-6](?=\ [a-z]{3})|(?<=name\ )an?|(?<=give\ )an?(?=\ example))
        \s (?!sentence|paragraph|word\b)"""
)
_ADVICE_TO_RATERS = re.compile(
    r"""^(?: each\b[^.]{0,25}\b(?:up\ to|max) | each\W*$ | ignore\b | do\ not\ (?:penali[sz]e|deduct)
        | max(?:imum)?\b[^.]{0,15}\b(?:marks?|points?)\b
        | (?:spelling|grammar|punctuation)\b[^.]{0,40}
            \bnot\ (?:matter|count|be\ |scored|assessed|considered) )""",
    re.IGNORECASE | re.VERBOSE,
)


def strip_lead_in(text: str) -> str:
    """ "The response explains that ice melts" becomes "Ice melts"."""
    rest = _LEAD_IN.sub("", text, count=1)
    if rest == text or not rest:
        return text
    rest = _LEAD_IN.sub("", rest, count=1) or rest
    # A short key keeps its case, which may matter.
    starts_sentence = re.match(r"[a-z]{2,} [a-z]{2}", rest)
    return rest[0].upper() + rest[1:] if starts_sentence else rest


def states_a_fact(text: str) -> bool:
    """Whether a lead-in ends in "that", so that a claim follows."""
    return bool((lead_in := _LEAD_IN.match(text)) and re.search(r"(?i)\bthat\s*$", lead_in[0]))


def sets_a_task(text: str) -> bool:
    """Whether a line says what the student does ("Student draws a graph"), and not what is true."""
    return bool(_TASK.match(text)) and not states_a_fact(text)


def is_criterion(text: str, asked: Collection[str]) -> bool:
    """Whether a line describes quality, and names no content beyond the `asked` stems of the question."""
    if states_a_fact(text) or len(text.split()) < 2 or re.match(r"(?i)(it|they|one|only)\b", text):
        return False
    action = re.sub(rf"(?i)^{_WHO} ", "", text)
    new = [each for each in subject_stems(action) if each not in _quality_stems()]
    if _SIGNS_OF_QUALITY.search(action):
        # "Correctly names Paris" picks one of the question's own words, which is content.
        picks = _LEAD_IN.match(text) and not re.match(r"(?i)(explain|describe)", action)
        about_the_task = (
            action != text or stem(action.split()[0].lower()) in _assessment_stems() | _quality_stems()
        )
        return not new or (
            about_the_task and set(new) <= set(asked) and not (picks and len(content_stems(action)) <= 4)
        )
    tells = action != strip_lead_in(action) or bool(re.match(r"(?i)(give|provide|include|offer)s ", action))
    return not new and tells and bool(re.search(r"(?i)\b(the|an?) ", action))


def content_stems(text: str) -> list[str]:
    words = (token.text for token in tokenize(text) if token.kind != "stop")
    return [stem(word) for word in words if word not in STOP_WORDS and word not in NEGATORS]


def subject_stems(text: str) -> list[str]:
    """The content stems that are not the language of assessment."""
    return [each for each in content_stems(text) if each not in _assessment_stems()]


def is_about_quality(text: str) -> bool:
    """Whether a phrase such as "diagram" or "wrong unit" names a feature of a response, and not its words."""
    return all(each in _quality_stems() for each in subject_stems(text))


def is_boilerplate(text: str) -> bool:
    """For a line of a list of answers, or a model answer: whether it says nothing of the subject."""
    text = strip_lead_in(text)
    content, subject = content_stems(text), subject_stems(text)
    if _ADVICE_TO_RATERS.search(text):
        return True
    if _ABOUT_THE_RESPONSE.search(text):
        return len(subject) < 0.4 * len(content)
    # A short answer may well be "Correct" or "The first one".
    return not subject and (len(content) > 3 or bool(re.match(r"(?i)(any )?other\b|etc\b", text)))


def names_content(descriptor: str, asked: Collection[str]) -> bool:
    """For the description of a score: whether it gives an answer, beyond the `asked` stems of the prompt."""
    text = strip_lead_in(descriptor)
    new = [each for each in subject_stems(text) if each not in asked]
    if _ABOUT_THE_RESPONSE.search(text):
        return False
    if not new:
        return states_a_fact(descriptor) and bool(subject_stems(text))
    return states_a_fact(descriptor) or len(new) >= 0.4 * len(content_stems(text))


def overlap(text: str, other: str) -> float:
    """The share of a text's content stems that the other has."""
    own = set(content_stems(text))
    return len(own.intersection(content_stems(other))) / max(len(own), 1)


def asks_for_a_name(prompt: str) -> bool:
    """Whether a question wants one thing named, and no explanation."""
    wants_more = re.search(r"(?i)\b(explain|why|how|describe|justify|reasons?|and|are|were|list)\b", prompt)
    plural = re.search(r"(?i)\b(?:name|state|give|identify) (?:the|all) (?:\w+ )?\w\w+[^siu\W]s\b", prompt)
    return bool(prompt) and not wants_more and not plural and count_asked(prompt) in (None, 1)


def count_asked(prompt: str) -> int | None:
    """How many things a question asks for: 2 for "Name two metals", 1 for "Give an example"."""
    found = _COUNT_ASKED.findall(prompt)
    return next(iter(counts_in(found[0])), 1) if len(found) == 1 else None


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


@cache
def _quality_stems() -> frozenset[str]:
    return frozenset(map(stem, _QUALITY_WORDS.split()))
