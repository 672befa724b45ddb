"""The workbench's first page: the key ideas, and one of them with its graphs, words and responses."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from authoring.permissions import Request
from authoring.views.workbench.opening import OpenScheme, workbench_page
from authoring.views.workbench.patterns import pattern_rows
from authoring.views.workbench.responses import shown_response
from scoring.patterns import Graph, Idea

NEAR_MISSES = 3


@workbench_page("workbench/ideas.html")
def ideas(request: Request, opened: OpenScheme) -> dict[str, Any] | HttpResponse:
    version, scheme = opened.version, opened.version.scheme
    pattern = version.patterns.get(request.GET.get("pattern", ""))
    if pattern and not pattern.idea:
        return redirect(reverse("scheme_patterns", args=[opened.item.pk], query={"pattern": pattern.id}))
    failing = [case.mark.idea for case in version.cases if not case.passes]
    groups = {group.id: group for group in scheme.groups}
    sections: dict[str, list[dict[str, Any]]] = {key: [] for key in (*groups, "", "misconceptions")}
    for each in scheme.ideas:
        row = {"idea": each, "hits": version.hits(each), "failing": failing.count(each.id)}
        sections["misconceptions" if each.misconception else each.group].append(row)
    listed = [row["idea"] for rows in sections.values() for row in rows]
    idea = version.ideas.get(pattern.idea if pattern else request.GET.get("idea", ""))
    idea = idea or next(iter(listed), None)
    return {
        "sections": [(groups.get(key), key, rows) for key, rows in sections.items() if rows],
        "wanted": pattern,
        **(_idea(opened, idea) if idea else {}),
    }


def _idea(opened: OpenScheme, idea: Idea) -> dict[str, Any]:
    from scoring.patterns import describe_rule, name_of
    from scoring.workbench import describe_values, is_only_a_value, rank_responses

    version, scheme = opened.version, opened.version.scheme
    question, has_values = opened.item.prompt, opened.item.kind == "short_answer"
    by_words = not (has_values and is_only_a_value(question, idea))
    words = _words(opened, idea)
    missed = rank_responses(version, idea, "missed")
    return {
        "idea": idea,
        "hits": version.hits(idea),
        "values": describe_values(question, idea) if has_values else [],
        "by_words": by_words,
        "group": next((group for group in scheme.groups if group.id == idea.group), None),
        "requires": [name_of(part, scheme) for part in idea.requires],
        "graphs": [_graph(graph) for graph in idea.graphs],
        "words": [word for word in words if word["required"] or word["suggestions"]],
        "other_words": [word for word in words if not (word["required"] or word["suggestions"])],
        "missed": [shown_response(version, row, idea) for row in missed[:NEAR_MISSES]],
        "cases": [case for case in version.cases if case.mark.idea == idea.id],
        "rules": [(rule, describe_rule(rule, scheme)) for rule in scheme.rules if rule.idea == idea.id],
        "patterns": pattern_rows(opened, (each for each in version.reader.patterns if each.idea == idea.id)),
    }


def _graph(graph: Graph) -> dict[str, Any]:
    from scoring.workbench import draw_graph

    needed = [
        "not " * word.negated + " or ".join(w.text for w in graph.words if word.id in (w.id, w.instead_of))
        for word in graph.words
        if word.required and word.instead_of is None
    ]
    return {"graph": graph, "drawing": draw_graph(graph), "needed": needed}


def _words(opened: OpenScheme, idea: Idea) -> list[dict[str, Any]]:
    from scoring.patterns import class_regex

    version = opened.version
    words = [word for graph in idea.graphs for word in graph.words if word.required or not word.function]
    required = {word.head for word in words if word.required}
    return [
        {
            "head": head,
            "required": head in required,
            "forms": [form for form in version.classes[head].forms if form != head],
            "regex": class_regex(version.classes[head]),
            "lacking_only": int(version.lacking_only(idea, head).sum()) if len(required) > 1 else 0,
            "suggestions": opened.suggestions.of(head),
        }
        for head in sorted(dict.fromkeys(word.head for word in words), key=lambda head: head not in required)
        if head in version.classes
    ]
