"""Uploading responses or a table of items, previewing what would happen, and undoing it."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.imports import UploadForm, read_choices
from authoring.jobs.status import cancel
from authoring.models import Import, Item, Project
from authoring.permissions import ALLOWED, Action, Request, fetch, get_item, get_project, require
from authoring.services.imports.comparison import compare, summarise
from authoring.services.imports.drafts import (
    chosen_table,
    discard_drafts,
    draft_tables,
    save_choices,
    start_draft,
)
from authoring.services.imports.items import plan_items
from authoring.services.imports.plan import Route, make_plan
from authoring.services.imports.running import confirm_import
from authoring.services.imports.undo import action_to_undo, later_import, scores_given_since, undo_import
from authoring.services.imports.values import Target, choices_of, outcome_of
from authoring.views.paging import paginate
from scoring import InputError
from scoring.formats import (
    LAYOUT_NAMES,
    ROLES,
    Table,
    count_known_headings,
    guess_columns,
    one_line,
    plain_text,
    roles_of,
)

_SHOWN_CHANGES = 20
_SHOWN_PROBLEMS = 100
_SHOWN_OPTIONS = 2_500


def get_import(request: Request, import_id: int) -> Import:
    imports = Import.objects.exclude(kind=Import.Kind.RUBRIC).select_related("project", "item", "job")
    batch = fetch(request, imports, import_id, Action.IMPORT)
    if batch.kind == Import.Kind.ITEMS:
        require(request.role, Action.EDIT_ITEMS)
    return batch


@require_safe
def history(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.IMPORT)
    imports = (
        project.imports.exclude(kind=Import.Kind.RUBRIC).select_related("created_by", "item").order_by("-pk")
    )
    page = paginate(request, imports.defer("header", "choices"))
    return render(request, "imports/history.html", {"project": project, "page": page})


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: Request, project_id: int) -> HttpResponse:
    return _upload(request, get_project(request, project_id, Action.IMPORT), None)


@require_http_methods(["GET", "HEAD", "POST"])
def upload_to_item(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.IMPORT)
    return _upload(request, item.project, item)


def _upload(request: Request, project: Project, item: Item | None) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        name, kind, tables = (form.cleaned_data.pop(key) for key in ("name", "kind", "tables"))
        if kind == Import.Kind.ITEMS:
            require(request.role, Action.EDIT_ITEMS)
        return redirect(
            start_draft(project=project, kind=kind, name=name, content=tables, actor=request.user, item=item)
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
    tables = draft_tables(batch)
    if request.method == "POST":
        save_choices(batch, read_choices(request.POST, batch, tables))
        if "confirm" in request.POST:
            try:
                confirm_import(batch, tables, request.user)
            except InputError as error:
                messages.error(request, str(error))
            return redirect(batch)
    if batch.kind == Import.Kind.ITEMS:
        planned, problems = plan_items(batch, tables[0])
        return render(
            request,
            "imports/items.html",
            context | {"planned": planned, "problems": problems, "problem_count": len(problems)},
        )
    template = "imports/preview.html#preview" if request.htmx else "imports/preview.html"
    return render(request, template, context | _preview(request, batch, tables))


def _preview(request: Request, batch: Import, tables: Sequence[Table]) -> dict[str, Any]:
    """It holds none of the rows: a template's context lives on until the next full collection of garbage."""
    choices = choices_of(batch)
    table = chosen_table(tables, choices)
    plan = make_plan(batch, table, choices, request.user)
    comparison = compare(plan, choices)
    columns = [
        {"heading": one_line(plain_text(heading), 90), "role": role, "examples": _examples(table, column)}
        for column, (heading, role) in enumerate(
            zip(table.header, roles_of(plan.columns, len(table.header)), strict=True)
        )
    ]
    items = {item.pk: item for item in batch.project.items.order_by("pk").only("name", "project")}
    offers = _offers(request, plan.routes, items)
    return {
        "sheets": [each.name for each in tables],
        "row_count": len(table.rows),
        "choices": choices,
        "may_lack_header": choices.no_header or not count_known_headings(table.header),
        "obstacle": plan.obstacle,
        "unsure": len(plan.columns.unsure or guess_columns(table).unsure),
        "zeros_are_scores": not plan.columns.unsure,
        "may_create": plan.may_create,
        "routes": [
            {
                "name": route.found.item.id,
                "count": len(route.found.entries),
                "example": route.found.example,
                "scale_is_stated": route.found.scale_is_stated,
                "target": route.target,
                "item": route.item,
                "offered": offered,
            }
            for route, offered in zip(plan.routes, offers, strict=True)
        ],
        "problems": plan.problems[:_SHOWN_PROBLEMS],
        "problem_count": len(plan.problems),
        "layout": LAYOUT_NAMES[plan.columns.layout],
        "columns": columns,
        "show_columns": len(columns) <= 12 or not plan.columns.questions or "role" in request.POST,
        "roles": ROLES,
        "items": items,
        "other_texts": comparison.other_texts,
        "replacing": comparison.replacing,
        "change_count": len(comparison.changes),
        "changes": comparison.changes[:_SHOWN_CHANGES],
        "outcome": summarise(plan, comparison),
    }


def _offers(request: Request, routes: list[Route], items: dict[int, Item]) -> list[list[Item]]:
    """The items in each route's list. In a large preview a list has only its own, until she asks for more."""
    asked = zip(request.POST.getlist("name"), request.POST.getlist("target"), strict=False)
    opened = next((name for name, target in asked if target == "choose"), None)
    is_small = len(routes) * len(items) <= _SHOWN_OPTIONS
    own: dict[Target, list[Item]] = {pk: [item] for pk, item in items.items()}
    return [
        list(items.values()) if is_small or route.found.item.id == opened else own.get(route.target, [])
        for route in routes
    ]


def _examples(table: Table, column: int) -> list[str]:
    cells = (one_line(plain_text(row[column][:500]), 70) for row in table.rows[:50])
    return list(dict.fromkeys(filter(None, cells)))[:3]


def _outcome(request: Request, batch: Import) -> dict[str, Any]:
    outcome = outcome_of(batch)
    return {
        "outcome": outcome,
        "items": Item.objects.filter(pk__in=outcome.items).order_by("pk"),
        "page": paginate(request, batch.changes.select_related("item", "response").order_by("pk")),
        "may_undo": action_to_undo(batch, request.user) in ALLOWED[request.role],
        "later": later_import(batch),
        "scored_since": scores_given_since(batch),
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
