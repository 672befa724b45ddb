"""The panel in which every edit is filled in, previewed and saved."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import trigger_client_event

from authoring.forms.errors import valid
from authoring.forms.numbers import number
from authoring.forms.workbench import graphs, ideas, marking, patterns, values, words  # noqa: F401 (fill KINDS)
from authoring.forms.workbench.base import KINDS, TEACHING, EditForm
from authoring.permissions import Action, Request, get_item
from authoring.services.edits import ClashError, prepared, save_edits
from authoring.views.workbench.opening import OpenScheme, open_scheme
from scoring import InputError
from scoring.patterns import Edit

MORE_EXAMPLES = 100


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: Request, item_id: int) -> HttpResponse:
    opened = open_scheme(get_item(request, item_id, Action.EDIT_SCHEME))
    about = _about(request, opened)
    if request.method == "POST":
        return _save(request, opened, about)
    form = _form(opened, about)
    # The form opens with a preview of what it would do as it stands.
    filled = _form(opened, about, {name: form[name].value() for name in form.fields})
    context = {
        "item": opened.item,
        "form": form,
        "about": about,
        "others": form.others if form.others != TEACHING or "text" in about else (),
        **(_previewed(opened, filled) if filled.is_valid() else {}),
    }
    return render(request, "workbench/panel.html", context)


@require_POST
def preview(request: Request, item_id: int) -> HttpResponse:
    opened = open_scheme(get_item(request, item_id, Action.EDIT_SCHEME))
    about = _about(request, opened)
    form = _form(opened, about, _values(request, about))
    context = _previewed(opened, form, more="more" in request.POST)
    return render(request, "workbench/outcome.html", {"item": opened.item, "about": about, **context})


def saved(page: str = "") -> HttpResponse:
    """Tells the page to close the panel and draw itself again, or another page of the workbench."""
    return trigger_client_event(HttpResponse(), "scheme:saved", {"page": page}, after="swap")


def refused(request: Request, error: InputError) -> HttpResponse:
    """For a button with no form: says why nothing was done, and draws the page as it is now."""
    messages.error(request, f"Nothing was changed. {error}")
    response = saved()
    response.status_code = 400
    return response


def _about(request: Request, opened: OpenScheme) -> QueryDict:
    about = request.GET.copy()
    about["seen"] = str(number(about.get("seen") or request.POST.get("seen"), opened.log.last))
    about["rubric"] = about.get("rubric") or request.POST.get("rubric") or opened.rubric_version
    return about


def _values(request: Request, about: QueryDict) -> QueryDict:
    """A button that acts with no form has its values in its address."""
    return about if "now" in about else request.POST


def _form(opened: OpenScheme, about: QueryDict, data: Any = None) -> EditForm:
    if about.get("do") not in KINDS:
        raise InputError("That is not something that the workbench can do.")
    if about["rubric"] != opened.rubric_version:
        raise InputError("The rubric was changed since your page was drawn. Reload the page to see it.")
    seen = opened.at(int(str(about["seen"])))
    return KINDS[str(about["do"])](opened.item, opened.workbench, seen.edits, about, data)


def _edits(form: EditForm) -> list[Edit]:
    valid(form)
    return form.edits()


def _previewed(opened: OpenScheme, form: EditForm, *, more: bool = False) -> dict[str, Any]:
    from scoring.workbench import PREVIEW_EXAMPLES, preview_edits

    try:
        edits = [edit for edit, _ in prepared(opened.workbench, opened.log, _edits(form))]
        after = opened.workbench.version((*opened.log.edits, *edits))
        if after.scheme == opened.version.scheme:
            return {}
        return {
            "preview": preview_edits(opened.version, after, MORE_EXAMPLES if more else PREVIEW_EXAMPLES),
            "expandable": not more,
        }
    except InputError as error:
        return _refusal(error, form)


def _refusal(error: InputError, form: EditForm | None) -> dict[str, Any]:
    refusal: dict[str, Any] = {
        "refusal": str(error),
        "known": error.last if isinstance(error, ClashError) else None,
    }
    if form and (column := getattr(error, "column", None)):
        source = form.cleaned_data["regex"]
        refusal["fault"] = source[: column - 1], source[column - 1 : column] or " ", source[column:]
    return refusal


def _save(request: Request, opened: OpenScheme, about: QueryDict) -> HttpResponse:
    form = None
    try:
        form = _form(opened, about, _values(request, about))
        entry = save_edits(
            item=opened.item,
            workbench=opened.workbench,
            edits=_edits(form),
            actor=request.user,
            seen=int(str(about["seen"])),
            known=number(request.POST.get("known"), 0),
        )
    except InputError as error:
        if request.htmx.target != "outcome":
            return refused(request, error)
        return render(
            request, "workbench/outcome.html", {"item": opened.item, **_refusal(error, form)}, status=400
        )
    if entry is None:
        messages.info(request, "Nothing was changed.")
        return saved()
    after = open_scheme(opened.item).version
    passed = {case.mark.id for case in opened.version.cases if case.passes}
    if broken := sum(not case.passes and case.mark.id in passed for case in after.cases):
        messages.warning(
            request, f"Saved, but {broken} test case{'s now fail' if broken > 1 else ' now fails'}."
        )
    else:
        messages.success(request, f"{entry.summary}.")
    if form.fresh_id in after.ideas and "text" not in about:
        return saved(f"{reverse('scheme', args=[opened.item.pk])}?idea={form.fresh_id}")
    return saved()
