"""Downloads: scores in the user's own file, totals and gradebooks, regexes, and models."""

from io import BytesIO

from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from authoring.forms.errors import first_error
from authoring.forms.exports import DownloadForm, standing_imports
from authoring.forms.numbers import number
from authoring.models import Run
from authoring.permissions import Action, Request, get_item, get_project, get_run, readable
from authoring.services.exports.regexes import regex_lines
from authoring.services.imports.values import outcome_of
from authoring.services.referrals import tallies
from authoring.services.workbenches import current_scheme
from authoring.views.downloads import attachment, download_model, download_table
from scoring import InputError

_RECENT_IMPORTS = 30


@require_safe
def exports(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.EXPORT)
    item, batch = (request.GET.get(name, "") for name in ("item", "import"))
    imports = standing_imports(request, project).select_related("item").defer("header", "choices")
    asked = imports.filter(pk=number(batch, 0)).first()
    recent = [
        each for each in imports[:_RECENT_IMPORTS] if not item or item in map(str, outcome_of(each).items)
    ]
    newest = Run.objects.filter(item=OuterRef("pk"), model__isnull=False).order_by("-pk").values("pk")[:1]
    items = list(project.items.order_by("pk").annotate(newest_run=Subquery(newest)))
    counts = tallies(items, readable(request))
    chosen = outcome_of(asked).items if asked else [each.pk for each in items if item in ("", str(each.pk))]
    offered = [asked] if asked else recent
    in_files = {*chosen, *(pk for each in offered for pk in outcome_of(each).items)}
    context = {
        "project": project,
        "items": items,
        "tallies": [(each, counts[each.pk]) for each in items],
        "waiting": sum(counts[pk].waiting for pk in in_files if pk in counts),
        "in_sample": sum(counts[pk].in_sample for pk in in_files if pk in counts),
        "chosen": chosen,
        "imports": offered,
        "asked": asked,
    }
    return render(request, "exports/exports.html", context)


@require_safe
def download(request: Request, project_id: int) -> HttpResponseBase:
    project = get_project(request, project_id, Action.EXPORT)
    form = DownloadForm(request.GET, request=request, project=project)
    try:
        if not form.is_valid():
            raise InputError(first_error(form))
        return download_table(request, project, form.cleaned_data)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("exports", project.pk)


@require_safe
def regexes(request: Request, item_id: int) -> FileResponse:
    item = get_item(request, item_id, Action.EXPORT)
    text = "\n".join(regex_lines(item.name, current_scheme(item))) + "\n"
    return attachment(BytesIO(text.encode()), f"{item.name} regexes.txt", "text/plain; charset=utf-8")


@require_safe
def model_file(request: Request, run_id: int) -> FileResponse:
    return download_model(request, get_run(request, run_id, Action.EXPORT))
