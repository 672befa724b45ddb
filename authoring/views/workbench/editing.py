"""The panel in which every edit is filled in, previewed and saved."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import trigger_client_event

from authoring.forms.numbers import number
from authoring.forms.review import valid
from authoring.forms.workbench import graphs, ideas, marking, patterns, words  # noqa: F401 (they fill KINDS)
from authoring.forms.workbench.base import KINDS, TEACHING, EditForm
from authoring.permissions import Action, Request, get_item
from authoring.services.edits import ClashError, prepared, save_edits
from authoring.views.workbench.desk import Desk, desk_for
from scoring import InputError
from scoring.patterns import Edit

MORE_EXAMPLES = 100


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: Request, item_id: int) -> HttpResponse:
    desk = desk_for(get_item(request, item_id, Action.EDIT_SCHEME))
    about = _about(request, desk)
    if request.method == "POST":
        return _save(request, desk, about)
    form = _form(desk, about)
    # The form opens with a preview of what it would do as it stands.
    filled = _form(desk, about, {name: form[name].value() for name in form.fields})
    context = {
        "item": desk.item,
        "form": form,
        "about": about,
        "others": form.others if form.others != TEACHING or "text" in about else (),
        **(_previewed(desk, filled) if filled.is_valid() else {}),
    }
    return render(request, "workbench/panel.html", context)


@require_POST
def preview(request: Request, item_id: int) -> HttpResponse:
    desk = desk_for(get_item(request, item_id, Action.EDIT_SCHEME))
    about = _about(request, desk)
    form = _form(desk, about, _values(request, about))
    context = _previewed(desk, form, more="more" in request.POST)
    return render(request, "workbench/outcome.html", {"item": desk.item, "about": about, **context})


def saved(page: str = "") -> HttpResponse:
    """Tells the page to close the panel and draw itself again, or another page of the workbench."""
    return trigger_client_event(HttpResponse(), "scheme:saved", {"page": page}, after="swap")


def refused(request: Request, error: InputError) -> HttpResponse:
    """For a button with no form: says why nothing was done, and draws the page as it is now."""
    messages.error(request, f"Nothing was changed. {error}")
    response = saved()
    response.status_code = 400
    return response


def _about(request: Request, desk: Desk) -> QueryDict:
    about = request.GET.copy()
    about["seen"] = str(number(about.get("seen") or request.POST.get("seen"), desk.log.last))
    about["rubric"] = about.get("rubric") or request.POST.get("rubric") or desk.rubric_version
    return about


def _values(request: Request, about: QueryDict) -> QueryDict:
    """A button that acts with no form has its values in its address."""
    return about if "now" in about else request.POST


def _form(desk: Desk, about: QueryDict, data: Any = None) -> EditForm:
    if about.get("do") not in KINDS:
        raise InputError("That is not something that the workbench can do.")
    if about["rubric"] != desk.rubric_version:
        raise InputError("The rubric was changed since your page was drawn. Reload the page to see it.")
    seen = desk.at(int(str(about["seen"])))
    return KINDS[str(about["do"])](desk.item, desk.bench, seen.edits, about, data)


def _edits(form: EditForm) -> list[Edit]:
    valid(form)
    return form.edits()


def _previewed(desk: Desk, form: EditForm, *, more: bool = False) -> dict[str, Any]:
    from scoring.workbench import EXAMPLES, preview

    try:
        edits = [edit for edit, _ in prepared(desk.bench, desk.log, _edits(form))]
        after = desk.bench.version((*desk.log.edits, *edits))
        if after.scheme == desk.version.scheme:
            return {}
        return {
            "preview": preview(desk.version, after, MORE_EXAMPLES if more else EXAMPLES),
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


def _save(request: Request, desk: Desk, about: QueryDict) -> HttpResponse:
    form = None
    try:
        form = _form(desk, about, _values(request, about))
        entry = save_edits(
            item=desk.item,
            bench=desk.bench,
            edits=_edits(form),
            actor=request.user,
            seen=int(str(about["seen"])),
            known=number(request.POST.get("known"), 0),
        )
    except InputError as error:
        if request.htmx.target != "outcome":
            return refused(request, error)
        return render(
            request, "workbench/outcome.html", {"item": desk.item, **_refusal(error, form)}, status=400
        )
    if entry is None:
        messages.info(request, "Nothing was changed.")
        return saved()
    after = desk_for(desk.item).version
    passed = {case.mark.id for case in desk.version.cases if case.passes}
    if broken := sum(not case.passes and case.mark.id in passed for case in after.cases):
        messages.warning(
            request, f"Saved, but {broken} test case{'s now fail' if broken > 1 else ' now fails'}."
        )
    else:
        messages.success(request, f"{entry.summary}.")
    if form.fresh_id in after.ideas and "text" not in about:
        return saved(f"{reverse('scheme', args=[desk.item.pk])}?idea={form.fresh_id}")
    return saved()
