"""A new item: paste or upload its rubric, then confirm what was read."""

from base64 import b64encode
from pathlib import PurePath

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from authoring.forms.imports import uploaded
from authoring.forms.new_items import NewItemForm, SourceForm
from authoring.forms.numbers import number
from authoring.models import Import, Item, Project
from authoring.permissions import Action, Request, get_project
from authoring.services.imports.drafts import discard_drafts, draft_content, read_upload, start_draft
from authoring.services.item_files import import_item
from authoring.services.model_files import MODEL_SUFFIX, import_model
from authoring.services.new_items import create_item, free_name
from authoring.services.values import item_value
from scoring import InputError
from scoring.formats import (
    RubricDocument,
    is_item_file,
    item_from_bytes,
    one_line,
    read_rubric_document,
    split_rubric,
)

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".zip")
_PARAPHRASE = {
    "kind": Item.Kind.PARAPHRASE,
    "min_score": 1,
    "max_score": 6,
    "prompt": "Put this in your own words.",
}


@require_http_methods(["GET", "HEAD", "POST"])
def new_item(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.EDIT_ITEMS)
    form = SourceForm(request.POST, request.FILES) if request.method == "POST" else SourceForm()
    if form.is_valid():
        try:
            if file := form.cleaned_data["file"]:
                return _open_file(request, project, *uploaded(file))
            return _to_confirm(request, project, "Pasted text", split_rubric(form.cleaned_data["text"]))
        except InputError as error:
            form.add_error(None, str(error))
    context = {"project": project, "form": form}
    return render(request, "imports/new_item.html", context, status=400 if form.errors else 200)


def _open_file(request: Request, project: Project, name: str, data: bytes) -> HttpResponse:
    if name.lower().endswith(MODEL_SUFFIX):
        runs = import_model(project=project, data=data, actor=request.user)
        messages.success(request, "The model is loaded. An admin can publish it.")
        return redirect(runs[0] if len(runs) == 1 else project)
    if is_item_file(data):
        return redirect(import_item(project=project, file=item_from_bytes(data, name), actor=request.user))
    if PurePath(name).suffix.lower() in _TABLES:
        kind, tables = read_upload([(name, data)], prefer=Import.Kind.ITEMS)
        return redirect(
            start_draft(project=project, kind=kind, name=name, content=tables, actor=request.user)
        )
    return _to_confirm(request, project, name, read_rubric_document(data, name))


def _to_confirm(request: Request, project: Project, name: str, document: RubricDocument) -> HttpResponse:
    draft = start_draft(
        project=project, kind=Import.Kind.RUBRIC, name=name, content=document, actor=request.user
    )
    return redirect(reverse("item_confirm", args=[project.pk], query={"read": draft.pk}))


@require_http_methods(["GET", "HEAD", "POST"])
def confirm_item(request: Request, project_id: int) -> HttpResponse:
    """With `?read=`, the parts of an upload. Without, an empty form."""
    project = get_project(request, project_id, Action.EDIT_ITEMS)
    read = request.GET.get("read", "")
    drafts = project.imports.filter(kind=Import.Kind.RUBRIC, pk=number(read, 0))
    draft = drafts.first()
    if read and not draft:
        messages.info(request, "That upload has been made into an item already, or is no longer kept.")
        return redirect(project)
    document = draft_content(draft, RubricDocument) if draft else RubricDocument()
    initial = _initial(project, document) | (_PARAPHRASE if request.GET.get("kind") == "paraphrase" else {})
    posted = request.POST if request.method == "POST" else None
    form = NewItemForm(posted, instance=Item(project=project), initial=initial)
    if form.is_valid():
        with transaction.atomic():
            value = item_value(form.instance)
            item = create_item(project=project, value=value, actor=request.user, shown=document.pictures)
            discard_drafts(drafts)
        return redirect(item)
    pictures = [(picture, b64encode(picture.data).decode()) for picture in document.pictures]
    context = {"project": project, "form": form, "draft": draft, "document": document, "pictures": pictures}
    return render(request, "imports/confirm_item.html", context, status=400 if form.errors else 200)


def _initial(project: Project, document: RubricDocument) -> dict[str, object]:
    name = document.title or one_line(document.prompt, 50)
    initial: dict[str, object] = {
        "name": name and free_name(name, project.items.values_list("name", flat=True)),
        "prompt": document.prompt,
        "stimulus": document.stimulus,
        "rubric": document.rubric,
    }
    if scale := document.scale:
        numbers = {"min_score": scale.minimum, "max_score": scale.maximum, "step": scale.step}
        initial |= {field: f"{number:g}" for field, number in numbers.items()}
    return initial
