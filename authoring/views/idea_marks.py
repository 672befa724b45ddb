"""A response's findings while it is being reviewed, where one key press marks a key idea."""

from typing import TYPE_CHECKING, Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods
from msgspec.structs import replace

from authoring.models import Response
from authoring.models.runs import unfinished_samples
from authoring.permissions import ALLOWED, Action, Request, get_response
from authoring.services.idea_marks import mark_idea
from authoring.services.loaded import model_of
from authoring.services.set_aside import in_test_set
from authoring.services.values import edit_values
from authoring.views.hand_scoring import require_rater
from scoring import InputError, patterns
from scoring.meaning import Finding

if TYPE_CHECKING:
    from scoring.training import Explanation


@require_http_methods(["GET", "HEAD", "POST"])
def findings(request: Request, response_id: int, run_id: int) -> HttpResponse:
    """Fetched after its page, which so never waits for a model to load."""
    response = get_response(request, response_id)
    run = get_object_or_404(response.item.runs.defer("scheme", "report"), pk=run_id)
    if unfinished_samples().filter(response=response).exists():
        raise Http404
    is_aside = in_test_set(response)
    if request.method == "POST":
        require_rater(request)
        if is_aside:
            raise InputError("This response is set aside to test models, so its ideas cannot be marked.")
        mark_idea(
            item=response.item,
            responses=[response.pk],
            scheme=model_of(run).scheme(run.item_key),
            idea=request.POST.get("idea", ""),
            states=request.POST.get("states") == "yes",
            actor=request.user,
        )
    may_mark = (
        not is_aside and response.text.strip() and {Action.REVIEW, Action.GRADE} & set(ALLOWED[request.role])
    )
    context: dict[str, Any] = {
        "item": response.item,
        "text": response.text,
        "bare": "bare" in request.GET,
        "mark_url": request.get_full_path() if may_mark else "",
    }
    try:
        context["explanation"] = _with_marks(model_of(run).explain(run.item_key, response.text), response)
    except InputError as error:
        context["error"] = str(error)
    return render(request, "reports/case.html#evidence", context)


def _with_marks(explanation: "Explanation", response: Response) -> "Explanation":
    """A model knows only the marks from before it was trained."""
    marks: dict[str, patterns.Mark] = {}
    for edit in edit_values(response.item):
        if isinstance(edit, patterns.AddMark):
            marks[edit.mark.id] = edit.mark
        elif isinstance(edit, patterns.RemoveMark):
            marks.pop(edit.mark, None)
    states = {
        mark.idea: mark.expresses for mark in marks.values() if mark.text.split() == response.text.split()
    }

    def ruled(finding: Finding) -> Finding:
        if (stated := states.get(finding.idea)) is None:
            return finding
        return Finding(
            idea=finding.idea,
            verdict="stated" if stated else "absent",
            probability=float(stated),
            decided_by="person",
            spans=finding.spans if stated else (),
        )

    return replace(explanation, ideas=tuple(replace(i, finding=ruled(i.finding)) for i in explanation.ideas))
