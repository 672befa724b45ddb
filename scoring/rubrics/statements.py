"""One line of a rubric as statements: answers with their marks, and instructions to the marker."""

import re

from scoring.rubrics import marks
from scoring.rubrics.alternatives import is_term
from scoring.rubrics.instructions import NOTE, TRAILING_NOTE, Kind, Statement, classify, opens_with
from scoring.rubrics.splitting import masked, sentences, split
from scoring.rubrics.vocabulary import subject_stems

_MIDWAY = re.compile(
    r"""(?x) (?:,|\s[-–—])\s+(?=(?i:(?:but\ |also\ )?(?:accept|allow(?!\ \w+\ to)|reject|ignore
        |do\ not\ (?:accept|allow)
        |don['’]t\ (?:accept|allow))|(?:but\ )?i(?:['’]ll|\ will)\ (?:also\ )?(?:take|accept))\b)
    | ,?\s+(?=(?:(?:but|BUT)\ )?(?<!is\ )(?<!do\ )(?<!DO\ )NOT\ )
    | (?<![Nn][Oo][Tt])(?<![Aa][Ll][Ss][Oo])\s+(?=(?:ACCEPT|ALLOW|REJECT|IGNORE|DO\ NOT|Accept:|Allow:
        |Reject:|Ignore:))
    | \s+(?=but\ (?:do\ not\ (?:accept|allow)|reject))"""
)
_NEXT_MARK = re.compile(
    rf"""(?ix) (?:(?<=[.;,])\s+|\s+(?=and\ ))(?={marks.MARK_BEFORE.pattern[5:]})
    | (?<=[.;,])\s+(?=(?-i:[MAB][1-4])\ ) | \s+(?=(?-i:[MAB][1-4])(?:\ for|:))"""
)
# "(1) ... (2) ..." numbers the parts of an answer, where nothing but a lead-in stands before it.
_NUMBERED = re.compile(
    r"(?:.*(?::|\b(?:includes?|mentions?|states?|that|both|are)) )?(?=\(?[1a][).] .+ \(?[2b][).] \w)"
)
_LABELLED = re.compile(rf"(?ix)(?:\w+\ ){{1,3}}[(\[]({marks.SCORE})(?:\s*{marks.POINTS})?[)\]]\s*:\s+(?=\S)")
_BRACKET = re.compile(r"(?:(?<=\s)|^)(?:\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\])")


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


def _marked(line: str) -> list[tuple[str, float | None, str]]:
    """The stretches of a line that each carry one mark, and any rest."""
    if numbered := _NUMBERED.match(line):
        parts = re.split(r"(?:,? and)?(?:^|\s)\(?[1-9a-f][).]\s", line[numbered.end() :])
        return (
            [each for part in parts if part for each in _marked(part.strip(" ,;"))]
            if marks.MARK_AFTER.search(" ".join(parts))
            else [(part.strip(" ,;"), 1.0, "") for part in parts if part]
        )
    if NOTE.search(line) and len(sentences(line)) == 1 and re.match(r"(?i)total|worth|out of", line):
        return [(line, None, "")]
    if labelled := _LABELLED.match(line):
        return [(line[labelled.end() :], marks.value_of(labelled), "")]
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
                statement = classify(piece, coded=(after_answer or bool(found)) and ";" in sentence)
                if statement.kind == "answer" and carried:
                    statement.kind = carried
                elif statement.kind in ("accepted", "rejected", "ignored") and re.match(
                    r"[^:]{1,25}:", piece
                ):
                    carried = statement.kind
                found.append(statement)
            found += asides
    return found


def _pieces(text: str) -> list[str]:
    pieces = []
    *before, last = split(text, r"\s[-–—]\s") or [text]
    if before and classify(last, coded=False).kind != "answer":
        return [*_pieces(" - ".join(before)), *_pieces(last)]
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
    while note := TRAILING_NOTE.search(text):
        if not subject_stems(text[: note.start()]) and opens_with(text):
            break
        asides.append(Statement("note", note[1], note[1], attached=True))
        text = text[: note.start()] + text[note.end() :]
    return re.sub(r" (?=[.,]( |$))", "", " ".join(text.split())), asides
