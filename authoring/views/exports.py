"""Downloads: scores in the user's own file, totals and gradebooks, regexes, and models."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import PurePath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from authoring.forms.exports import DownloadForm, standing_imports
from authoring.models import Project, Response, Run, User
from authoring.permissions import Action, Request, get_item, get_project, get_run
from authoring.services.audit import audit
from authoring.services.benches import current_scheme
from authoring.services.blobs import read_blob
from authoring.services.exports.regexes import regex_lines
from authoring.services.exports.rows import item_rows, own_file_rows, response_rows
from authoring.services.exports.totals import feedback, student_totals
from authoring.services.imports.values import outcome_of
from authoring.services.loaded import model_blob_id
from authoring.services.model_files import MODEL_SUFFIX
from authoring.services.referrals import tallies
from scoring.errors import InputError
from scoring.formats.gradebooks import canvas_rows, moodle_rows, totals_rows
from scoring.formats.writing import XLSX_TYPE, write_csv, write_xlsx

_IN_MEMORY = 10_000_000
_RECENT_IMPORTS = 30


@require_safe
def exports(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.EXPORT)
    item, batch = (request.GET.get(name, "") for name in ("item", "import"))
    imports = standing_imports(project).select_related("item").defer("header", "choices")
    asked = imports.filter(pk=batch).first() if batch.isdecimal() else None
    recent = [
        each for each in imports[:_RECENT_IMPORTS] if not item or item in map(str, outcome_of(each).items)
    ]
    newest = Run.objects.filter(item=OuterRef("pk"), model__isnull=False).order_by("-pk").values("pk")[:1]
    items = list(project.items.order_by("pk").annotate(newest_run=Subquery(newest)))
    counts = tallies(items)
    chosen = outcome_of(asked).items if asked else [each.pk for each in items if item in ("", str(each.pk))]
    context = {
        "project": project,
        "items": items,
        "tallies": [(each, counts[each.pk]) for each in items],
        "waiting": sum(counts[pk].waiting for pk in chosen if pk in counts),
        "chosen": chosen,
        "imports": [asked] if asked else recent,
        "asked": asked,
    }
    return render(request, "exports/exports.html", context)


@require_safe
def download(request: Request, project_id: int) -> HttpResponseBase:
    project = get_project(request, project_id, Action.EXPORT)
    form = DownloadForm(request.GET, project=project)
    try:
        if not form.is_valid():
            raise InputError(str(next(iter(form.errors.values()))[0]))
        return download_table(project, form.cleaned_data, request.user)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("exports", project.pk)


def download_table(project: Project, asked: dict[str, Any], actor: User) -> FileResponse:
    """The whole file is written before any of it is sent, so a failure cannot pass for a short file."""
    name, rows = _table(project, asked)
    gradebook = asked["table"] in ("canvas", "moodle")
    file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115  The response closes it.
    if asked["format"] == "xlsx" and not gradebook:
        write_xlsx(file, rows)
        name, content_type = f"{name}.xlsx", XLSX_TYPE
    else:
        write_csv(file, rows, for_excel=not gradebook)
        name, content_type = f"{name}.csv", "text/csv; charset=utf-8"
    audit(actor=actor, project=project, action="Exported a table", detail=asked["table"])
    file.seek(0)
    return _attachment(file, name, content_type)


def _table(project: Project, asked: dict[str, Any]) -> tuple[str, Iterable[Sequence[str]]]:
    table, batch = asked["table"], asked["import"]
    if table == "own":
        return f"{PurePath(batch.file_name.partition(' + ')[0]).stem} scored", own_file_rows(batch)
    items = list(asked["item"])
    title = asked["title"] or (items[0].name if len(items) == 1 else project.name)
    if table in ("items", "responses"):
        return f"{title} {table}", (item_rows if table == "items" else response_rows)(items)
    responses = Response.objects.filter(item__in=items)
    if batch:
        responses = responses.filter(student__in=batch.rows.values("student"))
    students, maxima = student_totals(items, responses), {item.name: item.max_score for item in items}
    if table == "canvas":
        return f"{title} for Canvas", canvas_rows(students, maxima, title)
    if table == "moodle":
        return f"{title} for Moodle", moodle_rows(students, feedback(items, responses), title)
    return f"{title} totals", totals_rows(students, maxima)


@require_safe
def regexes(request: Request, item_id: int) -> FileResponse:
    item = get_item(request, item_id, Action.EXPORT)
    text = "\n".join(regex_lines(item.name, current_scheme(item))) + "\n"
    return _attachment(BytesIO(text.encode()), f"{item.name} regexes.txt", "text/plain; charset=utf-8")


@require_safe
def model_file(request: Request, run_id: int) -> FileResponse:
    return download_model(get_run(request, run_id, Action.EXPORT), request.user)


def download_model(run: Run, actor: User) -> FileResponse:
    data = read_blob(model_blob_id(run))
    audit(actor=actor, project=run.item.project, action="Exported a model", detail=f"Run {run.pk}")
    return _attachment(BytesIO(data), run.item.name + MODEL_SUFFIX, "application/octet-stream")


def _attachment(file: IO[bytes], name: str, content_type: str) -> FileResponse:
    safe = re.sub(r'[\\/:*?"<>|\x00-\x1f]+', " ", name).strip()[-150:]
    return FileResponse(file, as_attachment=True, filename=safe, content_type=content_type)
