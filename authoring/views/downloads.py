"""Files as replies, for the pages and the API alike."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import PurePath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.core.exceptions import PermissionDenied
from django.http import FileResponse

from authoring.models import Assignment, Item, Project, Question, Response, Run, SchoolClass
from authoring.permissions import Request, hidden_assignments, readable, visible_classes
from authoring.services.audit import audit_export
from authoring.services.blobs import read_blob
from authoring.services.exports.rows import item_rows, own_file_rows, response_rows
from authoring.services.exports.totals import (
    Totals,
    assignment_totals,
    class_rows,
    gradebook_entries,
    item_totals,
    totals_rows,
)
from authoring.services.grades import grade_sheet
from authoring.services.loaded import model_blob_id
from authoring.services.model_files import MODEL_SUFFIX
from scoring.formats import (
    XLSX_TYPE,
    canvas_rows,
    moodle_rows,
    partial_title,
    write_csv,
    write_xlsx,
)

# A larger file is put together on the disk, which may be full.
_IN_MEMORY = 50_000_000


def download_table(request: Request, project: Project, asked: dict[str, Any]) -> FileResponse:
    """One of a project's tables, with the responses that she may read."""
    table, batch = asked["table"], asked["import"]
    if table == "own":
        name = PurePath(batch.file_name.partition(" + ")[0]).stem
        return send_table(request, project, f"{name} scored", own_file_rows(batch), table, asked["format"])
    items = list(asked["item"])
    title = asked["title"] or (items[0].name if len(items) == 1 else project.name)
    if table in ("items", "responses"):
        responses = Response.objects.filter(readable(request))
        rows = item_rows(items) if table == "items" else response_rows(items, responses)
        return send_table(request, project, f"{title} {table}", rows, table, asked["format"])
    totals = item_totals(items, visible_classes(request), batch)
    return send_totals(request, project, title, totals, table, asked["format"])


def download_assignment(
    request: Request, assignment: Assignment, table: str, file_format: str
) -> FileResponse:
    """Its `responses`, its `totals`, or its grades for `canvas` or `moodle`."""
    project, sheet = assignment.school_class.project, grade_sheet(assignment)
    if table != "responses":
        return send_totals(request, project, assignment.title, assignment_totals(sheet), table, file_format)
    items = [question.item for question in sheet.questions if question.item]
    rows = response_rows(items, Response.objects.filter(attempt__assignment=assignment))
    return send_table(request, project, f"{assignment} responses", rows, table, file_format)


def download_class(request: Request, school_class: SchoolClass, file_format: str) -> FileResponse:
    return send_table(
        request, school_class.project, str(school_class), class_rows(school_class), "class", file_format
    )


def send_totals(
    request: Request, project: Project, title: str, totals: Totals, table: str, file_format: str
) -> FileResponse:
    if table == "totals":
        return send_table(request, project, f"{title} totals", totals_rows(totals), table, file_format)
    grades = gradebook_entries(totals, with_feedback=table == "moodle")
    heading = partial_title(title) if totals.is_partial else title
    rows = (
        canvas_rows(grades, heading, totals.possible) if table == "canvas" else moodle_rows(grades, heading)
    )
    return send_table(request, project, f"{title} for {table.capitalize()}", rows, table, "csv")


def send_table(
    request: Request, project: Project, name: str, rows: Iterable[Sequence[str]], table: str, file_format: str
) -> FileResponse:
    """The whole file is written before any of it is sent, so a failure cannot pass for a short file."""
    file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115  The response closes it.
    if file_format == "xlsx":
        write_xlsx(file, rows)
        name, content_type = f"{name}.xlsx", XLSX_TYPE
    else:
        write_csv(file, rows, for_excel=table not in ("canvas", "moodle"))
        name, content_type = f"{name}.csv", "text/csv; charset=utf-8"
    audit_export(actor=request.user, project=project, action="Exported a table", detail=table)
    file.seek(0)
    return attachment(file, name, content_type)


def download_model(request: Request, run: Run) -> FileResponse:
    """One file serves all the items of a unit, so she must be able to see every class that any has."""
    served = Item.objects.filter(runs__model=model_blob_id(run))
    if hidden_assignments(request, Question.objects.filter(item__in=served)):
        raise PermissionDenied("It holds the words of a class that you cannot see. Ask an admin for it.")
    data = read_blob(model_blob_id(run))
    audit_export(
        actor=request.user, project=run.item.project, action="Exported a model", detail=f"Run {run.pk}"
    )
    return attachment(BytesIO(data), run.item.name + MODEL_SUFFIX, "application/octet-stream")


def attachment(file: IO[bytes], name: str, content_type: str) -> FileResponse:
    safe = re.sub(r'[\\/:*?"<>|\x00-\x1f]+', " ", name).strip()[-150:]
    return FileResponse(file, as_attachment=True, filename=safe, content_type=content_type)
