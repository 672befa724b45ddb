"""The scheme that a rubric states: its marking points as key ideas with graphs, and its marking table."""

import hashlib
import math
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from scoring.items import Item
from scoring.patterns.graphs import build_graph
from scoring.patterns.marking import even_table, most_points
from scoring.patterns.phrases import phrases_pattern
from scoring.patterns.scheme import (
    MAX_IDEA_CHARACTERS,
    MAX_IDEAS,
    Band,
    Example,
    Graph,
    Group,
    Idea,
    Rule,
    Scheme,
)
from scoring.rubrics.parsed import Corrections, MarkingPoint, ParsedRubric, ScoreCap
from scoring.rubrics.parser import parse_rubric
from scoring.rubrics.vocabulary import content_stems
from scoring.text.tokens import sentences

# In a claim this long, bracketed words stay in the graph as evidence. A shorter one must not require them.
_LONG_CLAIM = 4


def stable_id(prefix: str, *parts: str) -> str:
    return prefix + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:8]


@lru_cache(maxsize=256)
def rubric_scheme(item: Item, corrections: Corrections = ()) -> Scheme:
    """Ideas with every content word required, and no word classes yet."""
    if item.kind == "paraphrase":
        texts = (item.stimulus[span.start : span.end] for span in sentences(item.stimulus))
        parsed = ParsedRubric(marking_points=tuple(MarkingPoint(text=t) for t in texts if content_stems(t)))
    else:
        parsed = parse_rubric(item, corrections)
    groups = {name: Group(id=stable_id("g", name), name=name, cap=cap) for name, cap in parsed.caps}
    ideas = _ideas(parsed.marking_points[:MAX_IDEAS], groups)
    most = most_points(ideas, tuple(groups.values()))
    full_marks = min(parsed.full_marks or most, most)
    marking = tuple(Band(*band) for band in parsed.bands) or even_table(item.scale, full_marks, _unit(ideas))
    if parsed.needs_every_point and not parsed.bands and marking[-1].points:
        marking = (*marking[:-1], Band(full_marks, item.scale.maximum))
    return Scheme(
        ideas=ideas,
        groups=tuple(groups.values()),
        marking=marking,
        rules=tuple(_rule(cap, ideas) for cap in parsed.score_caps),
        examples=tuple(Example(*example) for example in parsed.examples),
        open_ended=parsed.open_ended,
        unread=(*parsed.unread, *(point.text for point in parsed.marking_points[MAX_IDEAS:])),
    )


def _unit(ideas: Iterable[Idea]) -> float:
    """The greatest number of which every idea's points are a multiple."""
    points = [Fraction(idea.points).limit_denominator(100) for idea in ideas]
    return math.gcd(*(p.numerator for p in points)) / math.lcm(*(p.denominator for p in points)) or 1.0


def _rule(cap: ScoreCap, ideas: Iterable[Idea]) -> Rule:
    return Rule(
        id=stable_id("r", cap.written),
        name=cap.written,
        action="cap",
        score=cap.score,
        idea=next((idea.id for idea in ideas if idea.text == cap.missing), ""),
        pattern=phrases_pattern(cap.terms) if cap.terms else None,
        when_missing=bool(cap.missing),
    )


def _ideas(points: Iterable[MarkingPoint], groups: dict[str, Group]) -> tuple[Idea, ...]:
    ideas: dict[str, Idea] = {}
    ids: dict[str, str] = {}
    for point in (each for each in points if each.text.strip()):
        idea = _idea(point)
        # Graphs lose case and signs, which are all that tell some short keys apart.
        if idea.id in ideas and idea.text != ideas[idea.id].text and not re.search("[a-z]{3}", idea.text):
            idea = replace(idea, id=stable_id("i", idea.text))
        ids[point.text] = idea.id
        group = groups[point.group].id if point.group in groups and not point.criterion else ""
        requires = (ids[point.requires],) if point.requires in ids else ()
        ideas.setdefault(idea.id, replace(idea, group=group, requires=requires))
    return tuple(ideas.values())


def _idea(point: MarkingPoint) -> Idea:
    text = point.text[:MAX_IDEA_CHARACTERS]
    long = point.written and len(content_stems(text)) >= _LONG_CLAIM
    graph = Graph() if point.criterion else _graph(point.written if long else text)
    wordings: list[Graph] = []
    for wording in map(_graph, point.accepted):
        # One that only adds optional words would find nothing more.
        if wording.words and not any(_covers(known, wording) for known in (graph, *wordings)):
            wordings.append(wording)
    key = [f"{word.head}{'~' * word.negated}" for word in graph.words]
    return Idea(
        id=stable_id("i", *(key or [text])),
        text=text,
        name=point.label[:MAX_IDEA_CHARACTERS] if point.label != point.text else "",
        graph=graph,
        wordings=tuple(wordings),
        accepted=point.accepted,
        rejected=point.rejected,
        ignored=point.ignored,
        notes=point.notes,
        criterion=point.criterion,
        points=point.points,
        misconception=point.misconception,
    )


def _graph(text: str) -> Graph:
    """Empty where no word carries meaning, as in the key `==`."""
    graph = build_graph(text[:MAX_IDEA_CHARACTERS])
    return graph if any(word.required for word in graph.words) else Graph()


def _covers(known: Graph, other: Graph) -> bool:
    own, others = ([(w.head, w.negated) for w in graph.words if not w.function] for graph in (known, other))
    if any(word.instead_of is not None for word in known.words) and set(others) <= set(own):
        return len(others) >= sum(w.instead_of is None and not w.function for w in known.words)
    return bool(own) and [word for word in others if word in own] == own and len(others) <= len(own) + 2
