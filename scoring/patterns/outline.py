"""The layout of a rubric: its headed lists, its tables and its descriptions of scores."""

import re
from collections import Counter
from dataclasses import dataclass, field

from scoring.patterns.descriptors import NUMBER_NAMES, subject_stems

_NUMBER = r"\d+(?:[.,]\d+)?"
_POINTS = r"(?:points?|pts?|marks?)"
_SCORE = rf"(?:{_NUMBER}|{'|'.join(NUMBER_NAMES)})"
_RATINGS = "excellent|exemplary|advanced|proficient|good|complete|correct|partial|developing|basic|fair|poor"
_BULLET = re.compile(r"^(?:[-*•·▪◦–—+]\s+|•|\(?(?:\d{1,2}|[a-z])[.)]\s+)")
_SEPARATOR = re.compile(r"(?i)\W*|\W+(?:and|or)\W*|(?-i:AND|OR)")
_LEVEL = re.compile(
    rf"""^(?:
        (?:score|level|band)(?:\s+(?:point|of))?\s*:?\s*({_SCORE})(?:\s*{_POINTS})?\b
      | ({_SCORE})\s*{_POINTS}\b\.?(?!\s+(?:for|each|per)\b) (?=\s*(?:$|[-–—:=|(]|if\b|(?-i:[A-Z])))
      | (?:(?:full|partial|half|no)\s+(?:credit|marks?)|{_RATINGS})\s*[(\[:–—-]\s*
        ({_SCORE})(?:\s*{_POINTS})?[)\]]?
        (?=\s*(?:$|[-–—:|.]))
      | ({_NUMBER})\s*(?:$|[:=|]|[-–—]\s)
    )[\s:=|–—-]*(?:if\s+)?(.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_WORTH = re.compile(
    rf"""[(\[]\s*({_NUMBER})\s*{_POINTS}\s*[)\]] | \[({_NUMBER})\]\W*$ | [-–—:=]\s*({_NUMBER})\s*{_POINTS}\W*$
    | ^(?:award\s+|give\s+)?({_SCORE})\s*{_POINTS}(?:\s+(?:for|if)\b|\s*[:–—-])""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass
class Line:
    text: str
    listed: bool = False
    points: float | None = None


@dataclass
class Section:
    """What stands under one heading, or under one score if `level` is set."""

    heading: str = ""
    level: float | None = None
    lines: list[Line] = field(default_factory=list)
    table: list[list[str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def outline(rubric: str) -> list[Section]:
    lines = [line for raw in rubric.splitlines() if not _SEPARATOR.fullmatch(line := _plain(raw))]
    # Several bullets that each begin "1 point:" are ideas with their points, not descriptions of scores.
    starts = Counter(bare.split()[0] for line in lines if _LEVEL.match(bare := _BULLET.sub("", line)))
    sections = [Section()]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        bullet = _BULLET.match(line)
        bare = line[bullet.end() :] if bullet else line
        level = _LEVEL.match(bare) if len(lines) > 1 else None
        if level and not (bullet and starts[bare.split()[0]] > 1):
            sections.append(Section(level=_value(next(filter(None, level.groups())))))
            sections[-1].lines += [Line(level[5])] if level[5] else []
        elif " | " in line:
            sections[-1].table.append([cell.strip() for cell in line.split("|")])
        elif not bullet and following and _is_heading(line, following, sections[-1]):
            sections.append(Section(heading=line.strip("#: ")))
        else:
            sections[-1].lines.append(_line(bare, listed=bool(bullet)))
    return [section for section in sections if section.lines or section.table]


def _plain(line: str) -> str:
    return " ".join(line.replace("**", "").replace("__", "").strip().strip("|").split())


def _is_heading(line: str, following: str, current: Section) -> bool:
    if line.startswith("#") or (
        re.search(r"(?i)\b(rubric|mark(ing)? scheme|scoring)\b", line) and len(line) < 90 and line[-1] != "."
    ):
        return True
    if current.level is not None and (not current.lines or len(line.split()) > 8):
        return False
    if line.endswith(":"):
        return True
    opens = (
        _BULLET.match(following) or (_LEVEL.match(following) and current.level is None) or " | " in following
    )
    return len(line.split()) <= 8 and line[-1] not in ".!?" and bool(opens or not subject_stems(line))


def _line(text: str, listed: bool) -> Line:
    if not (worth := _WORTH.search(text)):
        return Line(text, listed)
    rest = f"{text[: worth.start()].strip()} {text[worth.end() :].strip()}".strip().replace(" .", ".")
    return Line(rest, True, _value(next(filter(None, worth.groups()))))


def _value(number: str) -> float:
    return float(NUMBER_NAMES.get(number.lower(), number.replace(",", ".")))
