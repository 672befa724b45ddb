"""Answers that a rubric lists: as bullets, with marks, or after "any two from"."""

import re

from msgspec.structs import replace

from scoring.rubrics import marks
from scoring.rubrics.alternatives import alternatives, members
from scoring.rubrics.draft import RubricDraft
from scoring.rubrics.grammar import is_term
from scoring.rubrics.instructions import Statement
from scoring.rubrics.open_kinds import open_kind
from scoring.rubrics.outline import Line, Section
from scoring.rubrics.parsed import MarkingPoint
from scoring.rubrics.phrases import any_of, compiled, without_flags
from scoring.rubrics.splitting import masked, split, without_stop
from scoring.rubrics.vocabulary import counts_in, is_boilerplate, is_criterion, strip_lead_in, subject_stems

_LIMIT = rf"(?:{without_flags(marks.CHOICE)}\n|{without_flags(marks.EACH)}\n)"
_BEFORE_MEMBERS = re.compile(
    rf"""(?ix)^[^:]{{0,60}}?{_LIMIT}
    (?:[^:]{{0,60}}:|\s+(?:of|from|for)\b(?:\ the\ following)?|\s*[-–—]\s|(?<=for))\s*"""
)
_AFTER_MEMBERS = re.compile(
    rf"(?ix)[\s,;–—-]*[(\[]?(?:{without_flags(marks.MAXIMUM)}\n|{_LIMIT})[\w\s,]{{0,25}}[)\]]?$"
)
_POSSIBLE = compiled(
    any_of(r"""
        (?:possible|acceptable|valid|correct|accepted) (?:answers|responses|examples)(?: include| are|:)
        (?:answers|responses) (?:may|might|could|can) include
        (?:examples|options)(?: include|:)|e\.g\.,?
        (?:(?:dis)?advantages|pros|cons|benefits|drawbacks|strengths|weaknesses|similarities|differences):
        any of(?: the following| these)?
        (?P<open>any [\w -]+?),? \(?(?:e\.g\.,?|such as|for example,?)
    """)
    + r":?\s+"
)


def add_listed(
    draft: RubricDraft, line: Line, answer: Statement, section: Section, *, wrong: bool = False
) -> None:
    """One bullet, or one answer with its mark."""
    text, chosen = answer.text, line.chosen == "idea"
    each = marks.EACH.search(section.heading)
    points = answer.points if answer.points is not None else marks.value_of(each) if each else 1.0
    if not wrong and add_choice(draft, line, text, points):
        return
    if not (wrong or chosen) and is_criterion(text, draft.asked):
        draft.add(line, MarkingPoint(text=text, points=points, criterion=True, group=section.heading))
    elif (is_boilerplate(text) or _names_a_list(text, draft.item.rubric)) and not chosen:
        draft.record(line, "note", text)
    else:
        label = text if line.bulleted else ""
        point = MarkingPoint(
            text=text, label=label, points=points, group=section.heading, misconception=wrong
        )
        draft.add(line, point)
        draft.listed |= not wrong


def _names_a_list(text: str, rubric: str) -> bool:
    """As "1 mark for an advantage" does, where the rubric lists "Advantages:"."""
    named = re.fullmatch(r"(?i)(?:an?|one|any|any one) (?:valid |correct )?(\w+?)y?\.?", text)
    return bool(named and re.search(rf"(?im)^\W*{named[1]}(?:y|i?es|s)?:", rubric))


def add_choice(draft: RubricDraft, line: Line, text: str, points: float = 1.0) -> bool:
    """Add the members of a list to choose from, if the text is one."""
    text, prompt = without_stop(text), draft.item.prompt
    if open_kind(text):
        count = next(iter(counts_in(text)), 1 if line.bulleted or draft.earning else draft.count_asked)
        worth = points / (count or 1) if points > 1 else points
        _add_open(draft, line, text, count or 1, MarkingPoint(text="", points=worth))
        return True
    limit = ""
    if before := _BEFORE_MEMBERS.match(text) or _POSSIBLE.match(text):
        limit, text = before[0], text[before.end() :].removesuffix(")" * ("(e" in before[0]))
    if (after := _AFTER_MEMBERS.search(text)) and after.start():
        label, _, text = text[: after.start()].rpartition(": ")
        limit = f"{limit} {label} {after[0]}"
    if not limit and (
        (draft.count_asked or 0) < 2 or len(alternatives(text, prompt)) <= (draft.count_asked or 0)
    ):
        return False
    found = [each for each in members(strip_lead_in(text), prompt) if not is_boilerplate(each[0])]
    if len(found) < 2 or (not limit and (line.bulleted or draft.earning)):
        return False
    if each := marks.EACH.search(limit):
        points = marks.value_of(each)
    elif (choice := marks.CHOICE.search(limit)) and points > 1:
        points /= max(marks.value_of(choice), 1)
    heading = " ".join(limit.split()).strip(":,; ")
    draft.latest = [
        draft.add(line, MarkingPoint(text=first, accepted=tuple(rest), points=points, group=heading))
        for first, *rest in found
    ]
    kind = before.groupdict().get("open") if before else None
    if kind and open_kind(kind):
        count = next(iter(counts_in(kind)), draft.count_asked)
        _add_open(draft, line, kind, count or 1, MarkingPoint(text="", points=points, group=heading))
    elif kind:
        draft.record(line, "unread", kind)  # Only a person knows what else is of that kind.
    draft.listed = True
    return True


def _add_open(draft: RubricDraft, line: Line, answer: str, count: int, point: MarkingPoint) -> None:
    """A marking point for each member that may count: "any metal", "any metal (2)"."""
    for nth in range(1, count + 1):
        text = f"any {open_kind(answer)}" + f" ({nth})" * (nth > 1)
        draft.points.append(replace(point, text=text))
        draft.record(line, "idea", text, point.points)
    draft.latest = [len(draft.points) - 1]
    draft.listed = True


def is_choice(text: str) -> bool:
    """Whether a text says that it lists answers to choose from."""
    return bool(_BEFORE_MEMBERS.match(text) or _POSSIBLE.match(text))


def add_table(draft: RubricDraft, section: Section) -> list[Line]:
    """Read a table. Where each row is an answer with marks or guidance, give the rows back as bullets."""
    first, *others = section.table
    header = [cell.strip() for cell in first.text.split("|")]
    rows = {
        line: cells
        for line in others
        if len(cells := [c.strip() for c in line.text.split("|")]) <= len(header)
    }
    rows = {line: cells + [""] * (len(header) - len(cells)) for line, cells in rows.items()}
    if not rows:
        draft.record(first, "heading")
        return []
    worth = re.compile(rf"(?i)[(\[]?({marks.NUMBER})( \w+)?[)\]]?")
    if any(map(worth.fullmatch, header)) and not all(map(worth.fullmatch, header[1:])):
        rows, header = {first: header} | rows, [""] * len(header)
    else:
        draft.record(first, "heading")
    columns = list(zip(*rows.values(), strict=True))
    guides = {at: word for at, name in enumerate(header) if (word := _guidance(name)) is not None}
    named = [
        at for at, name in enumerate(header) if re.match(r"(?i)(correct |expected |model )?answers?$", name)
    ]
    numeric = [at for at, cells in enumerate(columns) if all(map(worth.fullmatch, cells)) and at not in named]
    if not (numeric or guides or named):
        _add_grid(draft, header, rows)
        return []
    free = [at for at in range(len(header)) if at not in guides and at not in numeric] or [0]
    answers = (named or [max(free, key=lambda at: len("".join(columns[at])))])[0]
    for line, cells in rows.items():
        mark = f" ({cells[numeric[-1]].strip('()[]').split()[0]} points)" if numeric else ""
        asides = (
            f" ({word}{without_stop(cells[at])})"
            for at, word in guides.items()
            if re.search(r"\w", cells[at])
        )
        line.text, line.bulleted = cells[answers] + "".join(asides) + mark, True
    return list(rows)


def _guidance(column: str) -> str | None:
    """What to put before a column's cells so that they read as instructions."""
    if re.match(r"(?i)(also )?(accept|allow|reject|ignore|do not (accept|allow))", column):
        return f"{column}: "
    return "Note: " if re.search(r"(?i)guidance|notes?$|comments?$|extra information", column) else None


def _add_grid(draft: RubricDraft, header: list[str], rows: dict[Line, list[str]]) -> None:
    """Each row is a whole answer and each column a part. A first column of choices earns nothing alone."""
    chooses = len(header) > 1 and all(0 < len(cells[0].split()) <= 2 for cells in rows.values())
    parts = {
        at: [line for line, cells in rows.items() if _names_answer(cells[at], draft)]
        for at in range(chooses, len(header))
    }
    if not all(len(lines) > len(rows) / 2 for lines in parts.values()):
        # Criteria against levels of quality.
        for line, cells in rows.items():
            draft.add(line, MarkingPoint(text=": ".join(cells[:2]), criterion=True))
        return
    for line, cells in rows.items() if chooses else ():
        draft.add(line, MarkingPoint(text=cells[0], points=0, group=header[0]))
    for at, lines in parts.items():
        for line in lines:
            draft.add(
                line, MarkingPoint(text=rows[line][at], group=header[at], requires=rows[line][0] * chooses)
            )
    draft.listed = True


def _names_answer(cell: str, draft: RubricDraft) -> bool:
    return bool(subject_stems(cell)) and not is_boilerplate(cell) and not is_criterion(cell, draft.asked)


def are_terms(text: str) -> bool:
    """Whether a text is a list of three or more terms."""
    parts = split(text, r"[,;]\s")
    return len(parts) > 2 and all(map(is_term, parts)) and ":" not in masked(text)
