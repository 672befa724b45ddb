"""A paraphrase's assessment, shown the same way to students, teachers and reviewers."""

from collections.abc import Iterable
from typing import Any

from django import template

from authoring.templatetags.pages import Highlight
from scoring import paraphrase

register = template.Library()

_LOOKS: dict[paraphrase.HighlightKind, tuple[str, str]] = {
    "copied": ("note", "Copied"),
    "changed": ("wrong", "Changed in meaning"),
    "dropped": ("dropped", "Left out"),
    "added": ("added", "Not in the text"),
    "set_aside": ("repair", "Set aside"),
}


def _marks(highlights: Iterable[paraphrase.Highlight]) -> list[Highlight]:
    return [Highlight(each.span.start, each.span.end, *_LOOKS[each.kind]) for each in highlights]


@register.inclusion_tag("paraphrase/assessment.html")
def against_source(
    source: str, assessment: paraphrase.Assessment, *, indices: bool = False
) -> dict[str, Any]:
    """What goes under the highlighted response: its source, a key to the highlights, and the figures."""
    kinds = {each.kind for each in (*assessment.source_highlights, *assessment.response_highlights)}
    return {
        "source": source,
        "source_marks": _marks(assessment.source_highlights),
        "key": [look for kind, look in _LOOKS.items() if kind in kinds],
        "assessment": assessment,
        "indices": assessment.indices if indices else None,
    }


def response_marks(assessment: paraphrase.Assessment) -> list[Highlight]:
    return _marks(assessment.response_highlights)
