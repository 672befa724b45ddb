"""Teaching from responses, and trying one out."""

from typing import TYPE_CHECKING, Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from authoring.permissions import Request, get_item
from authoring.services.loaded import model_of
from authoring.templatetags.pages import Highlight
from authoring.views.paging import paginate
from authoring.views.workbench.opening import OpenScheme, open_scheme, workbench_page
from scoring import InputError
from scoring.items import MAX_RESPONSE_CHARACTERS
from scoring.patterns import Idea

if TYPE_CHECKING:
    from scoring.workbench import Matches, ResponseFilter, Version

PER_PAGE = 15
_SHOWS: "dict[str, ResponseFilter]" = {"missed": "missed", "doubtful": "doubtful", "all": "all"}


@workbench_page("workbench/responses.html")
def responses(request: Request, opened: OpenScheme) -> dict[str, Any]:
    from scoring.workbench import rank_responses

    version = opened.version
    idea = version.ideas.get(request.GET.get("idea", ""))
    show = _SHOWS.get(request.GET.get("show", ""), "missed")
    if wanted := request.GET.get("response"):
        rows = [row for row, each in enumerate(version.responses) if each.id == wanted]
    else:
        rows = rank_responses(version, idea, show, request.GET.get("search", "").strip())
    page = paginate(request, rows, PER_PAGE)
    return {
        "idea": idea,
        "show": show,
        "page": page,
        "shown_responses": [shown_response(version, row, idea) for row in page],
    }


def shown_response(version: "Version", row: int, idea: Idea | None) -> dict[str, Any]:
    """A response, marked with the idea or its nearest words, or else with every idea found."""
    from scoring.workbench import find_matches, partial_match

    shown = {"response": version.responses[row], "marked": float(version.table_scores[row])}
    if idea is None:
        matches = find_matches(version, version.responses[row].text[:MAX_RESPONSE_CHARACTERS])
        return {**shown, "highlights": _highlights(matches), "found": [each for each, _ in matches.ideas]}
    if version.rows(idea)[row]:
        kind = "wrong" if idea.misconception else "found"
        spans = version.spans(row, idea)
        return {**shown, "highlights": [Highlight(s.start, s.end, kind) for s in spans], "found": [idea]}
    example, lacking = partial_match(version, row, idea)
    highlights = [Highlight(span.start, span.end, "note") for span in example.spans]
    return {**shown, "highlights": highlights, "missed": True, "lacking": lacking}


@require_POST
def try_response(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id)
    text = request.POST.get("text", "")
    if len(text) > MAX_RESPONSE_CHARACTERS:
        raise InputError(f"A response may have at most {MAX_RESPONSE_CHARACTERS:,} characters.")
    if not text.strip():
        return HttpResponse()
    opened = open_scheme(item)
    run = item.published().first()
    context: dict[str, Any] = {
        "item": item,
        "text": text,
        "judged": opened.workbench.judge(opened.log.edits, text),
    }
    try:
        context["explanation"] = model_of(run).explain(run.item_key, text) if run else None
    except InputError as error:
        context["no_model"] = str(error)
    return render(request, "workbench/tried.html", context)


def _highlights(matches: "Matches") -> list[Highlight]:
    marks = [
        Highlight(span.start, span.end, "wrong" if idea.misconception else "found", idea.label)
        for idea, spans in matches.ideas
        for span in spans
    ]
    return marks + [
        Highlight(each.span.start, each.span.end, "repair", f"Read as “{each.repaired}”")
        for each in matches.repairs
    ]
