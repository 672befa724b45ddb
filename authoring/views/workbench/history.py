"""An item's history, how it differs from the published model, and what its edits changed."""

from io import BytesIO
from typing import Any

import msgspec
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from authoring.forms.numbers import number
from authoring.permissions import Action, Request, get_item
from authoring.services import edits
from authoring.services.edit_effects import ScoreChanges, actions, earlier_run
from authoring.services.going_live import ask_to_retrain
from authoring.services.item_files import export_item
from authoring.views.paging import paginate
from authoring.views.workbench.editing import refused, saved
from authoring.views.workbench.opening import OpenScheme, open_scheme, workbench_page
from scoring import InputError
from scoring.formats import ITEM_FILE_SUFFIX
from scoring.patterns import Scheme

EFFECTS_PER_PAGE = 8


@workbench_page("workbench/history.html", runs_regexes=False)
def history(request: Request, opened: OpenScheme) -> dict[str, Any]:
    """It reads no response, so that a regex which has become too slow can be undone."""
    entries = opened.item.edits.filter(part_of=None).select_related("created_by", "undone_by")
    page = paginate(request, entries.defer("data", "undone_by__data").order_by("-pk"))
    live = opened.item.published().values_list("last_edit_id", flat=True).first()
    return {"page": page, "entries": [(each, opened.lapsed.get(each.pk)) for each in page], "live": live or 0}


@require_POST
def undo(request: Request, item_id: int) -> HttpResponse:
    opened = open_scheme(get_item(request, item_id, Action.EDIT_SCHEME))
    entry = get_object_or_404(opened.item.edits, pk=number(request.POST.get("entry"), 0), part_of=None)
    seen = number(request.POST.get("seen"), opened.log.last)
    try:
        undone = edits.undo(
            item=opened.item, workbench=opened.workbench, entry=entry, actor=request.user, seen=seen
        )
    except InputError as error:
        return refused(request, error)
    messages.success(request, f"{undone.summary}.")
    return saved()


@workbench_page("workbench/difference.html")
def difference(request: Request, opened: OpenScheme) -> dict[str, Any]:
    from scoring.workbench import scheme_difference

    run = opened.item.published().first()
    old = msgspec.convert(run.scheme, Scheme) if run else opened.workbench.suggested.scheme
    return {"run": run, "differences": scheme_difference(old, opened.version.scheme)}


@workbench_page("workbench/changes.html")
def changes(request: Request, opened: OpenScheme) -> dict[str, Any]:
    runs = opened.item.runs.filter(finished_at__isnull=False, last_edit_id__gt=0).defer("scheme", "report")
    run = runs.filter(pk=number(request.GET.get("run"), 0)).first() or runs.order_by("pk").last()
    if run is None or (earlier := earlier_run(run)) is None:
        return {"run": run}
    log, comparison = opened.at(run.last_edit_id), ScoreChanges(earlier, run)
    page = paginate(request, actions(opened.at(earlier.last_edit_id), log), EFFECTS_PER_PAGE)
    return {
        "run": run,
        "earlier": earlier,
        "comparison": comparison,
        "page": page,
        "effects": [comparison.effect(opened.workbench, log, action) for action in page],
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
    return FileResponse(file, as_attachment=True, filename=(slugify(item.name) or "item") + ITEM_FILE_SUFFIX)
