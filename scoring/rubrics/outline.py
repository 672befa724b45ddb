"""The layout of a rubric: its headed lists, its tables and its descriptions of scores."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from scoring.items import Scale
from scoring.rubrics.instructions import classify
from scoring.rubrics.marks import CHOICE, EACH, NUMBER, POINTS, SCORE, number_of
from scoring.rubrics.parsed import ChosenPart
from scoring.rubrics.phrases import any_of, compiled
from scoring.rubrics.splitting import split
from scoring.rubrics.vocabulary import is_criterion, subject_stems

_RATINGS = (
    "excellent|exemplary|advanced|proficient|good|complete|correct|partial|developing|basic|fair|poor"
    "|incorrect|satisfactory|emerging|beginning|meets|exceeds"
)
_BULLET = re.compile(
    r"^(?:(?:[-*] )?(?:\[[ x]?\]|[☐☑])\s+(?=\w\w)|[-*•·▪◦‣●○■➢→✓✔–—+]\s+(?!\d+$)|[•▪◦‣●○■➢]|-(?=[A-Za-z]{3})"
    r"|\(?(?:\d{1,2}|[a-z]|i{2,3}|iv)[.)]\s+"
    r"|(?i:MP|part |point |idea |blank |gap )\w[.):]?\s+(?=\S))"
)
_RULE = re.compile(r"(?i)[|:+\s]*(?:[-_*~#]{3}|={4})[-=_*|:+~#\s]*|[-*•]|\W+and\W*|(?-i:AND)")
_LEVEL = re.compile(
    rf"""^(?:
        (?:score|level|band)(?:\s+(?:point|of))?\s*:?\s*({SCORE})(?:\s*{POINTS})?\b
            (?:\s*\((?:\d+\s*[-–]\s*)?(?P<top>\d+)\s*{POINTS}\))?
      | (?:(?:award|give|for)\s+)? (?:\d+\s*[-–]\s*)? ({SCORE})[\s-]*{POINTS}\b\.?(?!\s+(?:for|each|per)\b)
            (?:\s+(?:answer|response)s?)? (?=\s*(?:$|[-–—:=|(]|if\b|(?-i:[A-Z])))
      | (?:(?:full|partial|half|no)\s+(?:credit|marks?)|{_RATINGS})\s*[(\[:–—=-]\s*
        ({SCORE})(?:\s*{POINTS})?[)\]]?
        (?=\s*(?:$|[-–—:|.]))
      | ({NUMBER})(?:/\d+(?=\s*[:=-]\s+[A-Za-z]))?\s*(?:$|[:=|](?!\d)|[-–—]\s|(?=if\b)|\((?:{_RATINGS})\))
    )[\s:=|–—-]*(?:if\s+)?(?P<rest>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_NAMED_LEVEL = re.compile(
    rf"""(?ix)^(?:(?:award|give|for)\s+)?
    (?: (?P<share>full|partial|part|half|no|zero)\s+(?:credit|{POINTS})
    | (?P<partly>partial|partially\ correct) )
    (?:\s*\([^()]*\))? (?:\s*$|\s*[:=|,–—-]\s*(?:if\s+)?|\s+(?:for|if|requires|needs)\s+) (?P<rest>.*)"""
)
_LEVEL_FOR = re.compile(rf"(?i)^(?:(?:award|give)\s+)?({SCORE})\s*{POINTS}\s+(?:for|if)\s+(?P<rest>.*)")
_LINE_LABEL = re.compile(
    r"(?i)^(?:Q(?:uestion)? ?\d+[a-z]?[.):]|(?:rubric|mark(?:ing)? scheme|marking|scoring|grading):)\s+(?=\S)"
)
_EXAMPLE_GIVEN = re.compile(
    r"""(?ix) ((?:(?:examples?|samples?)\ (?:of\ )?(?:an?\ )?(?:(?:in)?correct|wrong|good|poor
        |(?:un)?acceptable)
        (?:\ (?:answer|response)s?)? | (?:(?:in)?correct|wrong|good|poor|bad)\ (?:example|sample)s?
    | non-examples?)):\s+(\S.*)"""
)
_OPENS_LEVEL = compiled(
    any_of(rf"""
        {NUMBER} ?= [a-z]{{2}}|{NUMBER} ?{POINTS}(?: ?[:=]| [-–—] | if )|score {NUMBER}\b
        (?<!, ){NUMBER} {POINTS} for (?!both\b.*:)
        (?:full|partial|half|no) (?:credit|marks?) ?[:=(]
    """)
)
_NEXT_LEVEL = compiled(rf"(?:[.;,]| [|/]) (?={_OPENS_LEVEL.pattern})")
# A line that only describes the question: its number, its marks, its lesson and its standards.
_METADATA = compiled(
    any_of(rf"""
        (?:q|question|item|unit|lesson|chapter|week|slide|page|p\.|dok|ao) ?\d[\d.]*[a-z]?
        \d+ ?\(?[a-z]\)|\d+ {POINTS}|(?:covered|taught) (?:on|in)
        (?-i:NGSS|CCSS|TEKS)[ .:]+[\w.-]+
    """)
)
_HOW_MANY = rf"(?:(?:all |any |only )?{SCORE}|both|all)(?: correct| right)?"
# "All three = 2 marks" is a score's description, turned around.
_COUNT_FIRST = compiled(rf"\b({_HOW_MANY})(?: ?[:=–—-] ?| for )({SCORE} {POINTS})\.?")
_NEXT_COUNT = compiled(rf"[.;,] (?={_COUNT_FIRST.pattern})")
_ONLY_A_VERDICT = compiled(rf"(?:[:=–—-]|\bfor|\bif) (?:{_HOW_MANY}|(?:the )?correct(?: answer)?)\.?$")
_SCALE_TITLE = compiled(rf"{SCORE}[ -]{POINTS} (?:rubric|scale):?")
_TITLE = re.compile(r"(?i)\b(rubric|mark(ing)? scheme|scoring)\b")


@dataclass(eq=False)
class Line:
    written: str
    """As the page shows it, and as a correction names it."""
    text: str
    """Without its bullet or its score."""
    bulleted: bool = False
    indent: int = 0
    chosen: ChosenPart | None = None


@dataclass
class Section:
    """What stands under one heading, or under one score if `level` is set."""

    heading: str = ""
    level: float | None = None
    opening: Line | None = None
    lines: list[Line] = field(default_factory=list)
    table: list[Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def lines_of(rubric: str, chosen: Mapping[str, ChosenPart]) -> list[Line]:
    typed = [part for raw in rubric.splitlines() if raw.strip() for part in _one_level_each(raw)]
    tabbed = sum(bool(re.search(r"\w\S*\t+\S", _BULLET.sub("", raw.strip()))) for raw in typed) > 1
    # Some boards write A, R and I for accept, reject and ignore.
    coded = re.search(r"(?m)^\s*R [a-z]|^[a-z].* ;$", rubric)
    counted = _counts_answers(rubric)
    lines: list[Line] = []
    for raw in typed:
        cells = (r"(?<=\S)\t+(?=\S)", " | ") if tabbed else (r"(?<=\S)\t+(\d)(?:\t+|\s*$)", r" (\1) ")
        written = _plain(re.sub(*cells, raw))
        if written and not (len(typed) > 1 and _RULE.fullmatch(written)):
            bullet = _BULLET.match(written)
            text = written[bullet.end() :] if bullet else written
            text = _LINE_LABEL.sub("", text)
            if written[0] in "✓✔" and re.search("[✗✘❌]", rubric):
                text, bullet = f"Accept: {text}", None
            if counted and (turned := _COUNT_FIRST.fullmatch(text)):
                text = f"{turned[2]}: {re.sub(' (correct|right)$', '', turned[1])} correct"
            if coded and re.match(r"[AI] [a-z'‘\"“]", text) and lines:
                text = f"{text[0]}:{text[1:]}"
            indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
            lines.append(Line(written, text, bool(bullet), indent, chosen.get(written)))
    metadata = [line for line in lines if not (line.bulleted or line.chosen) and _is_metadata(line.text)]
    if any(line not in metadata and classify(line.text).kind == "answer" for line in lines):
        for line in metadata:
            line.text = f"Note: {line.text}"
    return lines


def _is_metadata(text: str) -> bool:
    """Marks alone are not, since they may head the description of a score."""
    return (
        not re.search(r"\w", _METADATA.sub("", text))
        and bool(_METADATA.search(text))
        and not _LEVEL.match(text)
    )


def outline(lines: list[Line], scale: Scale) -> list[Section]:
    levels = _levels(lines, scale)
    sections = [Section()]
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        current = sections[-1]
        if line.chosen:
            current.lines.append(line)
        elif line in levels:
            score, line.text = levels[line]
            line.bulleted = False
            sections.append(Section(level=score, opening=line, lines=[line] if line.text else []))
        elif given := _EXAMPLE_GIVEN.fullmatch(line.text):
            line.text = given[2]
            sections += [Section(heading=given[1], lines=[line]), Section()]
        elif " | " in line.text and len(lines) > 1:
            current.table.append(line)
        elif following and _is_heading(line, following, following in levels, current):
            # Examples under a score belong to that score.
            inherits = (
                line.text.lower().startswith(("example", "sample", "e.g")) and " | " not in following.text
            )
            level = current.level if inherits and not re.search("(?i)correct|wrong", line.text) else None
            if re.search(r"(?i)(?=.*\b(example|sample)).*\bpart(ial|ially|ly)\b", line.text):
                level = _half(scale)
            sections.append(Section(heading=line.text.strip("#: "), level=level, opening=line))
        else:
            current.lines.append(line)
    return sections


def _one_level_each(line: str) -> list[str]:
    """A line that describes several scores, as a line for each."""
    if _counts_answers(line):
        return split(re.sub(r" \((?=[^()]*\d)([^()]+)\)$", r". \1", line), _NEXT_COUNT)
    return split(line, _NEXT_LEVEL) if _OPENS_LEVEL.match(line) else [line]


def _counts_answers(text: str) -> bool:
    """Whether "2 = 1 mark" counts right answers, as it does beside "all 3 = 2 marks", or is itself one."""
    return any(re.search("(?i)all|both|correct|right", found[1]) for found in _COUNT_FIRST.finditer(text))


def _plain(line: str) -> str:
    """Without Markdown's emphasis or a table's outer bars."""
    line = re.sub(r"(?<![\w)])\*\*(\S(?:.*?\S)??)\*\*(?!\w)|__(\w+ [\w ]+)__", r"\1\2", line.strip())
    line = re.sub(r"^\*([A-Za-z][A-Za-z ]+:?)\*(?=[\s:]|$)", r"\1", line)
    return " ".join((line.strip("|") if re.fullmatch(r"\|.+\|.+\|", line) else line).split())


def _levels(lines: list[Line], scale: Scale) -> dict[Line, tuple[float, str]]:
    """The lines that open the description of a score, with that score and the rest of the line."""
    found: dict[Line, tuple[float, str]] = {}
    shares = {"full": scale.maximum, "no": scale.minimum, "zero": scale.minimum}
    for line in lines:
        if (level := _LEVEL.match(line.text)) and len(lines) > 1 and not _SCALE_TITLE.fullmatch(line.text):
            found[line] = number_of(level["top"] or next(filter(None, level.groups()))), level["rest"]
        elif (named := _NAMED_LEVEL.match(line.text)) and (named["rest"] or line is not lines[-1]):
            found[line] = shares.get((named["share"] or "").lower(), _half(scale)), named["rest"]
    for line in lines if found else ():
        if (verdict := re.match(r"(?i)(in)?correct\s*[:=–—-]\s*(.+)", line.text)) and line not in found:
            found[line] = scale.minimum if verdict[1] else scale.maximum, verdict[2]
    if not any(rest for _, rest in found.values()) and not _numbers_are_levels(found, lines):
        found = {}
    awards = {line: (number_of(m[1]), m["rest"]) for line in lines if (m := _LEVEL_FOR.match(line.text))}
    scores = [score for score, _ in (found | awards).values()]
    if scale.maximum in scores and len(set(scores)) == len(scores) > 1:
        found |= awards
    # Lines that each begin "1 point:", or whose points add up to the top score, are ideas with their points.
    counts = Counter(score for score, rest in found.values() if rest and score > scale.minimum)
    adds_up = scale.maximum not in counts and sum(counts.elements()) == scale.maximum
    if adds_up or max(counts.values(), default=0) > 1:
        worded = [line for line, (score, rest) in found.items() if rest and score > scale.minimum]
        return {
            line: level
            for line, level in found.items()
            if line not in worded or not (adds_up or counts[level[0]] > 1)
        }
    return found


def _half(scale: Scale) -> float:
    """The score for a partly right answer. Halfway rounds down."""
    return scale.nearest((scale.minimum + scale.maximum) / 2 - 1e-6)


def _numbers_are_levels(levels: Mapping[Line, object], lines: list[Line]) -> bool:
    """Whether bare numbers head descriptions. Otherwise they are answers."""
    return any(not re.fullmatch(NUMBER, line.text) for line in levels) or (
        len(levels) > 1
        and all(
            following is not None and following not in levels
            for line, following in zip(lines, [*lines[1:], None], strict=False)
            if line in levels
        )
    )


def _is_heading(line: Line, following: Line, opens_level: bool, current: Section) -> bool:
    text = line.text
    if line.bulleted:
        return False
    if re.match(r"#+ ", text) or (
        _TITLE.search(text) and len(text) < 90 and not re.search(r"\.$|: \S", text)
    ):
        return True
    if current.level is not None and (not current.lines or len(text.split()) > 8):
        return False
    if text.endswith(":"):
        return True
    if len(text.split()) > 8 or text[-1] in ".!?;" or re.search(r": \S|\(\d\)|\[\d\]", text):
        return False
    if opens_level and _ONLY_A_VERDICT.search(following.text):
        return False  # The levels name no answer, so this is it.
    if classify(text).kind != "answer" and not CHOICE.search(text) and not EACH.search(text):
        return False
    if following.bulleted or " | " in following.text or (opens_level and current.level is None):
        # A key may be followed by bulleted instructions, and a model answer by its criteria.
        model_answer = len(text.split()) > 3 and subject_stems(text) and is_criterion(following.text, ())
        return not model_answer and (opens_level or classify(following.text).kind == "answer")
    return bool(
        re.fullmatch(
            r"(?i)[a-z ]*\b(answers?|responses?|examples?|criteria|notes?|guidance|key|points)", text
        )
        and not subject_stems(text)
    )
