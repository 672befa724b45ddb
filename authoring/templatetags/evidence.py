"""Why a model gave a score, shown the same way wherever a response appears."""

import json
from typing import TYPE_CHECKING, Any, NamedTuple

from django import template
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from authoring.models import Item
from authoring.templatetags.pages import Highlight, highlight
from authoring.templatetags.paraphrase import response_marks
from scoring.meaning import Finding, IdeaVerdict, Rung
from scoring.screening import FLAG_LABELS

if TYPE_CHECKING:
    from scoring.training import Explanation, IdeaEvidence

register = template.Library()

_MOST_MISSED_SHOWN = 3
_NEARLY = 0.5
_COLOURS = 6  # as many as the stylesheet has

_RUNGS: dict[Rung, str] = {
    "person": "Decided by a teacher’s mark or edit.",
    "rubric": "Decided by the answers that the rubric lists.",
    "value": "Decided by comparing it with the key’s value.",
    "pattern": "Decided by the idea’s words and their alternatives.",
    "similarity": "Decided by how near it comes in meaning.",
    "entailment": "Decided by reading whether the idea follows from it.",
    "language model": "Decided by the language model.",
}
_BADGES: dict[IdeaVerdict, tuple[str, str]] = {
    "stated": ("✓ Stated", "good"),
    "contradicted": ("≠ Contradicted", "bad"),
    "absent": ("✗ Not stated", ""),
}
_MISTAKE = ("! Mistake", "bad")
_AVOIDED = ("No mistake", "")
_MARK_KEYS = "abcdefghijkl"  # Digits give scores, and later letters give verdicts.


class _Shown(NamedTuple):
    """A finding, with the number and colour that tie it to its words. A misconception has no number."""

    idea: "IdeaEvidence"
    number: int
    verdict: str
    tone: str
    key: str = ""

    @property
    def other_mark(self) -> str:
        """What a person sends who disagrees."""
        return json.dumps({"idea": self.finding.idea, "states": "no" if self.idea.found else "yes"})

    @property
    def finding(self) -> Finding:
        return self.idea.finding

    @property
    def label(self) -> str:
        return self.idea.label

    @property
    def is_unsure(self) -> bool:
        return self.finding.is_unsure

    @property
    def colour(self) -> str:
        return f"idea-{(self.number - 1) % _COLOURS + 1}"

    def highlights(self) -> list[Highlight]:
        if self.finding.verdict == "stated" and self.number:
            kind, title, sign = f"found {self.colour}", self.label, str(self.number)
        elif self.finding.verdict == "absent":
            kind, title, sign = "note", self.finding.reason, str(self.number)
        elif self.number:
            kind, title, sign = "wrong", f"Contradicts: {self.label}", f"≠{self.number}"
        else:
            kind, title, sign = "wrong", self.label, "!"
        spans = sorted(self.finding.spans, key=lambda span: span.end)
        return [
            Highlight(span.start, span.end, kind, title, sign if span == spans[-1] else "") for span in spans
        ]


@register.filter
def markable(explanation: "Explanation") -> list[_Shown]:
    """Every finding, in an order that no mark changes."""
    wanted = [idea for idea in explanation.ideas if not idea.misconception]
    shown = [_Shown(idea, at, *_BADGES[idea.finding.verdict]) for at, idea in enumerate(wanted, 1)]
    mistakes = (idea for idea in explanation.ideas if idea.misconception)
    return shown + [_Shown(idea, 0, *(_MISTAKE if idea.found else _AVOIDED)) for idea in mistakes]


def _shown(explanation: "Explanation") -> list[_Shown]:
    """A misconception that a response does not state is nothing to tell."""
    return [each for each in markable(explanation) if each.number or each.idea.found]


@register.filter
def how_decided(finding: Finding) -> str:
    """The judge's rung, in a teacher's words."""
    return _RUNGS[finding.decided_by]


@register.simple_tag
def marked(text: str, explanation: "Explanation") -> SafeString:
    """The response as it was typed, with everything that the model made of it highlighted."""
    marks = [mark for each in _shown(explanation) for mark in each.highlights()]
    # Where a pattern of an idea matches and the judge rules otherwise, only the finding is drawn.
    marks += [
        Highlight(span.start, span.end, "found" if pattern.points >= 0 else "wrong", pattern.description)
        for pattern in explanation.patterns
        if pattern.idea not in explanation.machine.contradicted
        for span in pattern.spans
    ]
    marks += [
        Highlight(repair.span.start, repair.span.end, "repair", f"Read as “{repair.repaired}”")
        for repair in explanation.repairs
    ]
    marks += [
        Highlight(span.start, span.end, "ignored", "Left out of the score") for span in explanation.ignored
    ]
    if assessment := getattr(explanation, "assessment", None):
        marks += response_marks(assessment)
    return highlight(text, marks)


@register.inclusion_tag("reports/key_ideas.html")
def key_ideas(
    explanation: "Explanation", item: Item | None = None, *, brief: bool = False, mark_url: str = ""
) -> dict[str, Any]:
    """The key to `marked`: each finding and its reason. `brief` leaves out what is only for teachers."""
    every = markable(explanation) if mark_url else _shown(explanation)
    shown = [each._replace(key=_MARK_KEYS[at : at + 1]) for at, each in enumerate(every)]
    # A long rubric's other ideas would bury those that the response has, or nearly has.
    far = [
        each
        for each in shown
        if each.finding.verdict == "absent"
        and not (each.finding.reason or each.is_unsure)
        and (brief or each.idea.coverage < _NEARLY)
    ]
    folded = far if len(far) > _MOST_MISSED_SHOWN and not mark_url else []
    shown = [each for each in shown if each not in folded]
    return {
        "explanation": explanation,
        "shown": shown,
        "folded": folded,
        "item": item,
        "brief": brief,
        "mark_url": mark_url,
    }


@register.inclusion_tag("reports/evidence.html")
def evidence(
    text: str,
    explanation: "Explanation",
    item: Item | None = None,
    *,
    score: bool = True,
    brief: bool = False,
    mark_url: str = "",
) -> dict[str, Any]:
    """With `item`, ideas and patterns link to its workbench. `brief` leaves out repairs and points."""
    labels = {idea.idea: idea.label for idea in explanation.ideas}
    patterns = sorted(explanation.patterns, key=lambda pattern: -pattern.points)
    return {
        "text": text,
        "explanation": explanation,
        "machine": explanation.machine,
        "ignored": [text[span.start : span.end] for span in explanation.ignored],
        "patterns": [(pattern, labels.get(pattern.idea, "")) for pattern in patterns],
        "item": item,
        "show_score": score,
        "mark_url": mark_url,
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
