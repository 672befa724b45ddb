"""Uploading responses or a table of items, previewing what would happen, and undoing it."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.imports import UploadForm
from authoring.jobs.status import cancel
from authoring.models import Import, Item, Project
from authoring.permissions import (
    ALLOWED,
    Action,
    Request,
    fetch,
    get_item,
    get_project,
    require,
    visible_imports,
)
from authoring.services.imports.drafts import (
    discard_drafts,
    draft_tables,
    start_draft,
)
from authoring.services.imports.items import plan_items
from authoring.services.imports.undo import action_to_undo, scores_given_since, undo_import
from authoring.services.imports.values import Choices, choices_of, outcome_of
from authoring.services.imports.versions import items_version, stored_version
from authoring.views.paging import paginate
from authoring.views.previews import preview_context, take_choices


def get_import(request: Request, import_id: int) -> Import:
    imports = (
        visible_imports(request)
        .exclude(kind=Import.Kind.RUBRIC)
        .select_related("project", "item", "job", "assignment__school_class")
    )
    batch = fetch(request, imports, import_id, Action.IMPORT)
    if batch.kind == Import.Kind.ITEMS:
        require(request.role, Action.EDIT_ITEMS)
    return batch


@require_safe
def history(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.IMPORT)
    imports = visible_imports(request).filter(project=project).exclude(kind=Import.Kind.RUBRIC)
    rows = imports.select_related("created_by", "item").defer("header", "choices")
    page = paginate(request, rows.order_by("-pk"))
    return render(request, "imports/history.html", {"project": project, "page": page})


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: Request, project_id: int) -> HttpResponse:
    return _upload(request, get_project(request, project_id, Action.IMPORT), None)


@require_http_methods(["GET", "HEAD", "POST"])
def upload_to_item(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.IMPORT)
    return _upload(request, item.project, item)


def _upload(request: Request, project: Project, item: Item | None) -> HttpResponse:
    form = UploadForm.sent_with(request, earlier=visible_imports(request).filter(project=project))
    if form.is_valid():
        name, kind, tables = (form.cleaned_data.pop(key) for key in ("name", "kind", "tables"))
        if kind == Import.Kind.ITEMS:
            require(request.role, Action.EDIT_ITEMS)
        choices = Choices(match_names="likely")
        return redirect(
            start_draft(
                project=project,
                kind=kind,
                name=name,
                content=tables,
                actor=request.user,
                item=item,
                choices=choices,
            )
        )
    context = {"project": project, "item": item, "form": form}
    return render(request, "imports/upload.html", context, status=400 if form.errors else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def detail(request: Request, import_id: int) -> HttpResponse:
    """A draft's preview, a running import's progress, or a finished one's outcome."""
    batch = get_import(request, import_id)
    context = {"project": batch.project, "batch": batch, "busy": bool(batch.job and batch.job.is_active)}
    if batch.state != Import.State.DRAFT or context["busy"]:
        if request.method == "POST":
            return redirect(batch)
        return render(request, "imports/outcome.html", context | _outcome(request, batch))
    if choices_of(batch).for_class:
        return redirect(batch)
    tables = draft_tables(batch)
    if request.method == "POST" and take_choices(request, batch, tables):
        return redirect(batch)
    if batch.kind == Import.Kind.ITEMS:
        stored = stored_version(batch)
        planned, problems = plan_items(batch, tables[0])
        context["seen"] = f"{stored} {items_version(planned)}"
        return render(
            request,
            "imports/items.html",
            context | {"planned": planned, "problems": problems, "problem_count": len(problems)},
        )
    template = "imports/preview.html#preview" if request.htmx else "imports/preview.html"
    return render(request, template, context | preview_context(request, batch, tables))


def _outcome(request: Request, batch: Import) -> dict[str, Any]:
    outcome = outcome_of(batch)
    return {
        "outcome": outcome,
        "items": Item.objects.filter(pk__in=outcome.items).order_by("pk"),
        "page": paginate(request, batch.changes.select_related("item", "response").order_by("pk")),
        "may_undo": action_to_undo(batch, request.user) in ALLOWED[request.role],
        "scored_since": scores_given_since([batch]).get(batch.pk, 0),
    }


@require_POST
def take_back(request: Request, import_id: int) -> HttpResponse:
    """Discard a draft, or undo an import."""
    batch = get_import(request, import_id)
    require(request.role, action_to_undo(batch, request.user))
    if batch.state == Import.State.DRAFT:
        if batch.job:
            cancel(batch.job)
        discard_drafts(Import.objects.filter(pk=batch.pk))
        return redirect("imports", batch.project_id)
    undo_import(batch, request.user)
    return redirect(batch)
