"""The pages for patterns, and for marking and rules."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from authoring.permissions import Request
from authoring.services.loaded import model_of
from authoring.views.workbench.opening import OpenScheme, workbench_page
from scoring.patterns import Pattern

if TYPE_CHECKING:
    from scoring.training import Model

_KINDS = {
    "idea": "Finds the idea",
    "token": "All its words",
    "phrase": "Phrase",
    "mined": "Mined",
    "typed": "Typed",
}


@workbench_page("workbench/patterns.html")
def patterns(request: Request, opened: OpenScheme) -> dict[str, Any]:
    scheme = opened.version.scheme
    rows = pattern_rows(opened, scheme.patterns)
    sections = (
        (idea, [row for row in rows if row["pattern"].idea == (idea.id if idea else "")])
        for idea in (*scheme.ideas, None)
    )
    return {
        "sections": [(idea, own) for idea, own in sections if own],
        "wanted": opened.version.patterns.get(request.GET.get("pattern", "")),
    }


@workbench_page("workbench/marking.html")
def marking(request: Request, opened: OpenScheme) -> dict[str, Any]:
    from scoring.patterns import describe_rule, most_points, name_of, to_regex

    version, scheme = opened.version, opened.version.scheme
    members = [(idea, [name_of(part, scheme) for part in idea.requires]) for idea in scheme.ideas]
    return {
        "bands": [
            (band, version.responses.levels.hits(version.readings.rubric_scores == band.score))
            for band in reversed(scheme.marking)
        ],
        "most": most_points(scheme.ideas, scheme.groups),
        "groups": [
            (group, [each for each in members if each[0].group == group.id]) for group in scheme.groups
        ],
        "rules": [
            {
                "rule": rule,
                "says": describe_rule(rule, scheme),
                "hits": version.hits(rule),
                "regex": to_regex(rule.pattern, scheme.classes) if rule.pattern else "",
            }
            for rule in scheme.rules
        ],
    }


def pattern_rows(opened: OpenScheme, shown: Iterable[Pattern]) -> list[dict[str, Any]]:
    """A person's own patterns come first, then those that find an idea, then the ones worth most points."""
    from scoring.patterns import pattern_in_words, to_regex

    points = _points(opened)
    return [
        {
            "pattern": pattern,
            "kind": _KINDS[pattern.kind],
            "description": pattern_in_words(pattern),
            "regex": to_regex(pattern, opened.version.scheme.classes),
            "hits": opened.version.hits(pattern),
            "points": points.get(pattern.id),
        }
        for pattern in sorted(
            shown,
            key=lambda p: (not p.pinned, p.kind != "idea", -abs(points.get(p.id, 0)), p.kind != "mined"),
        )
    ]


def _points(opened: OpenScheme) -> dict[str, float]:
    """What each pattern is worth in the published model, if it is one whose points add up."""
    run = opened.item.published().filter(recipe="patterns").first()
    return cast("Model", model_of(run)).pattern_points(run.item_key) if run else {}
