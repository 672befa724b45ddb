"""One line of a rubric as statements: answers with their marks, and instructions to the marker."""

import re
from typing import NamedTuple

from scoring.rubrics import marks
from scoring.rubrics.grammar import is_term
from scoring.rubrics.instructions import TRAILING_NOTE, Kind, Statement, classify, opens_with
from scoring.rubrics.phrases import any_of, without_flags
from scoring.rubrics.splitting import masked, sentences, split
from scoring.rubrics.vocabulary import subject_stems
from scoring.text.stopwords import AUXILIARIES

_MIDWAY = re.compile(
    any_of(r"""
        (?:,| [-–—]) (?=(?i:(?:but |also )?(?:accept|allow(?! \w+ to)|reject|ignore))\b)
        (?:,| [-–—]|(?= but)) (?=(?i:(?:but )?(?:(?:do not|don['’]t) (?:accept|allow)|reject))\b)
        , (?=(?i:(?:but )?i(?:['’]ll| will) (?:also )?(?:take|accept)|but be)\b)
        ,?(?<!but)(?<!BUT)(?<![dD][oO]) (?=(?:but |BUT )?NOT )
        (?<!(?i:not))(?<!(?i:also)) (?=ACCEPT|ALLOW|REJECT|IGNORE|DO NOT|(?:Accept|Allow|Reject|Ignore):)
    """)
)
_NEXT_MARK = re.compile(
    rf"""(?ix) (?:(?<=[.;,])\s+|\s+(?=and\ ))(?={without_flags(marks.MARK_BEFORE)})
    | (?<=[.;,])\s+(?=(?-i:[MAB][1-4])\ ) | \s+(?=(?-i:[MAB][1-4])(?:\ for|:))"""
)
# "(1) ... (2) ..." numbers the parts of an answer, where nothing but a lead-in stands before it.
_NUMBERED = re.compile(
    r"(?:.*(?::|\b(?:includes?|mentions?|states?|that|both|are)) )?(?=\(?[1a][).] .+ \(?[2b][).] \w)"
)
_LABELLED = re.compile(rf"(?ix)(?:\w+\ ){{1,3}}[(\[]({marks.SCORE})(?:\s*{marks.POINTS})?[)\]]\s*:\s+(?=\S)")
_BRACKET = re.compile(r"(?:(?<=\s)|^)(?:\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\])")
# "Two marks: one for ..." and "2 marks for both, 1 mark for one: ..." only announce what follows.
_PREAMBLE = re.compile(
    rf"(?i){marks.SCORE} {marks.POINTS}(?:: (?=(?:one|1) )| for (?:both|all)\b[^:]{{0,40}}: )"
)
_JOINING = re.compile(r"^[\s.,;:]*(?:(?:and|but|so|then|because|therefore|which|\+)\s+)?")


class _MarkedText(NamedTuple):
    text: str
    points: float | None = None
    code: str = ""


def statements(line: str, *, whole: bool) -> list[Statement]:
    """`whole` keeps an answer's sentences together, as in a bullet."""
    found: list[Statement] = []
    for text, points, code in _marked(line):
        own = _unmarked(text if points != 0 else f"No credit for {text}", after_answer=bool(found))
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


def _marked(line: str) -> list[_MarkedText]:
    """The stretches of a line that each carry one mark, and any rest."""
    if preamble := _PREAMBLE.match(line):
        return _marked(line[preamble.end() :])
    if numbered := _NUMBERED.match(line):
        parts = re.split(r"(?:,? and)?(?:^|\s)\(?[1-9a-f][).]\s", line[numbered.end() :])
        stretches = (each for part in parts if part for each in _marks_after(part.strip(" ,;")))
        return [each._replace(points=each.points or 1.0) for each in stretches]
    if len(sentences(line)) == 1 and re.match(r"(?i)total:|worth \d|out of \d", line):
        return [_MarkedText(line)]
    if labelled := _LABELLED.match(line):
        return [_MarkedText(line[labelled.end() :], marks.value_of(labelled))]
    if marks.EACH.search(line) and not marks.MARK_AFTER.search(line):
        return [_MarkedText(line)]
    found: list[_MarkedText] = []
    for part in split(line, _NEXT_MARK):
        if (code := marks.MARK_CODE.match(part)) and re.search(r"for|:|^[MAB]", code[0]):
            found.append(_MarkedText(part[code.end() :].rstrip(",;"), float(code[2]), code[1]))
        elif (before := marks.MARK_BEFORE.match(part)) and marks.value_of(before):
            found.append(_MarkedText(part[before.end() :].rstrip(",;"), marks.value_of(before)))
        else:
            found += _marks_after(part)
    return found


def _marks_after(text: str) -> list[_MarkedText]:
    found: list[_MarkedText] = []
    start = 0
    for mark in marks.MARK_AFTER.finditer(text):
        if stretch := text[start : mark.start()]:
            code = re.search(r"[MABC](?=\d)|$", mark[0])
            found.append(_MarkedText(stretch, marks.value_of(mark), code[0] if code else ""))
        start = mark.end()
    if not found:
        return [_MarkedText(text[start:].strip())]
    if text[start:].strip() == "." and len(found) == 1:
        return [found[0]._replace(text=f"{found[0].text}.")]
    rest = _JOINING.sub("", text[start:])
    found += _marked(rest) if marks.MARK_BEFORE.match(rest) else [_MarkedText(rest)]
    return [each._replace(text=rest) for each in found if (rest := _JOINING.sub("", each.text).strip())]


def _unmarked(text: str, *, after_answer: bool) -> list[Statement]:
    found: list[Statement] = []
    for sentence in sentences(text):
        carried: Kind | None = None
        is_list = re.search(r":\s", masked(sentence)) and marks.CHOICE.search(sentence)
        for part in [sentence] if is_list else split(sentence, r";+(?:\s+|$)") or [sentence]:
            part, asides = _asides(part)
            for piece in _pieces(part):
                statement = classify(piece, coded=(after_answer or bool(found)) and ";" in sentence)
                if statement.kind == "answer" and carried:
                    statement.kind = carried
                elif statement.kind != "answer" and re.match(r"[^:]{1,25}:", piece):
                    carried = statement.kind
                found.append(statement)
            found += asides
    return found


def _pieces(text: str) -> list[str]:
    pieces: list[str] = []
    *before, last = split(text, r"\s(?:--?|[–—])\s") or [text]
    if before and classify(last).kind != "answer":
        return [*_pieces(" - ".join(before)), *_pieces(last)]
    for piece in split(text, _MIDWAY):
        # After a term or an accepted answer, "not" warns the marker. In a claim it is part of the claim.
        first, *rest = split(piece, r"(?:,\s+(?:but\s+)?|\s+but\s+|\s+[-–—]\s+)not\s+")
        warns = rest and (is_term(first) or opens_with(first)) and all(map(is_term, rest))
        if pieces and piece.startswith("NOT ") and AUXILIARIES.intersection(pieces[-1].lower().split()[-2:]):
            pieces[-1] += f" {piece}"
        else:
            pieces += [first, *(f"NOT {each}" for each in rest)] if warns else [piece]
    return pieces


def _asides(text: str) -> tuple[str, list[Statement]]:
    """The text without the instructions that it has in brackets or as shorthand, and those instructions."""
    asides: list[Statement] = []

    def take(bracket: re.Match[str]) -> str:
        inside = bracket[1] or bracket[2] or ""
        inside = re.sub(r"^(?:but )?not\b(?! needed| required| necessary)", "NOT", inside)
        own = _unmarked(inside, after_answer=True)
        if not own or own[0].kind == "answer" or (own[0].kind == "accepted" and inside.startswith("or ")):
            return bracket[0]
        for statement in own:
            statement.attached = True
            statement.kind = own[0].kind if statement.kind == "answer" else statement.kind
        asides.extend(own)
        return ""

    text = _BRACKET.sub(take, text)
    while note := TRAILING_NOTE.search(text):
        if not subject_stems(text[: note.start()]) and classify(text).kind != "answer":
            break
        asides.append(Statement("note", note[1], note[1], attached=True))
        text = text[: note.start()] + text[note.end() :]
    return re.sub(r" (?=[.,]( |$))", "", " ".join(text.split())), asides
