"""Telling a phrase that instructs the marker (accept, reject, ignore, a note) from an answer."""

import re
from dataclasses import dataclass
from typing import Literal

from scoring.rubrics import marks
from scoring.rubrics.phrases import any_of, compiled
from scoring.rubrics.splitting import quotations, without_stop
from scoring.rubrics.vocabulary import subject_stems

Kind = Literal["answer", "accepted", "rejected", "ignored", "note", "unread"]

_REWARD = r"(?:credit|marks?|points?)"
_CREDIT = rf"(?:accept|allow|credit|(?:award|give)(?: any| a| the)? {_REWARD}(?: for| to| if)?)"
_ANSWERS = r"(?: answers?| responses?| alternatives?| wordings?| spellings?)?"
_COLON = r"(?:\s*:| [-–—=] | (?:are|include)\b:?)"
_IS = r"(?:is|are|would be|will be|should be)"
_IF = r"(?:if|unless|without)\b"
_BY_ITSELF = r"(?:alone|only|on its own|by itself|unqualified)"

_BEFORE_ANSWERS: dict[Kind, str] = {
    "rejected": rf"""
        (?:but )?(?:i |we )?(?:do not|don['’]?t|never|must not|will not|won['’]t) {_CREDIT}\b
        reject\b|rej\.|disallow\b|not\s*:|[✗✘❌]
        (?:give |award )?(?:no|zero|0) {_REWARD}(?: for\b| if\b|\s*:)
        (?:common |typical )?(?:not accept(?:ed|able)|unacceptable|incorrect|wrong|rejected){_ANSWERS}{_COLON}
        (?:distract[eo]rs?|bad)\s*:
        (?:the )?(?:answer|response)s? (?:must|should|may|can) ?not (?:be|say)
        (?-i:(?:but |BUT )?NOT\b|DNA\s*:(?= [a-z])|R\s*:)
    """,
    "ignored": rf"""
        ignore\b|disregard\b|prompt on\b
        (?:ignored|insufficient|not enough|too vague){_COLON}
        (?-i:IGN?\b|I\s*:)
    """,
    "accepted": rf"""
        (?:(?:also|only|you can|you may|will|please|but) ){{0,3}}(?:accept|allow|condone)\b(?: also| only)?
        (?:but )?(?:i|we)(?:['’]ll|['’]d| will| would)? (?:also )?(?:accept|allow|take)\b
        also (?:{_CREDIT}|take)\b|give (?:credit|the mark) for\b
        credit\s*:|credit (?!card|union|score|rating|is\b)
        (?:also |other )?(?:acceptable|accepted|allowed|alternat(?:iv)?es?|alt\.?|synonyms){_ANSWERS}{_COLON}
        (?:also|other)(?: correct| right| ok| okay| fine| valid| possible)?{_ANSWERS}\s*:
        (?:right|good)\s*:|alternatively\b,?|or\b|(?-i:A\s*:)
    """,
}
_AFTER_ANSWERS: dict[Kind, str] = {
    "ignored": rf"""
        (?:{_BY_ITSELF} )?(?:{_IS} not|isn['’]t) (?:enough|sufficient|specific enough)(?: {_BY_ITSELF})?
        (?:{_BY_ITSELF} )?{_IS} (?:insufficient|too vague|too general|ignored)(?: {_BY_ITSELF})?
    """,
    "rejected": rf"""
        (?:{_IS} )?not (?:accepted|acceptable|allowed|credited)
        {_IS} (?:not correct|not ok|wrong|incorrect|unacceptable)
        (?:gets?|earns?|scores?|receives?) (?:no {_REWARD}|nothing|(?:zero|0)(?: {_REWARD})?)
        do(?:es)?(?: not|n['’]t) (?:count|score|(?:earn|get) (?:a|the|any) {_REWARD})
    """,
    "accepted": rf"""
        (?:alone )?{_IS} (?:also )?(?:acceptable|accepted|allowed|fine|ok|okay|enough)(?: too| as well)?
        (?:{_IS} )?also (?:correct|right|valid|acceptable|accepted|allowed|fine|ok|okay|counts?|works?)
    """,
}
_OPENINGS = {kind: compiled(rf"{any_of(phrases)}[\s:]*") for kind, phrases in _BEFORE_ANSWERS.items()}
_CLOSINGS = {kind: compiled(rf" {any_of(phrases)}$") for kind, phrases in _AFTER_ANSWERS.items()}
_CODES: dict[str, Kind] = {"A": "accepted", "R": "rejected", "I": "ignored"}

_SHORTHAND = any_of(r"""
    owtte|o\.w\.t\.t\.e\.?|ora|o\.r\.a\.?|(?-i:AW|AVP|WTTE|oe|OE|cao|CAO|isw|nfww|ecf|ECF|AO[1-4][\w.]*)
    or (?:words to that effect|vice versa|(?:the )?(?:reverse|converse)(?: argument)?)
    or (?:any |an |something )?(?:similar|equivalent)(?: wording| answer| phrasing)?
    (?:in )?(?:any|either|this|that) order(?: only)?
    both (?:are )?(?:needed|required)(?: for \w+ \w+)?
""")
TRAILING_NOTE = compiled(rf"(?:\s*[,/–—-])?\s+({_SHORTHAND})(?=\s*(?:$|[.;,(\[]))")
DEPENDS = compiled(
    r"(?:dep(?:endent|ends)? on|only (?:if|with))\b.*\b(?:(?:first|previous) (?:mark|point)|MP ?\d)|dep\.?$"
    r"|(?:the )?(?:second|2nd) mark\b.*\b(?:only|dep\w*)\b.*\b(?:first|1st)\b"
)
_NOTE_LABEL = compiled(
    r"(?:(?:\w+['’s]* )?notes?(?: (?:to|for) \w+)?|guidance|comment|reminder|hint|tip)\s*:\s*|n\.?b\b[.:]*\s+"
)
_FORM = r"(?:mis-?)?spellings?|typos?|grammar|punctuation|capitali[sz]ation|capital letters?|capitals"
_MATTERS = (
    r"matters?|counts?|important|required|needed|need|fine|ok|okay|accept\w*|allowed|ignored|irrelevant|vary"
    r"|penali[sz]ed|assessed|scored|graded|marked|considered|necessary|must be"
)
_NOTE = compiled(
    any_of(rf"""
        {_SHORTHAND}$|(?:credit|accept|allow) either(?: point| one| answer)?$
        (?:rationale|source|standard|objective|total|tolerance|question|(?-i:PTS|DIF|REF|OBJ|TOP|NAT|STA|MSC))\s*:
        (?:otherwise|else|anything else|(?:any|all) other answers?)\b.{{0,20}}\b(?:0|zero|no|nothing|wrong)\b
        (?:dok|points|marks|topic|difficulty|skills?|bloom['’s]*|subject|grade|level|author|spec)\s*:
        (?:optional|bonus|extension|marker|examiner)\s*:|no need to\b|not (?:needed|required|necessary)\b
        (?:the |exact )*(?:words?|terms?|phrases?|names?)\b.{{0,30}} not (?:needed|required|necessary)$
        (?:give )?(?:the )?benefit of (?:the )?doubt|apply (?:the )?list (?:rule|principle)
        (?:do not|don['’]t) (?:be|need|(?:give|award) (?:half|part\w*))\b|this (?:question|item) is worth
        (?:mark|grade|score) (?:\w+ly|this|as|with|for)\b
        (?:many|some|most|weaker|stronger) (?:students|pupils|candidates)\b
        (?:students|pupils|candidates|kids) (?:often|sometimes|tend|commonly|usually|do not (?:need|have))\b
        .*\b(?:covered|taught|discussed|seen) in (?:class|(?:the )?(?:lesson|lecture|unit|week|chapter))
        (?:see|from|refer to) (?:the )?(?:page|pp?\.|textbook|chapter|lesson|lecture|slide|unit)\b
        .*\b(?:if|when) (?:you are |you're )?(?:unsure|in doubt|not sure)\b
        no (?:half|partial|part)\b.{{0,10}}\b{_REWARD}|all or nothing|no {_REWARD} otherwise
        (?:\w+ )?(?:{_FORM}|(?:upper|lower)[ -]?case|wording)\b.{{0,40}}\b(?:{_MATTERS})\b
        (?:the )?(?:order|case) (?:does not |doesn['’]t |is not |is |isn['’]t )?(?:{_MATTERS}|unimportant)\b
        (?:answers in )?(?:a )?(?:full|complete) sentences? (?:is |are )?not\b|one word is\b
        .*\bcase[ -](?:in)?sensitive|.*\beven if (?:it is )?(?:misspel|spel)
        (?:do not|don['’]t) (?:penali[sz]e|deduct|take off|worry|mark down)
        (?:must be |correctly )spel(?:t|led)|(?:correct|exact) spelling
        (?:but |please )?be (?:lenient|generous|strict|flexible)
        use (?:your )?(?:own |professional )?(?:judge?ment|discretion)
        (?:answers|responses) (?:will|may|can) vary
        (?:the |correct |no )?units? (?:is |are )?(?:not )?(?:required|needed|optional|necessary|must be)
        (?:must|should|needs? to) (?:include|have|give|show|state) (?:the |a )?(?:correct )?units?$
        (?:with|without|with or without) (?:the )?units?$
        (?:need|require)s? (?:both|all|units?)\b.{{0,20}}$
        (?:must be |must have )?(?:in )?(?:the |this |that )?(?:correct |right |(?<=in ))order$
        (?:must be )?(?:in )?(?:simplest form|lowest terms|simplified|exact(?: answer)?(?: only)?)$
        (?:correct )?(?:to )?\d ?(?:s\.?f|d\.?p|sig|decimal place)|tolerance\b
        (?:±|\+/-|within )\s*[\d.]+\s*\S*$
        (?:both|all(?: \w+)?) (?:parts |points |ideas )?(?:are )?(?:needed|required|must be given)
        (?:worth |out of |total (?:of )?)?{marks.SCORE} {marks.POINTS}(?: in total| total| available)?$
    """)
)
# What follows "Accept" or "Ignore" when it is a general permission, and names no answer.
_ANY = any_of("""
    any|all|other|an?|the|minor|small|close|reasonable|valid|suitable|sensible|correct|appropriate|plausible
    recogni[sz]able|phonetic|incorrect|poor|extra|additional|irrelevant|obvious|clear|or|and|in|of
""")
_GENERALITY = any_of(rf"""
    {_FORM}|(?:upper|lower)?[ -]?case|synonyms?|equivalents?|similar|paraphrases?|wordings?|anything else
    answers?|responses?|alternatives?|variations?|variants?|errors?|(?:either )?order|units?|plurals?|singular
    ecf|error carried forward|follow[ -]through|(?:reverse|converse)(?: argument)?|ora|abbreviations?
    rounding|working|sig\w* fig\w*|diagrams?|blanks?|state symbols|words to that effect
""")
_GENERAL_PERMISSION = compiled(
    rf"(?:{_ANY}\b\W*)*{_GENERALITY}"
    r"(?:\W*$|,? (?:and|or|errors?|mistakes?|forms?|fractions?|wording"
    r"|answers?|that mean|with the|as long|if)\b)"
)
# These change a score on a condition that only a person can apply.
_CONDITION = compiled(
    any_of(rf"""
        (?:deduct|subtract|take off|lose|minus|-) ?{marks.SCORE} ?(?:{marks.POINTS}|if\b|for\b)|penali[sz]e\b
        (?:award |give )?(?:a )?(?:max\w*\.?(?: of)?|cap at|only|at most) {marks.SCORE}(?: \w+)? {_IF}
        {marks.SCORE}(?: {marks.POINTS})? max\w* {_IF}
        (?:if|unless|when)\b.*\b(?:award|deduct|give (?:\d|one|half|no|full) {_REWARD}|max\w*\.? (?:of )?\d)
        (?:see|refer to) (?:the )?(?:attached|diagram|figure|table|above|below|appendix|mark|answer)
        (?:also |only )?(?:accept|allow|credit)\b.* (?:only if|provided|as long as|so long as|if \w+ed)\b
    """)
)
# These begin like instructions, but are answers about an experiment.
_PROCEDURE = compiled(r"allow (?:\w+ ){1,4}to [a-z]|(?:accept|reject) (?:the )?(?:null|H0|H₀|hypothesis)")
_ALONE = compiled(rf"^(?:just|only|simply) | \(?{_BY_ITSELF}\)?$")
_FOR_THE_MARK = compiled(
    rf",? (?:(?:to get|to earn|to receive|for) (?:the|a|one|1|full|both) {_REWARD}"
    r"|(?<=\d )(?:seen|shown)(?: or implied)?|or better)$"
)
_BEFORE_NAMED = compiled(
    "^"
    + any_of(r"""
        (?:any )?(?:references? to|refs?\.? to|mentions? of)
        (?:any )?(?:answers?|responses?) (?:such as|like|of|in terms of|referring to)
        saying(?: that)?|(?:they|the student|(?:students|those) who) (?:says?|writes?)(?: that)?
    """)
    + " "
)
_AFTER_NAMED = compiled(
    r",? (?:too|as well|also|instead|as an alternative|(?:is|are) (?:also )?(?:given|mentioned|named))$"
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
    ambiguous: bool = False
    """Whether it could as well be an answer, as "allow gas exchange" and "Sam is wrong" could."""


def opens_with(text: str) -> Kind | None:
    """The kind of instruction that a text begins with."""
    return next((kind for kind, opening in _OPENINGS.items() if opening.match(text)), None)


def classify(text: str, *, coded: bool = False) -> Statement:
    """`coded` is whether a lone A or I before it stands for "accept" or "ignore"."""
    if (label := _NOTE_LABEL.match(text)) and (noted := text[label.end() :]):
        inner = classify(noted)
        return inner if inner.kind != "answer" else Statement("note", noted, text)
    if _NOTE.match(text) or DEPENDS.match(text) or _is_only_a_limit(text):
        return Statement("note", text, text)
    if _PROCEDURE.match(text):
        return Statement("answer", text, text)
    if (code := re.match(r"([ARI]) (?=[a-z\"'‘“])", text)) and (coded or code[1] == "R"):
        return _instruction(_CODES[code[1]], text[code.end() :], text)
    for kind, opening in _OPENINGS.items():
        if (opened := opening.match(text)) and text[opened.end() :]:
            statement = _instruction(kind, text[opened.end() :], text)
            statement.ambiguous = bool(re.fullmatch(r"(?i)(allow|ignore|reject|credit) ", opened[0]))
            return statement
    if _CONDITION.match(text):
        return Statement("unread", text, text)
    for kind, closing in _CLOSINGS.items():
        if closed := closing.search(text):
            statement = _instruction(kind, text[: closed.start()], text)
            statement.ambiguous = not quotations(text) and not re.search(
                r"also|accept|mark|credit|fine|ok", closed[0]
            )
            return statement
    return Statement("answer", _FOR_THE_MARK.sub("", text), text)


def _instruction(kind: Kind, named: str, written: str) -> Statement:
    if _GENERAL_PERMISSION.match(named) or _NOTE.match(named):
        return Statement("note", written, written)
    if _CONDITION.match(written):
        return Statement("unread", written, written)
    named = _FOR_THE_MARK.sub("", _AFTER_NAMED.sub("", _BEFORE_NAMED.sub("", without_stop(named))))
    bare = _ALONE.sub("", named)
    # "Do not accept heat alone" does not count against a fuller answer.
    return Statement("ignored" if kind == "rejected" and bare != named else kind, bare, written)


def _is_only_a_limit(text: str) -> bool:
    """As with "1 mark each, max 2", "any two" and "[2]". But "up to 5" may be an answer."""
    if re.fullmatch(rf"(?i)any {marks.SCORE}|\[\d\]", text):
        return True
    rest = marks.MAXIMUM.sub("", marks.EACH.sub("", text))
    return rest != text and not subject_stems(rest) and not re.fullmatch(r"(?i)(up to|at most) [\d.]+", text)
