"""How rubrics write marks and limits: (1), [2 marks], M1, "1 point for", "any two from", "max 3"."""

import re

from scoring.rubrics.vocabulary import NUMBER_NAMES

NUMBER = r"\d{1,3}(?:[.,]\d{1,2})?"
POINTS = r"(?:points?|pts?|marks?|mks?)"
SCORE = rf"(?:{NUMBER}|½|1/2(?=\ (?:mark|p))|half(?:\ an?)?|{'|'.join(NUMBER_NAMES)})"

MARK_AFTER = re.compile(
    rf"""(?ix) \s*[(\[]\s*\+?({SCORE})\s*{POINTS}\.?\s*[)\]]
    | (?<=[^\s=+*/×-])\s+[(\[]\+?([1-9]|½|0?\.5)[)\]] (?!\s*[-=+*/×^]\s*\d) | (?<=[a-z.]{{3}})\[([1-9])\]$
    | (?:\s+(?:[-=]>|[-–—=→])|[:,]|\s*\.{{3,}})\s*({NUMBER}|½)\s*{POINTS}\b(?=\s*(?:$|[.;,]))
    | \s+[(\[]?(?-i:[MABC])([1-4])[)\]](?=\s|$|[.;,]) | \s*[✓✔]
    | (?<=[a-z]{{3}})(?<!max)(?<!for)(?<!rth)(?<!mum)(?<!tal)\s+(\d)\s+(?:marks?|pts?)\.?$"""
)
MARK_BEFORE = re.compile(
    rf"""(?ix) (?:(?:award|give|and|plus)\s+)? (?:
        \+?({SCORE}|an?|another|(?:the\s+|a\s+)?(?:first|second|third|other))
            \s*(?:more\s+|further\s+)?{POINTS}\.?
            (?:\s+(?:is\s+)?(?:awarded\s+|given\s+)?(?:for|if)\b:?|\s*[:=–—-])
      | (one|1|another)\s+for\b
      | [(\[]({SCORE})\s*{POINTS}[)\]]:? | \[([1-9])\](?=\s+\w) | \+([1-9]):?(?=\s+[a-z]{{3}})
    )\s*"""
)
# An exam board's codes for method, accuracy, independent and communication marks.
MARK_CODE = re.compile(
    r"(?:d?([MABCP])([1-4]))(?:ft|dep)?(?:\s+for\b|\s*:|\s+[-–—]\s|(?=\s+[^\s=+*/-])(?!\s+[a-z]+$))\s*"
)
EACH = re.compile(
    rf"""(?ix) (?:(?:award|give)\s+)?({SCORE})\s*{POINTS}?\s+(?:each|apiece)\b(?:\s+for\b)?
    | (?:(?:award|give)\s+)?({SCORE})\s*{POINTS}\s+(?:for\s+(?:each|every)|per)\b
    | each\b[\w\s]{{0,25}}?\b(?:worth|earns|gets|scores)\s+({SCORE})\s*{POINTS}"""
)
MAXIMUM = re.compile(
    rf"""(?ix) \b(?:(?:up\s+)?to\s+a\s+)?(?:up\s+to|max(?:imum)?\.?(?:\s+of)?:?|at\s+most)\s*({SCORE})\b
        (?:\s*({POINTS}))?(?:\s+in\s+total)? (?=\s*(?:$|[.,;:)\]]|for\b|from\b|of\s+the))
    | \b({SCORE})\s*({POINTS})?\s+max(?:imum)?\b"""
)
CHOICE = re.compile(
    rf"""(?ix) \b(?:any|at\s+least|choose|pick|(?:max(?:imum)?|up\ to)(?=\s+\w+\s+(?:from|of)\b))
        \s+({SCORE})\b(?!\s*{POINTS}\ (?!from|of))
    | \b({SCORE})\s+(?:correct|valid)(?:\ \w+s)?(?=\s+from\b)
    | ^(one|two|three|four|[1-4])(?=\s+of\s+(?!the\b)[^,]+,)
    | \b({SCORE})(?=\s+(?:of|from)(?:\s*:|\s*$|\s+(?:the\s+following|these|the\s+\w+\s+below)\b))"""
)


def number_of(text: str) -> float:
    """The value of a `SCORE`. Words such as "another" count as one."""
    text = text.lower()
    if text in ("½", "1/2") or text.startswith("half"):
        return 0.5
    return float(text.replace(",", ".")) if text[-1].isdigit() else float(NUMBER_NAMES.get(text, 1))


def value_of(mark: re.Match[str]) -> float:
    """The number in a match of one of this module's patterns. A tick is one."""
    return number_of(next(filter(None, mark.groups()), "1"))
