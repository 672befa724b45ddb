from typing import Literal

from django.db import transaction
from django.http import FileResponse
from msgspec.structs import replace
from ninja import File, Form, Router, Schema, Status, UploadedFile
from pydantic import Field

from authoring.api.access import (
    Call,
    a_file,
    fetch,
    get_assignment,
    get_class,
    get_item,
    get_project,
    may,
    replies,
)
from authoring.api.fields import Format
from authoring.forms.imports import uploaded
from authoring.models import Import, Job
from authoring.permissions import Action, may_act_as_admin, visible_imports
from authoring.services.imports.drafts import read_upload, start_draft
from authoring.services.imports.running import confirm_import
from authoring.services.imports.undo import action_to_undo, undo_import
from authoring.services.imports.values import Choices, Outcome, choices_of, outcome_of
from authoring.views.downloads import download_table
from scoring.formats import XLSX_TYPE, guess_columns

router = Router(tags=["Imports"])


class Counts(Schema):
    added: int
    updated: int
    unchanged: int
    left_out: int = Field(description="Responses to other items than the one asked for.")
    overlong: int
    marks: int = Field(description="The LMS's own marks that were kept, for questions that it grades.")
    problem_rows: list[int] = Field(description="The rows that were skipped.")
    items: list[int]
    new_items: list[int]


class ImportState(Schema):
    id: int
    file_name: str
    kind: Literal["responses", "items"]
    state: Literal["working", "failed", "draft", "done", "undone"]
    error: str
    counts: Counts
    class_id: int | None = Field(
        alias="school_class_id", description="Null where the file is no class's quiz."
    )
    assignment_id: int | None

    @staticmethod
    def resolve_state(batch: Import) -> str:
        if batch.job and batch.job.is_active:
            return "working"
        stopped = batch.job and batch.job.state != Job.State.DONE and batch.state == Import.State.DRAFT
        return "failed" if stopped else batch.state

    @staticmethod
    def resolve_error(batch: Import) -> str:
        return batch.job.error if batch.job else ""

    @staticmethod
    def resolve_counts(batch: Import) -> Outcome:
        return outcome_of(batch)


class Options(Schema):
    item_id: int | None = Field(None, description="Take only this item's rows.")
    class_id: int | None = Field(
        None, description="The class whose quiz this is. It makes what items it needs."
    )
    assignment_id: int | None = Field(None, description="The assignment to add these attempts to.")
    match_names: bool = Field(
        False, description="Take a row with no known id for the one student of its name."
    )
    zeros_are_scores: bool = Field(False, description="Every answer has been graded in Canvas.")
    skip_problems: bool = Field(False, description="Go on without the rows that have problems.")


def _get_import(call: Call, import_id: int, action: Action) -> Import:
    imports = visible_imports(call).exclude(kind=Import.Kind.RUBRIC).select_related("project", "job")
    return fetch(call, imports, import_id, action)


@router.post("/imports", response=replies(ImportState, 201))
def import_file(request: Call, file: File[UploadedFile], options: Form[Options]) -> Status[Import]:
    """Import a file of responses, or a table of items, with its columns guessed.

    A large one is `working` at first: ask for it again until it is `done` or `failed`.
    """
    project = get_project(request, Action.IMPORT)
    item = None if options.item_id is None else get_item(request, options.item_id, Action.IMPORT)
    name, data = uploaded(file)
    assignment = (
        None
        if options.assignment_id is None
        else get_assignment(request, options.assignment_id, Action.GRADE)
    )
    school_class = None if options.class_id is None else get_class(request, options.class_id, Action.GRADE)
    school_class = assignment.school_class if assignment else school_class
    kind, tables = read_upload([(name, data)], earlier=visible_imports(request).filter(project=project))
    if kind == Import.Kind.ITEMS:
        get_project(request, Action.EDIT_ITEMS)
    columns = replace(guess_columns(tables[0]), unsure=()) if options.zeros_are_scores else None
    choices = Choices(
        columns=columns,
        skip_problems=options.skip_problems,
        may_create=may(request, Action.EDIT_ITEMS),
        as_admin=may_act_as_admin(request),
        for_class=school_class is not None,
        match_names="all" if options.match_names else None,
    )
    with transaction.atomic():
        batch = start_draft(
            project=project,
            kind=kind,
            name=name,
            content=tables,
            actor=request.user,
            item=item,
            school_class=school_class,
            assignment=assignment,
            choices=choices,
        )
        confirm_import(batch, tables, request.user)
    return Status(201, batch)


@router.get("/imports/{int:import_id}", response=replies(ImportState))
def read_import(request: Call, import_id: int) -> Import:
    """An import's state and counts."""
    return _get_import(request, import_id, Action.IMPORT)


@router.post("/imports/{int:import_id}/undo", response=replies(ImportState))
def undo(request: Call, import_id: int) -> Import:
    """Remove what an import added, with any scores given to it since, and put back what it changed."""
    batch = _get_import(request, import_id, Action.IMPORT)
    # What a token's maker imported with her own rights is not the token's own.
    makers = choices_of(batch).may_create and not may(request, Action.EDIT_ITEMS)
    get_project(request, Action.EDIT_ITEMS if makers else action_to_undo(batch, request.user))
    undo_import(batch, request.user)
    return _get_import(request, import_id, Action.IMPORT)


@router.get(
    "/imports/{int:import_id}/export", response=replies(None), openapi_extra=a_file("text/csv", XLSX_TYPE)
)
def export(request: Call, import_id: int, format: Format = "csv") -> FileResponse:
    """The imported file's own rows, in order, plus scores."""
    batch = _get_import(request, import_id, Action.EXPORT)
    return download_table(request, batch.project, {"table": "own", "import": batch, "format": format})
