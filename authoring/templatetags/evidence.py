"""Why a model gave a score, shown the same way wherever a response appears."""

from typing import TYPE_CHECKING, Any

from django import template
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from authoring.models import Item
from authoring.templatetags.pages import Highlight, highlight
from authoring.templatetags.paraphrase import response_marks
from scoring.screening import FLAG_LABELS

if TYPE_CHECKING:
    from scoring.training import Explanation

register = template.Library()

_MOST_MISSED_SHOWN = 3
_NEARLY = 0.5


@register.simple_tag
def marked(text: str, explanation: "Explanation") -> SafeString:
    """The response as it was typed, with everything that the model made of it highlighted."""
    marks = [
        Highlight(span.start, span.end, "wrong" if idea.misconception else "found", idea.label)
        for idea in explanation.ideas
        if idea.found
        for span in idea.spans
    ]
    marks += [
        Highlight(span.start, span.end, "found" if pattern.points >= 0 else "wrong", pattern.description)
        for pattern in explanation.patterns
        for span in pattern.spans
    ]
    marks += [
        Highlight(repair.span.start, repair.span.end, "repair", f"Read as “{repair.repaired}”")
        for repair in explanation.repairs
    ]
    marks += [
        Highlight(span.start, span.end, "note", "Left out of the score") for span in explanation.ignored
    ]
    if assessment := getattr(explanation, "assessment", None):
        marks += response_marks(assessment)
    return highlight(text, marks)


@register.inclusion_tag("reports/evidence.html")
def evidence(
    text: str,
    explanation: "Explanation",
    item: Item | None = None,
    *,
    score: bool = True,
    brief: bool = False,
) -> dict[str, Any]:
    """With `item`, ideas and patterns link to its workbench. `brief` leaves out repairs and points."""
    labels = {idea.idea: idea.label for idea in explanation.ideas}
    patterns = sorted(explanation.patterns, key=lambda pattern: -pattern.points)
    ideas = [idea for idea in explanation.ideas if idea.found or not idea.misconception]
    ideas.sort(key=lambda idea: not idea.found)
    # A long rubric's other ideas would bury those that the response has, or nearly has.
    far = [idea for idea in ideas if not idea.found and (brief or idea.coverage < _NEARLY)]
    folded = far if len(far) > _MOST_MISSED_SHOWN else []
    return {
        "text": text,
        "explanation": explanation,
        "machine": explanation.machine,
        "ideas": [idea for idea in ideas if idea not in folded],
        "folded": folded,
        "nearly": _NEARLY,
        "patterns": [(pattern, labels.get(pattern.idea, "")) for pattern in patterns],
        "item": item,
        "show_score": score,
        "brief": brief,
    }


@register.simple_tag
def workbench_url(item: Item, **target: str) -> str:
    """The workbench, open at an `idea` or a `pattern`."""
    return f"{reverse('scheme', args=[item.pk])}?{urlencode({k: v for k, v in target.items() if v})}"


@register.filter
def flag_label(kind: str) -> str:
    return FLAG_LABELS.get(kind, kind)  # type: ignore[call-overload, no-any-return]


@register.filter
def percent(share: float | None) -> str:
    if share is None:
        return "–"
    # Nearly all is not all.
    return f"{min(share, 0.999):.1%}" if 0.995 <= share < 1 else f"{share:.0%}"
