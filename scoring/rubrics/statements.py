"""One line of a rubric as statements: answers with their marks, and instructions to the marker."""

import re
from dataclasses import dataclass
from typing import Literal

from scoring.rubrics import marks
from scoring.rubrics.alternatives import is_term
from scoring.rubrics.splitting import masked, sentences, split, without_stop
from scoring.rubrics.vocabulary import subject_stems

Kind = Literal["answer", "accepted", "rejected", "ignored", "note", "unread"]

_CREDIT = r"""(?:accept|allow|credit
    |(?:award|give)(?:\ (?:any|a|the))?\ (?:credit|marks?|points?)(?:\ (?:for|to|if))?)"""
_ANSWERS = r"(?:\ (?:answers?|responses?|alternatives?|wordings?|spellings?))"
_COLON = r"(?:\s*:|\s+[-–—=]\s|\s+(?:are|include)\b:?)"
_INSTRUCTIONS: dict[Kind, str] = {
    "rejected": rf"""(?:but\ )?(?:do\ not|don['’]?t|never|must\ not)\ {_CREDIT}\b
        | rej(?:ect\b|\.) | disallow\b
        | (?:no|zero|0)\ (?:credit|marks?|points?)(?:\ (?:for|if)\b|\s*:) | (?-i:(?:but\ |BUT\ )?NOT\b)
    | not\s*:
        | (?:not\ accept(?:ed|able)|unacceptable|incorrect|wrong|rejected){_ANSWERS}?{_COLON} | [✗✘❌]
        | (?:the\ )?(?:answer|response)s?\ (?:must|should|may|can)\ ?not\ (?:be|say) | (?-i:DNA\s*:|R\s*:)""",
    "ignored": rf"""(?:ignore|disregard)\b | (?:ignored|neutral|insufficient|not\ enough|too\ vague){_COLON}
        | (?-i:IGN?\b|I\s*:)""",
    "accepted": rf"""(?:(?:also|we|i|you\ (?:can|may)|will|please|but)\ ){{0,3}}
        (?:accept|allow|condone)\b(?:\ also)?
        | also\ (?:{_CREDIT}|take)\b | give\ credit\ for\b | credit\s*:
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
_TRAILING_NOTE = re.compile(rf"(?ix)(?:\s*[,/–—-])?\s+({_SHORTHAND})(?=\s*(?:$|[.;,(\[]))")
_NOTE = re.compile(
    rf"""(?ix) ^(?:{_SHORTHAND})$
    | ^(?:notes?(?:\ (?:to|for)\ \w+)?|n\.?b\.?|(?:marker|teacher|examiner|grader)['’s]*\ notes?|guidance
        |hint|tip
        |comment|rationale|reminder|source|standard|objective|total|tolerance|question)\s*:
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
    | ^(?:see|refer\ to)\ (?:the\ )?(?:attached|diagram|page|figure|table|textbook|above|below|appendix
        |mark|answer)"""
)
_MIDWAY = re.compile(
    r"""(?x) (?:,|\s[-–—])\s+(?=(?i:(?:but\ |also\ )?(?:accept|allow(?!\ \w+\ to)|reject|ignore
        |do\ not\ (?:accept|allow)
        |don['’]t\ (?:accept|allow)))\b) | ,?\s+(?=(?:(?:but|BUT)\ )?(?<!is\ )(?<!do\ )(?<!DO\ )NOT\ )
    | (?<![Nn][Oo][Tt])(?<![Aa][Ll][Ss][Oo])\s+(?=(?:ACCEPT|ALLOW|REJECT|IGNORE|DO\ NOT|Accept:|Allow:
        |Reject:|Ignore:))
    | \s+(?=but\ (?:do\ not\ (?:accept|allow)|reject))"""
)
_NEXT_MARK = re.compile(
    rf"""(?ix) (?:(?<=[.;,])\s+|\s+(?=and\ ))(?={marks.MARK_BEFORE.pattern[5:]})
    | (?<=[.;,])\s+(?=(?-i:[MAB][1-4])\ ) | \s+(?=(?-i:[MAB][1-4])(?:\ for|:))"""
)
_BRACKET = re.compile(r"(?:(?<=\s)|^)(?:\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\])")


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


def statements(line: str, *, whole: bool) -> list[Statement]:
    """`whole` keeps an answer's sentences together, as in a bullet."""
    found: list[Statement] = []
    for text, points, code in _marked(line):
        own = _unmarked(text, after_answer=bool(found))
        answers = [each for each in own if each.kind == "answer"]
        if answers and (whole or points is not None):
            first, *rest = answers
            if rest:
                joint = "; " if len(sentences(text)) == 1 else ". "
                first.text = joint.join(each.text for each in answers)
            first.text += "." * (text.endswith(f"{answers[-1].text[-8:]}.") and whole)
            first.points, first.code = points, code
            own = [each for each in own if each.kind != "answer" or each is first]
        found += own
    return found


def opens_with(text: str) -> Kind | None:
    """The kind of instruction that a text begins with."""
    return next((kind for kind, opening in _OPENINGS.items() if opening.match(text)), None)


def _marked(line: str) -> list[tuple[str, float | None, str]]:
    """The stretches of a line that each carry one mark, and any rest."""
    if re.match(r"(\(?[1a]\)|1\.) .+ \(?[2b][).] ", line):
        return [(part.strip(" ,;"), 1.0, "") for part in re.split(r"(?:^|\s)\(?[1-9a-f][).]\s", line) if part]
    if marks.EACH.search(line) and not marks.MARK_AFTER.search(line):
        return [(line, None, "")]
    found: list[tuple[str, float | None, str]] = []
    for part in split(line, _NEXT_MARK):
        if (code := marks.MARK_CODE.match(part)) and re.search(r"for|:|^[MAB]", code[0]):
            found.append((part[code.end() :].rstrip(",;"), float(code[2]), code[1]))
        elif (before := marks.MARK_BEFORE.match(part)) and marks.value_of(before):
            found.append((part[before.end() :].rstrip(",;"), marks.value_of(before), ""))
        else:
            found += _marks_after(part)
    return found


def _marks_after(text: str) -> list[tuple[str, float | None, str]]:
    found: list[tuple[str, float | None, str]] = []
    start = 0
    for mark in marks.MARK_AFTER.finditer(text):
        if stretch := text[start : mark.start()]:
            found.append((stretch, marks.value_of(mark), (re.findall(r"[MABC](?=\d)", mark[0]) or [""])[0]))
        start = mark.end()
    if not found:
        return [(text[start:].strip(), None, "")]
    if text[start:].strip() == "." and len(found) == 1:
        return [(f"{found[0][0]}.", *found[0][1:])]
    found.append((text[start:], None, ""))
    joining = re.compile(r"^[\s.,;:]*(?:(?:and|so|then|because|therefore|which|\+)\s+)?")
    return [(rest, *mark) for stretch, *mark in found if (rest := joining.sub("", stretch).strip())]  # type: ignore[misc]


def _unmarked(text: str, *, after_answer: bool) -> list[Statement]:
    found: list[Statement] = []
    for sentence in sentences(text):
        carried: Kind | None = None
        is_list = re.search(r":\s", masked(sentence)) and marks.CHOICE.search(sentence)
        for part in [sentence] if is_list else split(sentence, r";+(?:\s+|$)") or [sentence]:
            part, asides = _asides(part)
            for piece in _pieces(part):
                statement = _statement(piece, coded=(after_answer or bool(found)) and ";" in sentence)
                if statement.kind == "answer" and carried:
                    statement.kind = carried
                elif statement.kind in _OPENINGS and re.match(r"[^:]{1,25}:", piece):
                    carried = statement.kind
                found.append(statement)
            found += asides
    return found


def _pieces(text: str) -> list[str]:
    pieces = []
    for piece in split(text, _MIDWAY):
        # After a term or an accepted answer, "not" warns the marker. In a claim it is part of the claim.
        first, *rest = split(piece, r"(?:,\s+(?:but\s+)?|\s+but\s+|\s+[-–—]\s+)not\s+")
        warns = rest and (is_term(first) or opens_with(first)) and all(map(is_term, rest))
        if pieces and piece.startswith("NOT ") and not (is_term(pieces[-1]) or opens_with(pieces[-1])):
            pieces[-1] += f" {piece}"
        else:
            pieces += [first, *(f"NOT {each}" for each in rest)] if warns else [piece]
    return pieces


def _asides(text: str) -> tuple[str, list[Statement]]:
    """The text without the instructions that it has in brackets or as shorthand, and those instructions."""
    asides: list[Statement] = []

    def take(bracket: re.Match[str]) -> str:
        inside = bracket[1] or bracket[2] or ""
        inside = re.sub(r"^(?:but )?not\b", "NOT", inside)
        own = _unmarked(inside, after_answer=True)
        if not own or own[0].kind == "answer" or (own[0].kind == "accepted" and inside.startswith("or ")):
            return bracket[0]
        for statement in own:
            statement.attached = True
            statement.kind = own[0].kind if statement.kind == "answer" else statement.kind
        asides.extend(own)
        return ""

    text = _BRACKET.sub(take, text)
    while note := _TRAILING_NOTE.search(text):
        if not subject_stems(text[: note.start()]) and opens_with(text):
            break
        asides.append(Statement("note", note[1], note[1], attached=True))
        text = text[: note.start()] + text[note.end() :]
    return re.sub(r" (?=[.,]( |$))", "", " ".join(text.split())), asides


def _statement(text: str, *, coded: bool) -> Statement:
    if _CONDITION.search(text):
        return Statement("unread", text, text)
    if noted := re.match(r"(?i)(?:note|n\.?b\.?)\s*:\s*(.+)", text):
        inner = _statement(noted[1], coded=False)
        return inner if inner.kind != "answer" else Statement("note", noted[1], text)
    if _NOTE.search(text) or _is_only_a_limit(text):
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
    return Statement("answer", text, text)


def _instruction(kind: Kind, named: str, written: str) -> Statement:
    if _LEAVE.match(named) or _NOTE.search(named):
        return Statement("note", written, written)
    named = re.sub(
        r"(?i)^(?:(?:any )?(?:references? to|refs?\.? to|mentions? of|(?:answers?|responses?) "
        r"(?:such as|like|of|that (?:say|mention|state|refer to)(?: that)?|in terms of|referring to))"
        r"|saying(?: that)?|(?:they|the student) (?:says?|writes?)(?: that)?)\s+",
        "",
        without_stop(named),
    )
    named = re.sub(r"(?i),?\s+(?:too|as well|also|instead|as an alternative)$", "", named)
    bare = _ALONE.sub("", named)
    # "Do not accept heat alone" does not count against a fuller answer.
    return Statement("ignored" if kind == "rejected" and bare != named else kind, bare, written)


def _is_only_a_limit(text: str) -> bool:
    rest = marks.MAXIMUM.sub("", marks.EACH.sub("", text))
    limited = rest != text and not re.fullmatch(r"(?i)(up to|at most) [\d.]+", text)
    return (limited and not subject_stems(rest)) or bool(re.fullmatch(r"(?i)any \w+|\[\d\]", text) and
        (marks.CHOICE.match(text) or text[0] == "["))  # fmt: skip
