"""An item's history, how it differs from the published model, and what its edits changed."""

from io import BytesIO
from typing import Any

import msgspec
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from authoring.forms.numbers import number
from authoring.permissions import Action, Request, get_item
from authoring.services import edits
from authoring.services.edit_effects import Comparison, actions, earlier_run
from authoring.services.going_live import ask_to_retrain
from authoring.services.item_files import export_item
from authoring.views.paging import paginate
from authoring.views.workbench.desk import Desk, workbench_page
from authoring.views.workbench.editing import saved
from scoring.formats import SUFFIX
from scoring.patterns import Scheme

EFFECTS_PER_PAGE = 8


@require_safe
def history(request: Request, item_id: int) -> HttpResponse:
    """It needs no workbench, so an edit can be undone even if the scheme cannot be read."""
    item = get_item(request, item_id)
    entries = item.edits.filter(part_of=None).select_related("created_by", "undone_by")
    page = paginate(request, entries.defer("data", "undone_by__data").order_by("-pk"))
    live = item.published().values_list("last_edit_id", flat=True).first()
    return render(request, "workbench/history.html", {"item": item, "page": page, "live": live or 0})


@require_POST
def undo(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.EDIT_SCHEME)
    entry = get_object_or_404(item.edits, pk=number(request.POST.get("entry"), 0), part_of=None)
    messages.success(request, f"{edits.undo(item=item, entry=entry, actor=request.user).summary}.")
    return saved()


@workbench_page("workbench/difference.html")
def difference(request: Request, desk: Desk) -> dict[str, Any]:
    from scoring.workbench import difference

    run = desk.item.published().first()
    old = msgspec.convert(run.scheme, Scheme) if run else desk.bench.suggested.scheme
    return {"run": run, "differences": difference(old, desk.version.scheme)}


@workbench_page("workbench/changes.html")
def changes(request: Request, desk: Desk) -> dict[str, Any]:
    runs = desk.item.runs.filter(finished_at__isnull=False, last_edit_id__gt=0).defer("scheme", "report")
    run = runs.filter(pk=number(request.GET.get("run"), 0)).first() or runs.order_by("pk").last()
    if run is None or (earlier := earlier_run(run)) is None:
        return {"run": run}
    log, comparison = desk.at(run.last_edit_id), Comparison(earlier, run)
    page = paginate(request, actions(desk.at(earlier.last_edit_id), log), EFFECTS_PER_PAGE)
    return {
        "run": run,
        "earlier": earlier,
        "comparison": comparison,
        "page": page,
        "effects": [comparison.effect(desk.bench, log, action) for action in page],
    }


@require_POST
def ask(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.EDIT_SCHEME)
    ask_to_retrain(item=item, actor=request.user)
    messages.success(request, "The project's admins will see your request on the project's page.")
    return saved() if request.htmx else redirect(item)


@require_safe
def export(request: Request, item_id: int) -> FileResponse:
    item = get_item(request, item_id, Action.EXPORT)
    file = BytesIO(export_item(item=item, actor=request.user))
    return FileResponse(file, as_attachment=True, filename=(slugify(item.name) or "item") + SUFFIX)
