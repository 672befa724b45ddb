"""An upload that waits for its preview to be confirmed."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import TypeVar

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from authoring.models import Assignment, Import, Item, Job, Project, SchoolClass, User
from authoring.services.blobs import drop_unused_blobs, read_blob, store_blob
from authoring.services.imports.values import Choices, choices_of, stored_choices
from scoring import InputError
from scoring.formats import (
    Table,
    is_grades_report,
    is_items_table,
    item_rows,
    one_line,
    read_tables,
    response_tables,
)

DRAFT_LIFE = timedelta(days=1)
_MOODLE_REPORTS_TRIED = 50

Content = TypeVar("Content")


def read_upload(
    files: Iterable[tuple[str, bytes]],
    *,
    prefer: Import.Kind = Import.Kind.RESPONSES,
    earlier: QuerySet[Import] | None = None,
) -> tuple[Import.Kind, list[Table]]:
    """The tables of one file, or of Moodle's two reports, and what they hold. A workbook may hold both.

    Moodle's Grades report alone is joined to its Responses report, if that is among the `earlier` imports.
    """
    each = [read_tables(data, name) for name, data in files]
    tables = [table for found in each for table in found]
    if len(each) - any(map(is_grades_report, tables)) > 1:
        raise InputError("Upload one file at a time. Only Moodle's Responses and Grades reports go together.")
    if earlier is not None and len(tables) == 1 and is_grades_report(tables[0]):
        for responses in _moodle_reports(earlier):
            with suppress(InputError):
                return Import.Kind.RESPONSES, response_tables([responses, *tables])
    of_items = [table for table in tables if is_items_table(table)]
    if of_items and (prefer == Import.Kind.ITEMS or len(of_items) == len(tables)):
        item_rows(of_items[0])  # Refuses a table that lacks a column, before it is kept.
        return Import.Kind.ITEMS, of_items[:1]
    return Import.Kind.RESPONSES, response_tables(tables)


def _moodle_reports(imports: QuerySet[Import]) -> Iterator[Table]:
    """The newest Responses reports, as they were before any Grades report was joined to them."""
    reports = imports.filter(state=Import.State.DONE, choices__columns__layout="moodle").order_by("-pk")
    for batch in reports[:_MOODLE_REPORTS_TRIED]:
        columns = choices_of(batch).columns
        marks = {question.score for question in columns.questions} if columns else set()
        kept = [at for at in range(len(batch.header)) if at not in marks]
        rows = [
            [cells[at] for at in kept] for cells in batch.rows.order_by("pk").values_list("cells", flat=True)
        ]
        yield Table(batch.file_name.partition(" + ")[0], [batch.header[at] for at in kept], rows)


def start_draft(
    *,
    project: Project,
    kind: Import.Kind,
    name: str,
    content: object,
    actor: User,
    item: Item | None = None,
    school_class: SchoolClass | None = None,
    assignment: Assignment | None = None,
    choices: Choices | None = None,
) -> Import:
    abandoned = Import.objects.filter(created_at__lt=timezone.now() - DRAFT_LIFE)
    discard_drafts(abandoned.exclude(job__state__in=Job.ACTIVE))
    packed = zlib.compress(msgspec.msgpack.encode(content), 1)
    with transaction.atomic():
        return Import.objects.create(
            project=project,
            item=item,
            school_class=school_class,
            assignment=assignment,
            choices=stored_choices(choices) if choices else {},
            kind=kind,
            file_name=one_line(name, 255),
            blob=store_blob(project, packed),
            created_by=actor,
        )


def draft_content(batch: Import, shape: type[Content]) -> Content:
    if batch.blob_id is None:
        raise InputError("This upload is no longer kept. Upload the file again.")
    return msgspec.msgpack.decode(zlib.decompress(read_blob(batch.blob_id)), type=shape)


def draft_tables(batch: Import) -> Sequence[Table]:
    return draft_content(batch, list[Table])


def chosen_table(tables: Sequence[Table], choices: Choices) -> Table:
    table = tables[choices.table]
    return table.without_header() if choices.no_header else table


def save_choices(batch: Import, choices: Choices) -> None:
    batch.choices = stored_choices(choices)
    Import.objects.filter(pk=batch.pk, state=Import.State.DRAFT).update(choices=batch.choices)


@transaction.atomic
def discard_drafts(imports: QuerySet[Import]) -> None:
    drafts = imports.filter(state=Import.State.DRAFT)
    blobs = list(drafts.values_list("blob_id", flat=True))
    drafts.delete()
    drop_unused_blobs(blobs)
