"""The evidence for one alternative, and the queue of undecided ones."""

from typing import TYPE_CHECKING, Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from authoring.forms.numbers import number
from authoring.permissions import Request, get_item
from authoring.services.edits import prepared
from authoring.templatetags.workbench import tone
from authoring.views.workbench.opening import OpenScheme, open_scheme, workbench_page
from scoring import InputError
from scoring.patterns import DecideAlternative, normal_phrase

if TYPE_CHECKING:
    from scoring.workbench import Suggestion

EXAMPLES = 4
UPCOMING = 8


@require_safe
def alternative(request: Request, item_id: int) -> HttpResponse:
    opened = open_scheme(get_item(request, item_id))
    head = request.GET.get("word", "")
    if head not in opened.version.classes:
        raise InputError("That word is no longer in the scheme. Reload the page to see it as it is now.")
    suggestion = opened.suggestions.find(head, normal_phrase(request.GET.get("text", "")))
    return render(
        request, "workbench/alternative.html", {"item": opened.item, **_evidence(opened, suggestion)}
    )


@workbench_page("workbench/queue.html")
def queue(request: Request, opened: OpenScheme) -> dict[str, Any] | HttpResponse:
    """The order is that of the scheme at entry `since`, so that it holds still while she works."""
    if "since" not in request.GET:
        return redirect(f"{request.path}?since={opened.log.last}")
    ordered = opened.workbench.suggestions(
        opened.at(number(request.GET["since"], opened.log.last)).edits
    ).queue
    classes = opened.version.classes
    decided = {(c.head, a.text) for c in classes.values() for a in c.alternatives if a.status != "suggested"}
    # A word that has since been accepted for another head is read as that one, so there is nothing to ask.
    taken = opened.version.reader.replacements
    left = [
        (at, each)
        for at, each in enumerate(ordered)
        if each.head in opened.suggestions.tags
        and (each.head, each.text) not in decided
        and each.text not in taken
    ]
    start = number(request.GET.get("at"), 0)
    ahead = [(at, each) for at, each in left if at >= start]
    context = {"total": len(ordered), "done": len(ordered) - len(left), "left": len(left)}
    if not ahead:
        return context
    at, first = ahead[0]
    return {
        **context,
        **_evidence(opened, opened.suggestions.find(first.head, first.text)),
        "next": at + 1,
        "previous": max((earlier for earlier, _ in left if earlier < at), default=None),
        "upcoming": ahead[1 : 1 + UPCOMING],
    }


def _evidence(opened: OpenScheme, suggestion: "Suggestion") -> dict[str, Any]:
    """With a preview of the decision that would turn it around."""
    from scoring.workbench import preview_edits

    counts = suggestion.status in ("suggested", "accepted")
    edit = DecideAlternative(
        word=suggestion.head, alternative=suggestion.text, decision="reject" if counts else "accept"
    )
    [(ready, _)] = prepared(opened.workbench, opened.log, [edit])
    shown = preview_edits(opened.version, opened.workbench.version((*opened.log.edits, ready)))
    return {
        "suggestion": suggestion,
        "ideas": opened.suggestions.ideas_with(suggestion.head),
        "examples": opened.workbench.usage.examples(suggestion.alternative, EXAMPLES),
        "decision": edit.decision,
        "preview": shown,
        "advice": {"good": edit.decision, "bad": "accept" if counts else "reject"}.get(tone(shown.gain)),
        "seen": opened.log.last,
    }
