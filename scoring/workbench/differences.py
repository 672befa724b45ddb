"""How two schemes of an item differ, part by part."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from scoring.patterns.deriving import edge_gap
from scoring.patterns.naming import describe_rule, name_of, quote
from scoring.patterns.printing import pattern_in_words
from scoring.patterns.scheme import Graph, Idea, Scheme
from scoring.workbench.describing import count, describe_table

_Facts = dict[tuple[str, str], tuple[str, dict[str, str]]]
"""For each part, by its kind and id: its name, and what is true of it by aspect."""


class SchemeDifference(Struct, frozen=True):
    part: str
    name: str
    change: Literal["added", "removed", "changed"]
    aspects: tuple[tuple[str, str, str], ...]
    """Each aspect that differs, with what it was and what it is."""


def scheme_difference(old: Scheme, new: Scheme) -> list[SchemeDifference]:
    """Marks are left out, because a model keeps none, and so are patterns that were mined and never kept."""
    was, now = _facts(old), _facts(new)
    found = []
    for key in now | was:
        (old_name, before), (new_name, after) = was.get(key, ("", {})), now.get(key, ("", {}))
        aspects = tuple(
            (aspect, before.get(aspect, ""), after.get(aspect, ""))
            for aspect in after | before
            if before.get(aspect, "") != after.get(aspect, "")
        )
        if key in was and key in now:
            found += [SchemeDifference(key[0], new_name, "changed", aspects)] if aspects else []
        # A word class comes and goes with its idea, which says enough unless someone has ruled on it.
        elif key[0] != "Word class" or any(aspect != "Suggested" for aspect, _, _ in aspects):
            found.append(
                SchemeDifference(key[0], new_name or old_name, "added" if key in now else "removed", aspects)
            )
    return found


def _facts(scheme: Scheme) -> _Facts:
    facts: _Facts = {("Key idea", idea.id): (idea.label, _idea(idea, scheme)) for idea in scheme.ideas}
    heads = {word.head for idea in scheme.ideas for word in idea.words}
    for each in scheme.classes:
        by_status = {
            status.title(): ", ".join(sorted(a.text for a in each.alternatives if a.status == status))
            for status in ("accepted", "rejected", "suggested")
        }
        if each.head in heads or by_status["Accepted"] or by_status["Rejected"]:
            facts["Word class", each.head] = each.head, by_status
    for group in scheme.groups:
        facts["Group", group.id] = group.name, {"Name": group.name, "At most": count(group.cap, "point")}
    facts["Marking table", ""] = "", {"Rows": describe_table(scheme.marking)}
    for rule in scheme.rules:
        facts["Rule", rule.id] = rule.name, {"Name": rule.name, "Says": describe_rule(rule, scheme)}
    for pattern in scheme.patterns:
        if pattern.pinned:
            facts["Pattern", pattern.id] = (
                pattern_in_words(pattern),
                {
                    "Matches": pattern_in_words(pattern),
                    "Key idea": name_of(pattern.idea, scheme) if pattern.idea else "",
                    "Speaks for": "a lower score" if pattern.lowers else "a higher score",
                },
            )
    return facts


def _idea(idea: Idea, scheme: Scheme) -> dict[str, str]:
    facts = {
        "Name": idea.name,
        "Wording": idea.text,
        "Points": f"{-idea.points if idea.misconception else idea.points:g}",
        "Misconception": "yes" if idea.misconception else "",
        "Feedback": idea.feedback,
        "Group": name_of(idea.group, scheme) if idea.group else "",
        "Requires": " or ".join(name_of(part, scheme) for part in idea.requires),
    }
    for at, graph in enumerate(idea.graphs):
        facts |= {f"{aspect} (wording {at + 1})" if at else aspect: fact for aspect, fact in _graph(graph)}
    return facts


def _graph(graph: Graph) -> Iterator[tuple[str, str]]:
    names = {vertex.id: quote(vertex.text) for vertex in graph.vertices}
    yield "Required words", ", ".join(word.text for word in graph.words if word.required)
    yield "Order", ("as drawn" if graph.ordered else "any") + ", in one sentence" * graph.same_sentence
    yield "Vertices", ", ".join(f"{names[vertex.id]} ({vertex.tag})" for vertex in graph.vertices)
    edges = (f"{names[e.source]} → {names[e.target]} ({edge_gap(graph, e)})" for e in graph.edges)
    yield "Edges", ", ".join(sorted(edges))
