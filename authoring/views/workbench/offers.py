"""The edits that would settle where an idea's patterns and its meaning disagree."""

from typing import TYPE_CHECKING, Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from authoring.permissions import Request, get_item
from authoring.views.workbench.opening import open_scheme
from scoring import patterns

if TYPE_CHECKING:
    from scoring.patterns import Edit, Idea


@require_safe
def offers(request: Request, item_id: int) -> HttpResponse:
    """Fetched after the idea's page, which so never waits for the inference model."""
    opened = open_scheme(get_item(request, item_id))
    idea = opened.version.ideas.get(request.GET.get("idea", ""))
    if idea is None or idea.criterion:
        return HttpResponse()
    found, rows = opened.workbench.offers(opened.log.edits, idea.id), []
    for offer in found.offers:
        button, about = _form_for(offer.edit, idea)
        rows.append((offer, button, reverse("scheme_edit", args=[item_id], query=about)))
    context = {"item": opened.item, "idea": idea, "found": found, "rows": rows}
    return render(request, "workbench/offers.html", context)


def _form_for(edit: "Edit", idea: "Idea") -> tuple[str, dict[str, Any]]:
    """What the button says, and the form that it opens, filled in."""
    match edit:
        case patterns.DecideAlternative():
            about = {"word": edit.word, "text": edit.alternative, "decision": edit.decision}
            button = f"{edit.decision.title()} “{edit.alternative}” for “{edit.word}”"
            return button, {"do": "alternative", **about}
        case patterns.RequireWord():
            word = next(each for each in idea.graphs[edit.wording].words if each.id == edit.word)
            button = f"Make “{word.text}” {'required' if edit.required else 'optional'}"
            return button, {"do": "word", "idea": idea.id, "wording": edit.wording, "word": word.id}
        case patterns.SetOrder():
            name = "ordered" if edit.same_sentence is None else "same_sentence"
            wanted = getattr(edit, name)
            what = "the order of its words" if name == "ordered" else "one sentence"
            about = {"idea": idea.id, "wording": str(edit.wording), name: "on" * wanted}
            return f"{'Require' if wanted else 'Stop requiring'} {what}", {"do": "order", **about}
    assert isinstance(edit, patterns.AddIdea)
    return "Add these words as another wording", {"do": "add-idea", "role": idea.id, "text": edit.text}
