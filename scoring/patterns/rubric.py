"""The key ideas, groups and marking table that a rubric states."""

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from scoring.items import Item, Scale
from scoring.patterns.descriptors import (
    content_stems,
    counts_in,
    is_boilerplate,
    names_content,
    strip_frame,
    subject_stems,
)
from scoring.patterns.graphs import build_graph
from scoring.patterns.marking import even_table, most_points
from scoring.patterns.outline import Line, Section, outline
from scoring.patterns.scheme import MAX_IDEA_CHARACTERS, MAX_IDEAS, Band, Group, Idea, Scheme
from scoring.text.tokens import sentences

_WRONG = (
    r"misconceptions?|(?:common )?(?:errors|mistakes)|do not (?:accept|credit|allow)|no credit for|reject"
)
_WRONG_HEADING = re.compile(rf"(?i)\b(?:{_WRONG}|incorrect|wrong|unacceptable|not accept\w*)\b")
_WRONG_LINE = re.compile(
    r"(?i)^(?:(?:common )?misconception\s*:|do not (?:accept|credit|allow)|no credit for|reject\s*:)[\s:]*"
)
_CAP = re.compile(
    r"(?i)\b(?:any|up to|max(?:imum)?(?: of)?|at most|(?=\w+ (?:of|from) (?:the|these)\b))\s*(\w+)"
)
_CLAUSE_BREAK = re.compile(r"(?i),?\s+(?:whereas|and that)\s+|,\s+(?:but|while|and then|then)\s+")
_WORDING_BREAK = re.compile(r"(?<=\w\w) (?:/|OR) (?=\w\w)(?![^()]*\))|, or (?=if|when|by)")
_EXAMPLES = re.compile(r"(?i)(?:\(|\bsuch as |: )(?:e\.g\.,? |i\.e\.,? )?([^()]+ and [^()]+)\)?$")
_LIST_BREAK = re.compile(r"(?i),\s*(?:and\s+)?(?![^()]*\))|\s+and\s+(?![^()]*\))")


def stable_id(prefix: str, *parts: str) -> str:
    return prefix + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:8]


@lru_cache(maxsize=256)
def read_rubric(item: Item) -> Scheme:
    """Ideas with every content word required, and no word classes yet. No ideas if it names no content."""
    if item.kind == "paraphrase":
        source = [_idea(item.stimulus[span.start : span.end]) for span in sentences(item.stimulus)]
        ideas, _ = _grouped([("", source)], "")
        return Scheme(ideas=ideas, marking=even_table(item.scale, len(ideas)))
    sections = outline(item.rubric)
    levels = {s.level: s.text for s in sections if s.level is not None and s.level in item.scale}
    asked = set(content_stems(item.prompt))
    lists = [found for section in sections for found in _lists(section)]
    listed = any(not idea.misconception for _, ideas in lists for idea in ideas)
    if not listed:
        lists.insert(0, ("", list(_described(sections, item.scale, asked))))
    if prose_errors := [idea for section in sections for idea in _stated_errors(section)]:
        lists.append(("", prose_errors))
    ideas, groups = _grouped(lists, levels.get(item.scale.maximum, ""))
    marking = _stated_table(levels, item.scale) if listed and len(groups) < 2 else ()
    if not marking:
        most = most_points(ideas, groups)
        unit = min((idea.points for idea in ideas if idea.points), default=1.0)
        # A list with more answers than the scale has points is a choice: each one earns its points.
        full = (
            min(most, max(item.scale.maximum - item.scale.minimum, unit)) if listed and not groups else most
        )
        marking = even_table(item.scale, full, unit)
    return Scheme(ideas=ideas, groups=groups, marking=marking)


def _idea(text: str, points: float | None = None, misconception: bool = False) -> Idea:
    text = strip_frame(text.strip(" ;"))[:MAX_IDEA_CHARACTERS]
    # What follows a listed idea's first sentence explains it. Mark schemes put " / " between wordings.
    first = next((text[span.start : span.end] for span in sentences(text)), text)
    graphs = [build_graph(wording) for wording in _WORDING_BREAK.split(first)]
    graph, *wordings = [each for each in graphs if any(word.required for word in each.words)] or graphs[:1]
    key = (f"{word.head}{'~' * word.negated}" for word in graph.words)
    return Idea(
        id=stable_id("i", *key),
        text=text,
        graph=graph,
        wordings=tuple(wordings),
        points=1.0 if points is None else points,
        misconception=misconception,
    )


def _lists(section: Section) -> Iterator[tuple[str, list[Idea]]]:
    """A section's listed answers, under their heading."""
    if section.level is not None:
        return
    wrong = bool(_WRONG_HEADING.search(section.heading))
    unmarked = wrong or (len(section.lines) > 1 and _CAP.search(section.heading))
    lines = [line for line in section.lines if (line.listed or unmarked) and not _WRONG_LINE.match(line.text)]
    yield (
        section.heading,
        [_idea(line.text, line.points, wrong) for line in lines if not is_boilerplate(line.text)],
    )
    if len(section.table) > 1:
        yield from _table_lists(section.heading, section.table)


def _table_lists(heading: str, table: list[list[str]]) -> Iterator[tuple[str, list[Idea]]]:
    header, *rows = table
    rows = [row for row in rows if len(row) == len(header)]
    columns = list(zip(*rows, strict=True))
    numeric = [
        at for at, cells in enumerate(columns) if all(re.fullmatch(r"\d+(\.\d+)?( \w+)?", c) for c in cells)
    ]
    if numeric:
        # An idea and its points on each row.
        wordiest = max(columns, key=lambda cells: len("".join(cells)))
        pairs = zip(wordiest, columns[numeric[-1]], strict=True)
        yield (
            heading,
            [_idea(text, float(worth.split()[0])) for text, worth in pairs if not is_boilerplate(text)],
        )
        return
    # Each row is a whole answer and each column a part. A first column of choices earns nothing alone.
    chooses = len(columns) > 1 and all(0 < len(cell.split()) <= 2 for cell in columns[0])
    choices = [_idea(cell, 0) for cell in columns[0]] if chooses else []
    parts = [
        (header[at], [
            replace(_idea(cell), requires=(choices[row].id,) if choices else ())
            for row, cell in enumerate(columns[at])
            if subject_stems(cell) and not is_boilerplate(cell)
        ])
        for at in range(chooses, len(columns))
    ]  # fmt: skip
    # A grid of criteria against levels of quality has no column of answers.
    if parts and all(len(ideas) > len(rows) / 2 for _, ideas in parts):
        yield from [(header[0], choices), *parts]


def _described(sections: list[Section], scale: Scale, asked: set[str]) -> Iterator[Idea]:
    """With no list: the clauses of a model answer, or else the content in the top score's description."""
    has_levels = any(section.level is not None for section in sections)
    for section in sections:
        introduced = re.search(r"(?i)\b(answer|response|example|exemplar|solution)s?\b", section.heading)
        if _WRONG_HEADING.search(section.heading) or section.level not in (None, scale.maximum):
            continue
        for line in section.lines:
            answer = section.level is None and (
                not has_levels or introduced or strip_frame(line.text) != line.text
            )
            for sentence in _sentences(line):
                if not is_boilerplate(sentence) and (
                    answer or (section.level and names_content(sentence, asked))
                ):
                    yield from map(_idea, _clauses(strip_frame(sentence)))


def _sentences(line: Line) -> list[str]:
    found = (line.text[span.start : span.end] for span in sentences(line.text))
    return [sentence for sentence in found if not _WRONG_LINE.match(sentence)]


def _stated_errors(section: Section) -> Iterator[Idea]:
    for line in section.lines:
        for span in sentences(line.text):
            wrong = _WRONG_LINE.match(sentence := line.text[span.start : span.end])
            if wrong and not is_boilerplate(rest := sentence[wrong.end() :]):
                yield _idea(rest, misconception=True)


def _clauses(sentence: str) -> list[str]:
    """The members of a list, or else the clauses that contrast with or follow one another."""
    if (listed := sentence.partition(": ")[2]).count(",") > 1:
        return [part for part in _LIST_BREAK.split(listed) if part.strip()]
    if (given := _EXAMPLES.search(sentence)) and re.match(r"(?i)(both|all|two|three|four)\b", sentence):
        sentence = given[1]
    members = [part for part in _LIST_BREAK.split(sentence) if part.strip()]
    is_list = (
        (" and " in sentence or len(members) > 2)
        and all(0 < len(content_stems(part)) <= 3 for part in members)
        and not any(
            word.function and vertex.tag == "verb"
            for vertex in build_graph(sentence).vertices
            for word in vertex.words
        )
    )
    parts = (
        members
        if is_list and not re.search(r"(?i)\b(between|both|or)\b", sentence)
        else _CLAUSE_BREAK.split(sentence)
    )
    return [clause.strip() for part in parts for clause in _claim_and_reason(part)]


def _claim_and_reason(clause: str) -> list[str]:
    parts = re.split(r"(?i),? because ", clause, maxsplit=1)
    return parts if all(len(content_stems(part)) >= 3 for part in parts) else [clause]


def _grouped(
    lists: list[tuple[str, list[Idea]]], top_score: str
) -> tuple[tuple[Idea, ...], tuple[Group, ...]]:
    lists = [
        (heading, [idea for idea in ideas if any(w.required for w in idea.graph.words)])
        for heading, ideas in lists
    ]
    earning = [heading for heading, ideas in lists if any(not idea.misconception for idea in ideas)]
    by_id: dict[str, Idea] = {}
    groups: dict[str, Group] = {}
    for heading, ideas in lists:
        cap = (
            _cap(heading, ideas, top_score if len(earning) > 1 else None)
            if heading in earning and ideas
            else None
        )
        group = (
            Group(id=stable_id("g", heading), name=heading, cap=cap) if cap is not None and heading else None
        )
        if group:
            groups[group.id] = group
        for idea in ideas[: MAX_IDEAS - len(by_id)]:
            by_id.setdefault(idea.id, replace(idea, group=group.id if group else ""))
    return tuple(by_id.values()), tuple(groups.values())


def _cap(heading: str, ideas: list[Idea], top_score: str | None) -> float | None:
    """From the heading ("any two of"); for one of several lists, from what the top score asks of it."""
    worth = max(idea.points for idea in ideas)
    if stated := [count for found in _CAP.findall(heading) for count in counts_in(found)]:
        return stated[-1] * (
            1.0 if re.search(r"(?i)(up to|max\w*( of)?) \w+ (point|mark|pt)", heading) else worth
        )
    if total := re.findall(r"(?i)\((\w+) (?:points?|marks?|pts?)\)", heading):
        return float(next(iter(counts_in(total[0])), worth))
    if top_score is None:
        return None
    named = set(content_stems(heading))
    clause = max(
        re.split(r"(?i)\s+and\s+|[,;.]\s", top_score), key=lambda c: len(named.intersection(content_stems(c)))
    )
    if named.isdisjoint(content_stems(clause)):
        return sum(idea.points for idea in ideas)
    return worth * next(iter(counts_in(clause)), 1)


def _stated_table(levels: dict[float, str], scale: Scale) -> tuple[Band, ...]:
    """From descriptions such as "One or two key elements", if every score's gives a count that rises."""
    earning = sorted(score for score in levels if score > scale.minimum)
    counts = [min(filter(None, counts_in(levels[score])), default=0) for score in earning]
    if scale.maximum not in earning or not all(counts) or counts != sorted(set(counts)):
        return ()
    return Band(0, scale.minimum), *map(Band, map(float, counts), earning)
