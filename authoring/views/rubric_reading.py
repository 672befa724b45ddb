"""How an item's rubric was read, and a person's corrections of that."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from authoring.forms.errors import valid
from authoring.forms.numbers import number
from authoring.models import Item
from authoring.permissions import Action, Request, get_item
from authoring.services import edits
from authoring.services.values import item_value
from authoring.views.workbench.opening import OpenScheme, open_scheme
from scoring import InputError
from scoring.patterns import ReadLine, corrections_in
from scoring.rubrics import PART_NAMES, ChosenPart

_BUTTONS: dict[ChosenPart, str] = {
    "idea": "Key idea",
    "accepted": "Accept",
    "rejected": "Reject",
    "ignored": "Ignore",
    "criterion": "Criterion",
    "note": "Note",
}


class CorrectionForm(forms.Form):
    line = forms.CharField(strip=False)
    part = forms.ChoiceField(choices=list(PART_NAMES.items()))


def rubric_reading(item: Item) -> dict[str, Any] | None:
    """What items/rubric_reading.html shows."""
    from scoring.rubrics import parse_rubric

    if item.kind == "paraphrase" or not item.rubric:
        return None
    log = edits.log_of(item)
    parsed = parse_rubric(item_value(item), corrections_in(log.edits))
    entries = {e.line: row for row, e in zip(log.rows, log.edits, strict=True) if isinstance(e, ReadLine)}
    lines = [
        {
            "line": line,
            "is_aside": {piece.part for piece in line.pieces} <= {"note", "level", "heading"},
            "correction": entries.get(line.text),
            "choices": [
                (part, label)
                for part, label in _BUTTONS.items()
                if {piece.part for piece in line.pieces} != {part}
            ],
        }
        for line in parsed.lines
    ]
    ideas = [point for point in parsed.marking_points if not (point.criterion or point.misconception)]
    return {"parsed": parsed, "lines": lines, "ideas": ideas, "seen": log.last}


@require_POST
def correct_reading(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.EDIT_SCHEME)
    try:
        messages.success(request, _correct(request, open_scheme(item)))
    except InputError as error:
        messages.error(request, f"Nothing was changed. {error}")
    return redirect(f"{item.get_absolute_url()}#line-{number(request.POST.get('at'), 1)}")


def _correct(request: Request, opened: OpenScheme) -> str:
    from scoring.rubrics import parse_rubric

    item, seen = opened.item, number(request.POST.get("seen"), opened.log.last)
    if "undo" in request.POST:
        entry = get_object_or_404(item.edits, pk=number(request.POST["undo"], 0), part_of=None)
        undone = edits.undo(item=item, workbench=opened.workbench, entry=entry, actor=request.user, seen=seen)
        return f"{undone.summary}."
    form = CorrectionForm(request.POST)
    valid(form)
    edit = ReadLine(**form.cleaned_data)
    if edit.line not in (line.text for line in parse_rubric(item_value(item)).lines):
        raise InputError("The rubric was changed since your page was drawn.")
    saved = edits.save_edits(
        item=item, workbench=opened.workbench, edits=[edit], actor=request.user, seen=seen
    )
    return f"{saved.summary}." if saved else "The line is already read that way."
