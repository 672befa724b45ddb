"""From a quiz's export or pasted answers, through a preview, to an assignment."""

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.assignments import ExportForm
from authoring.forms.errors import valid
from authoring.forms.imports import UploadForm
from authoring.forms.numbers import number
from authoring.models import Assignment, Import, Project, SchoolClass
from authoring.permissions import (
    Request,
    fetch_in_class,
    get_assignment,
    get_class,
    require_charge,
    visible_imports,
)
from authoring.services.classes import own_project, teaching_projects
from authoring.services.imports.drafts import discard_drafts, draft_tables, start_draft
from authoring.services.imports.undo import undo_import
from authoring.services.imports.values import Choices, outcome_of
from authoring.services.preloading import preload
from authoring.services.wording import counted
from authoring.views.downloads import download_table
from authoring.views.previews import preview_context, take_choices

_NOT_ANSWERS = "That is a table of questions, with no answers in it. Upload your students’ answers."


@require_http_methods(["GET", "HEAD", "POST"])
def for_any_class(request: Request) -> HttpResponse:
    """The preview says which class it is, or makes one."""
    return _upload(request, None, None)


@require_http_methods(["GET", "HEAD", "POST"])
def for_class(request: Request, class_id: int) -> HttpResponse:
    return _upload(request, get_class(request, class_id), None)


@require_http_methods(["GET", "HEAD", "POST"])
def for_assignment(request: Request, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request, assignment_id)
    return _upload(request, assignment.school_class, assignment)


def _upload(
    request: Request, school_class: SchoolClass | None, assignment: Assignment | None
) -> HttpResponse:
    preload()
    projects = (
        Project.objects.filter(pk=school_class.project_id)
        if school_class
        else teaching_projects(request.user)
    )
    project = projects.filter(pk=number(request.POST.get("project"), 0)).first() or projects.first()
    earlier = visible_imports(request).filter(project=project or 0, school_class__isnull=False)
    if school_class:
        earlier = earlier.filter(
            **{"assignment": assignment} if assignment else {"school_class": school_class}
        )
    form = UploadForm.sent_with(request, earlier=earlier)
    form.fields["upload"].label, form.fields["text"].label = "The quiz’s export", "Or paste the answers"
    if form.is_valid() and form.cleaned_data["kind"] != Import.Kind.RESPONSES:
        form.add_error(None, _NOT_ANSWERS)
    if form.is_valid():
        draft = start_draft(
            project=project or own_project(request.user),
            kind=Import.Kind.RESPONSES,
            name=form.cleaned_data["name"],
            content=form.cleaned_data["tables"],
            actor=request.user,
            school_class=school_class,
            assignment=assignment,
            choices=Choices(for_class=True, match_names="likely"),
        )
        return redirect(draft)
    context = {
        "layout": _layout(school_class, assignment),
        "school_class": school_class,
        "assignment": assignment,
        "form": form,
        "projects": projects,
    }
    return render(request, "setup/upload.html", context, status=400 if form.errors else 200)


def _layout(school_class: SchoolClass | None, assignment: Assignment | None) -> str:
    if assignment:
        return "classes/assignment_layout.html"
    return "classes/layout.html" if school_class else "base.html"


def _get_upload(request: Request, import_id: int) -> Import:
    """One of a class that she may grade, or her own draft for a class that is yet to be chosen."""
    imports = visible_imports(request).select_related("project", "school_class", "assignment__school_class")
    unplaced = imports.filter(
        school_class=None,
        created_by=request.user,
        choices__for_class=True,
        project__in=teaching_projects(request.user).values("pk"),
    )
    return unplaced.filter(pk=import_id).first() or fetch_in_class(request, imports, import_id)


@require_http_methods(["GET", "HEAD", "POST"])
def preview(request: Request, import_id: int) -> HttpResponse:
    batch = _get_upload(request, import_id)
    if batch.state != Import.State.DRAFT:
        return redirect(batch.assignment or batch.school_class or "classes")
    tables = draft_tables(batch)
    if request.method == "POST" and take_choices(request, batch, tables):
        batch.refresh_from_db()
        if batch.state != Import.State.DONE or batch.assignment is None:
            return redirect(batch)
        messages.success(request, _summary(batch))
        return redirect(batch.assignment)
    if "only_saving" in request.POST:
        return HttpResponse(status=204)
    context = preview_context(request, batch, tables) | {
        "layout_of_page": _layout(batch.school_class, batch.assignment),
        "batch": batch,
        "school_class": batch.school_class,
        "assignment": batch.assignment,
    }
    return render(request, "setup/preview.html#preview" if request.htmx else "setup/preview.html", context)


def _summary(batch: Import) -> str:
    outcome = outcome_of(batch)
    counts = (
        ("Added", outcome.added, "answer"),
        ("Updated", outcome.updated, "answer"),
        ("Kept", outcome.marks, "LMS mark"),
    )
    told = [f"{verb} {counted(count, noun)}." for verb, count, noun in counts if count]
    if outcome.problem_rows:
        told.append(f"Left out {counted(len(outcome.problem_rows), 'row')}.")
    return " ".join(told) or "Everything in that file was here already."


@require_POST
def take_back(request: Request, import_id: int) -> HttpResponse:
    """Discard a draft, or undo an upload."""
    batch = _get_upload(request, import_id)
    if batch.state == Import.State.DRAFT:
        discard_drafts(Import.objects.filter(pk=batch.pk))
        return redirect(batch.assignment or batch.school_class or "classes")
    if batch.school_class and batch.created_by_id != request.user.pk:
        require_charge(request, batch.school_class)
    undo_import(batch, request.user)
    batch.refresh_from_db()
    messages.success(request, f"The upload of {batch.file_name} is undone.")
    if batch.assignment_id:
        return redirect("assignment_setup", batch.assignment_id)
    return redirect(batch.school_class or "classes")


@require_safe
def export(request: Request, import_id: int) -> FileResponse:
    batch = _get_upload(request, import_id)
    asked = {"table": "own", "import": batch, "format": valid(ExportForm(request.GET))["format"]}
    return download_table(request, batch.project, asked)
