"""The score scale that a rubric states or implies."""

import re
from collections.abc import Iterable

from scoring.errors import InputError
from scoring.items import Scale

_N = r"(\d{1,3}(?:[.,]\d{1,2})?)"
_POINTS = r"(?:points?|pts?|marks?)\b"
_GRADES = (
    "(?:full|partial|no) (?:credit|marks)|excellent|exemplary|advanced|proficient|good|satisfactory|fair"
    "|basic|developing|emerging|beginning|poor|exceeds|meets|approach|below|correct|incorrect"
)
# "Good (3)", "Score 3", "2 points: ...", "3 | Names both", "1 = partly right", "3-4 marks"
LEVEL = re.compile(
    rf"(?:- )?(?:(?:score(?: point| of)?|level):? {_N}(?![\d-])"
    rf"|(?:{_GRADES})[\w ]{{0,15}}\({_N}(?: ?{_POINTS})?\)"
    rf"|(?:{_N} ?[-–] ?)?{_N} ?(?:{_POINTS}(?! (?:for|each|per)\b)|[:=|–—] |- ))",
    re.IGNORECASE,
)
_RANGE = re.compile(
    rf"(?i)\b(?:(?:rubric|score|point) range|point scale|scale(?: of| from|:)|scored|scores? from)"
    rf"[^\d\n.]{{0,12}}([01]) ?(?:[-–—]|to) ?{_N}(?!\d)"
)
_MAXIMUM = re.compile(
    rf"(?i)\b(?:max(?:imum)?(?: (?:score|of|{_POINTS}))*|total(?: {_POINTS})?|{_POINTS} possible|worth"
    rf"|(?:scored|marked|graded) out of|up to)[ :|=]+{_N}(?= ?(?:{_POINTS}|[.)\]]|$))",
    re.MULTILINE,
)
_WORTH = re.compile(
    rf"(?i)[(\[]{_N}(?: ?{_POINTS})?[)\]]\.?$|^(?:- )?{_N} {_POINTS} for (?!each|every)", re.MULTILINE
)
_ASIDE = re.compile(rf"(?i)[(\[]{_N} ?{_POINTS}[)\]]")
_HALF_MARK = re.compile(rf"(?i)(?:\bhalf(?: an?)?|½|\b1/2|\.5)[- ]?{_POINTS}")
_DENIAL = re.compile(r"(?i)\b(?:no|not|never)\b(?! (?:credit|marks?|points?))|n['’]t\b")


def gives_half_marks(rubric: str) -> bool:
    """As "½ mark for each" does, and "No half marks" does not."""
    clauses = re.split(r"[.;,] |\n", rubric)
    return any(_HALF_MARK.search(clause) and not _DENIAL.search(clause) for clause in clauses)


def stated_scale(rubric: str, document: str) -> Scale | None:
    """From a stated range, else the score levels, else a stated maximum, else the points of the parts."""
    levels = _numbers(
        number for line in rubric.split("\n") for match in _levels(line) for number in match.groups()
    )
    shares = _numbers(number for match in _WORTH.findall(rubric) for number in match)
    halves = any(number % 1 for number in (*levels, *shares)) or gives_half_marks(document)
    asides = _numbers(_ASIDE.findall(document))
    if stated := _RANGE.search(document):
        minimum, maximum = _numbers(stated.groups())
    elif len(set(levels)) > 1:
        minimum, maximum = (
            (1 if min(levels) == 1 and not re.search(f"(?i){_POINTS}", rubric) else 0),
            max(levels),
        )
    elif most := _numbers(_MAXIMUM.findall(document)):
        minimum, maximum = 0, max(most)
    elif len(asides) > len(_ASIDE.findall(rubric)):
        minimum, maximum = 0, sum(asides) - sum(_numbers(_ASIDE.findall(rubric)))
    else:
        minimum, maximum = 0, sum(shares or levels)
    try:
        return Scale(minimum, maximum, 0.5 if halves or maximum % 1 else 1.0)
    except InputError:
        return None


def _levels(line: str) -> list[re.Match[str]]:
    """A line's level, or those that head a table's columns."""
    across = [match for cell in line.split(" | ") if (match := LEVEL.match(cell))]
    return across if len(across) > 1 else list(filter(None, [LEVEL.match(line)]))


def _numbers(found: Iterable[str | None]) -> list[float]:
    return [float(number.replace(",", ".")) for number in found if number]
