"""Files as replies, for the pages and the API alike."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import PurePath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.http import FileResponse

from authoring.models import Project, Response, Run, User
from authoring.services.audit import audit_export
from authoring.services.blobs import read_blob
from authoring.services.exports.rows import item_rows, own_file_rows, response_rows
from authoring.services.exports.totals import feedback, identities, is_part_of_a_quiz, student_totals
from authoring.services.loaded import model_blob_id
from authoring.services.model_files import MODEL_SUFFIX
from scoring.formats import (
    XLSX_TYPE,
    GradebookEntry,
    canvas_rows,
    moodle_rows,
    partial_title,
    points_possible,
    totals_rows,
    write_csv,
    write_xlsx,
)

# A larger file is put together on the disk, which may be full.
_IN_MEMORY = 50_000_000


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
    audit_export(actor=actor, project=project, action="Exported a table", detail=asked["table"])
    file.seek(0)
    return attachment(file, name, content_type)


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
    if table == "totals":
        return f"{title} totals", totals_rows(students, maxima)
    known, told = identities(items, students), feedback(items, responses) if table == "moodle" else {}
    grades = [GradebookEntry(known[each.key], each.total, told.get(each.key, "")) for each in students]
    heading = partial_title(title) if is_part_of_a_quiz(items) else title
    if table == "canvas":
        return f"{title} for Canvas", canvas_rows(grades, heading, points_possible(students, maxima))
    return f"{title} for Moodle", moodle_rows(grades, heading)


def download_model(run: Run, actor: User) -> FileResponse:
    data = read_blob(model_blob_id(run))
    audit_export(actor=actor, project=run.item.project, action="Exported a model", detail=f"Run {run.pk}")
    return attachment(BytesIO(data), run.item.name + MODEL_SUFFIX, "application/octet-stream")


def attachment(file: IO[bytes], name: str, content_type: str) -> FileResponse:
    safe = re.sub(r'[\\/:*?"<>|\x00-\x1f]+', " ", name).strip()[-150:]
    return FileResponse(file, as_attachment=True, filename=safe, content_type=content_type)
