"""Telling a phrase that instructs the marker (accept, reject, ignore, a note) from an answer."""

import re
from dataclasses import dataclass
from typing import Literal

from scoring.rubrics import marks
from scoring.rubrics.splitting import without_stop
from scoring.rubrics.vocabulary import subject_stems

Kind = Literal["answer", "accepted", "rejected", "ignored", "note", "unread"]

_CREDIT = r"""(?:accept|allow|credit
    |(?:award|give)(?:\ (?:any|a|the))?\ (?:credit|marks?|points?)(?:\ (?:for|to|if))?)"""
_ANSWERS = r"(?:\ (?:answers?|responses?|alternatives?|wordings?|spellings?))"
_COLON = r"(?:\s*:|\s+[-–—=]\s|\s+(?:are|include)\b:?)"
_INSTRUCTIONS: dict[Kind, str] = {
    "rejected": rf"""(?:but\ )?(?:(?:i|we)\ )?(?:do\ not|don['’]?t|never|(?:must|will)\ not|won['’]t)\s
        {_CREDIT}\b
        | rej(?:ect\b|\.) | disallow\b
        | (?:(?:give|award)\ )?(?:no|zero|0)\ (?:credit|marks?|points?)(?:\ (?:for|if)\b|\s*:)
    | (?-i:(?:but\ |BUT\ )?NOT\b)
    | not\s*:
        | (?:not\ accept(?:ed|able)|unacceptable|incorrect|wrong|rejected){_ANSWERS}?{_COLON} | [✗✘❌]
        | (?:the\ )?(?:answer|response)s?\ (?:must|should|may|can)\ ?not\ (?:be|say) | (?-i:DNA\s*:|R\s*:)""",
    "ignored": rf"""(?:ignore|disregard)\b | (?:ignored|neutral|insufficient|not\ enough|too\ vague){_COLON}
        | (?-i:IGN?\b|I\s*:)""",
    "accepted": rf"""(?:(?:also|we|i|you\ (?:can|may)|will|please|but)\ ){{0,3}}
        (?:accept|allow|condone)\b(?:\ also)?
        | (?:but\ )?(?:(?:i|we)(?:['’]ll|['’]d|\ will|\ would)?\ (?:also\ )?(?:accept|allow|take)
        |also\ (?:{_CREDIT}|take))\b
         | give\ credit\ for\b | credit\s*:
        | (?:(?:also|other)\ )?(?:acceptable|accepted|allowed|alternat(?:iv)?e|alt\.?){_ANSWERS}?{_COLON}
        | (?:also|other)\ (?:correct|right|ok|okay|fine|valid|possible){_ANSWERS}?{_COLON}
        | (?:alternatives|synonyms|also){_COLON} | alternatively\b,? | (?-i:OR\b|or\b|Or\b|A\s*:)""",
}
_OPENINGS = {kind: re.compile(rf"(?ix)(?:{source})[\s:]*") for kind, source in _INSTRUCTIONS.items()}
_CODES: dict[str, Kind] = {"A": "accepted", "R": "rejected", "I": "ignored"}
_IS = r"(?:is|are|would\ be|will\ be|should\ be)"
_CLOSINGS: dict[Kind, re.Pattern[str]] = {
    "ignored": re.compile(
        rf"""(?ix) \s+(?:(?:alone|only|on\ its\ own|by\ itself)\s+)?(?:
            {_IS}\ (?:not\ (?:enough|sufficient|specific\ enough)|insufficient|too\ (?:vague|general)
        |ignored|neutral)
            |isn['’]t\ enough)(?:\ (?:alone|on\ its\ own|by\ itself|for\ (?:the|a)\ \w+))?$"""
    ),
    "rejected": re.compile(
        rf"""(?ix) \s+(?:{_IS}\ (?:not\ (?:accept(?:ed|able)|correct|allowed|ok|credited)|wrong|incorrect
        |unacceptable)
            |(?:gets?|earns?|scores?|receives?|=)\ (?:no\ (?:credit|marks?|points?)|nothing|(?:zero
        |0)\ {marks.POINTS})
            |(?:gets?|earns?|scores?)\ (?:zero|0)|do(?:es)?(?:\ not|n['’]t)\ (?:count|score|earn\ \w+\ \w+)
            |not\ (?:accepted|allowed))$"""
    ),
    "accepted": re.compile(
        rf"""(?ix) \s+(?:(?:alone\ )?{_IS}\ (?:also\ )?(?:acceptable|accepted|allowed|fine|ok|okay|enough
        |sufficient)
            |(?:{_IS}\ )?also\ (?:correct|right|valid|acceptable|accepted|allowed|fine|ok|okay|counts?
        |works?))
            (?:\ too|\ as\ well)?$"""
    ),
}
# These begin like instructions, but say what to do in an experiment.
_PROCEDURE = re.compile(
    r"(?i)allow (?:\w+ ){1,4}to [a-z]|(?:accept|reject) (?:the )?(?:null|H0|H₀|hypothesis)"
)
_ALONE = re.compile(r"(?i)^(?:just|only|simply)\s+|\s+\(?(?:alone|only|on its own|by itself|unqualified)\)?$")
_SHORTHAND = r"""owtte|o\.w\.t\.t\.e\.?|ora|o\.r\.a\.?|(?-i:AW|AVP|WTTE|oe|OE|cao|CAO|isw|nfww|ecf|ECF)
    |or\ (?:words\ to\ that\ effect|(?:the\ )?(?:reverse|converse)(?:\ argument)?|vice\ versa
        |(?:any\ |an\ |something\ )?(?:similar|equivalent)(?:\ (?:wording|answer|phrasing))?)
    |(?:in\ )?(?:any|either|this|that)\ order(?:\ only)?|both\ (?:are\ )?(?:needed
        |required)(?:\ for\ \w+\ \w+)?"""
TRAILING_NOTE = re.compile(rf"(?ix)(?:\s*[,/–—-])?\s+({_SHORTHAND})(?=\s*(?:$|[.;,(\[]))")
NOTE = re.compile(
    rf"""(?ix) ^(?:{_SHORTHAND})$
    | ^(?:notes?(?:\ (?:to|for)\ \w+)?|n\.?b\.?|(?:marker|teacher|examiner|grader)['’s]*\ notes?|guidance
        |hint|tip
        |comment|rationale|reminder|source|standard|objective|total|tolerance|question)\s*:
    | ^(?:otherwise|else|anything\ else|any\ other\ answer|all\ other\ answers)\b.{{0,20}}\b(?:0|zero|no
        |nothing|wrong|incorrect)\b
    | ^(?:mark|grade|score)\ (?:\w+ly|this|as|with|for)\b
    | ^(?:many|some|most|weaker|stronger)\ (?:students|pupils|candidates)\b
    | \b(?:covered|taught|discussed|seen)\ in\ (?:class|(?:the\ )?(?:lesson|lecture|unit|week|chapter))
    | ^(?:see|from|refer\ to)\ (?:the\ )?(?:page|pp?\.|textbook|chapter|lesson|lecture|slide|unit)
    | ^no\ (?:half|partial|part)\b.{{0,10}}\b(?:marks?|points?|credit) | ^all\ or\ nothing
    | ^(?:(?:minor|phonetic|any|poor|correct|exact)\ )?(?:mis-?)?(?:spellings?|typos?|grammar|punctuation
        |capitali[sz]ation
        |capitals?|(?:upper|lower)[ -]?case|wording|order|case)\b
        .{{0,40}}\b(?:matters?|counts?|important|required|needed|fine|ok|okay|accept\w*|allowed|ignored
        |sensitive
        |insensitive|irrelevant|vary|penali[sz]ed|assessed|scored|graded|marked|considered|necessary
        |must\ be)\b
    | \bcase[ -](?:in)?sensitive | ^(?:do\ not|don['’]t)\ (?:penali[sz]e|deduct|take\ off|worry|mark\ down)
    | ^(?:must\ be\ |correctly\ )spel(?:t|led) | ^be\ (?:lenient|generous|strict|flexible)
    | ^use\ (?:your\ )?(?:own\ |professional\ )?(?:judge?ment|discretion)
    | ^(?:answers|responses)\ (?:will|may|can)\ vary
    | ^(?:the\ |correct\ |no\ )?units?\ (?:is\ |are\ )?(?:not\ )?(?:required|needed|optional|necessary
        |must\ be)
    | ^(?:must|should|needs?\ to)\ (?:include|have|give|show|state)\ (?:the\ |a\ )?(?:correct\ )?units?$
    | ^(?:with|without|with\ or\ without)\ (?:the\ )?units?$
    | ^(?:need|require)s?\ (?:both|all|units?)\b.{{0,20}}$
    | ^(?:must\ (?:be|have)\ |correct\ )?(?:in\ )?(?:the\ |this\ |that\ )?(?:correct\ |right\ )?order$
    | ^(?:must\ be\ )?(?:in\ )?(?:simplest\ form|lowest\ terms|simplified|exact(?:\ answer)?(?:\ only)?)$
    | ^(?:correct\ )?(?:to\ )?\d\ ?(?:s\.?f|d\.?p|sig|decimal\ place) | ^tolerance\b
    | ^(?:±|\+/-|within\ )\s*[\d.]+\s*\S*$
    | ^(?:both|all(?:\ \w+)?)\ (?:parts\ |points\ |ideas\ )?(?:are\ )?(?:needed|required
        |must\ be\ (?:given|present|correct))
    | ^(?:worth\ |out\ of\ |total\ (?:of\ )?)?{marks.SCORE}\ {marks.POINTS}(?:\ (?:in\ )?total
        |\ available)?$"""
)
# What follows "Accept" or "Ignore" when it gives leave in general, and names no answer.
_LEAVE = re.compile(
    r"""(?ix) ^(?:(?:any|all|other|an?|the|minor|small|close|reasonable|valid|suitable|sensible|correct
        |appropriate
        |plausible|recogni[sz]able|phonetic|incorrect|poor|extra|additional|irrelevant|obvious|clear|or
        |and|in|of)\b\W*)*
    (?:(?:mis-?)?spellings?|typos?|synonyms?|equivalents?|similar|paraphrases?|wordings?|grammar
        |punctuation|case
        |capitali[sz]ation|capitals|(?:upper|lower)[ -]?case|answers?|responses?|alternatives?|variations?
        |variants?|errors?
        |order|either\ order|units?|ecf|error\ carried\ forward|follow[ -]through|(?:reverse
        |converse)(?:\ argument)?|ora
        |plurals?|singular|abbreviations?|rounding|working|sig\w*\ fig\w*|state\ symbols
        |words\ to\ that\ effect)
    (?:\W*$|,?\ (?:and|or|errors?|mistakes?|forms?|fractions?|wording|answers?|phras\w+|that\ (?:mean|are)
        |as\ long)\b)"""
)
# These change a score on a condition that only a person can apply.
_CONDITION = re.compile(
    rf"""(?ix) ^(?:deduct|subtract|take\ off|lose|minus|-)\s*{marks.SCORE}\s*(?:{marks.POINTS}|(?:if
        |for)\b) | ^penali[sz]e\b
    | ^(?:max(?:imum)?\.?(?:\ of)?|cap(?:ped)?\ at|(?:award\ )?(?:only|at\ most
        |no\ more\ than))\ {marks.SCORE}\b
        (?:\ {marks.POINTS})?\ (?:if|unless|without|when)\b
    | ^(?:if|unless|when)\b.*\b(?:award|give|deduct|max(?:imum)?)\b.{{0,20}}\b(?:\d|one|half|no|full|credit)\b
    | ^(?:see|refer\ to)\ (?:the\ )?(?:attached|diagram|figure|table|above|below|appendix
        |mark|answer)"""
)
_FOR_THE_MARK = re.compile(
    r"(?i),?\s+(?:(?:to (?:get|earn|receive|gain)|for) (?:the|a|one|1|full|both) (?:marks?|points?|credit)"
    r"|(?<=\d )(?:seen|shown)(?: or implied)?|or better)$"
)


@dataclass
class Statement:
    kind: Kind
    text: str
    """For an instruction, only the answers that it names."""
    written: str = ""
    points: float | None = None
    code: str = ""
    """The letter of an exam board's mark, such as M or A."""
    attached: bool = False
    """Whether it stands in brackets beside its answer."""


def opens_with(text: str) -> Kind | None:
    """The kind of instruction that a text begins with."""
    return next((kind for kind, opening in _OPENINGS.items() if opening.match(text)), None)


def classify(text: str, *, coded: bool) -> Statement:
    """`coded` is whether a lone A or I before it stands for "accept" or "ignore"."""
    if _CONDITION.search(text):
        return Statement("unread", text, text)
    if noted := re.match(r"(?i)(?:note|n\.?b\.?)\s*:\s*(.+)", text):
        inner = classify(noted[1], coded=False)
        return inner if inner.kind != "answer" else Statement("note", noted[1], text)
    if NOTE.search(text) or _is_only_a_limit(text):
        return Statement("note", text, text)
    if _PROCEDURE.match(text):
        return Statement("answer", text, text)
    if (code := re.match(r"([ARI]) (?=[a-z\"'‘“])", text)) and (coded or code[1] == "R"):
        return _instruction(_CODES[code[1]], text[code.end() :], text)
    for kind, opening in _OPENINGS.items():
        if (opened := opening.match(text)) and text[opened.end() :]:
            return _instruction(kind, text[opened.end() :], text)
    for kind, closing in _CLOSINGS.items():
        if closed := closing.search(text):
            return _instruction(kind, text[: closed.start()], text)
    return Statement("answer", _FOR_THE_MARK.sub("", text), text)


def _instruction(kind: Kind, named: str, written: str) -> Statement:
    if _LEAVE.match(named) or NOTE.search(named):
        return Statement("note", written, written)
    named = re.sub(
        r"(?i)^(?:(?:any )?(?:references? to|refs?\.? to|mentions? of|(?:answers?|responses?) "
        r"(?:such as|like|of|that (?:say|mention|state|refer to)(?: that)?|in terms of|referring to))"
        r"|saying(?: that)?|(?:they|the student) (?:says?|writes?)(?: that)?)\s+",
        "",
        without_stop(named),
    )
    named = re.sub(r"(?i),?\s+(?:too|as well|also|instead|as an alternative)$", "", named)
    named = _FOR_THE_MARK.sub("", named)
    bare = _ALONE.sub("", named)
    # "Do not accept heat alone" does not count against a fuller answer.
    return Statement("ignored" if kind == "rejected" and bare != named else kind, bare, written)


def _is_only_a_limit(text: str) -> bool:
    rest = marks.MAXIMUM.sub("", marks.EACH.sub("", text))
    limited = rest != text and not re.fullmatch(r"(?i)(up to|at most) [\d.]+", text)
    return (limited and not subject_stems(rest)) or bool(re.fullmatch(r"(?i)any \w+|\[\d\]", text) and
        (marks.CHOICE.match(text) or text[0] == "["))  # fmt: skip
