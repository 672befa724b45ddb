"""The upload of a file, and the corrections that a person makes in its preview."""

import math
from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from msgspec.structs import replace

from authoring.forms.numbers import is_number
from authoring.models import Import
from authoring.services.imports.drafts import chosen_table, read_upload
from authoring.services.imports.values import Choices, Target, choices_of
from scoring import InputError
from scoring.formats import MAX_FILE_BYTES, ROLES, Table, check_size, guess_columns, pasted_table, with_roles

TABLE_FILES = ".csv,.tsv,.txt,.xlsx,.xls,.ods,.zip"


def uploaded(file: "UploadedFile[Any]", limit: int = MAX_FILE_BYTES) -> tuple[str, bytes]:
    """A file's name and bytes. One that is too large is refused unread."""
    name = file.name or "The file"
    check_size(file.size or 0, name, limit)
    return name, file.read()


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(forms.Form):
    """Once valid, it has `name`, `kind` and `tables`."""

    upload = forms.Field(
        label="A file of responses",
        required=False,
        widget=_SeveralFiles(attrs={"accept": TABLE_FILES}),
        help_text="CSV, TSV, XLSX, XLS or ODS, or what Canvas, Google Forms or Microsoft Forms gave you. "
        "From Moodle, choose the Responses and Grades reports together.",
    )
    text = forms.CharField(
        label="Or paste them",
        required=False,
        strip=False,
        widget=forms.Textarea(attrs={"rows": 6}),
        help_text="One response to a line, or cells copied from a spreadsheet.",
    )

    def clean(self) -> dict[str, Any]:
        files, text = self.cleaned_data.get("upload"), self.cleaned_data.get("text", "")
        if bool(files) == bool(text.strip()):
            raise forms.ValidationError("Choose a file or paste the responses: one of the two.")
        try:
            kind, tables = (
                read_upload(map(uploaded, files)) if files else (Import.Kind.RESPONSES, [pasted_table(text)])
            )
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        name = " + ".join(file.name for file in files) if files else tables[0].name
        return {"name": name, "kind": kind, "tables": tables}


def read_choices(post: QueryDict, batch: Import, tables: Sequence[Table]) -> Choices:
    """The preview's controls, which depend on the file. A value that makes no sense is guessed again."""
    before = choices_of(batch)
    sheets = {str(index): index for index in range(len(tables))}
    choices = Choices(table=sheets.get(post.get("table", ""), 0), no_header="no_header" in post)
    if (choices.table, choices.no_header) != (before.table, before.no_header):
        return choices
    table = chosen_table(tables, choices)
    guessed, roles, names = guess_columns(table), post.getlist("role"), post.getlist("name")
    fitting = len(roles) == len(table.header) and set(roles) <= ROLES.keys()
    targets = dict(zip(names, map(_target, post.getlist("target")), strict=False))
    if batch.item_id and "whose" in post:
        targets = {name: batch.item_id if name == post["whose"] else "skip" for name in names}
    maxima = {name: _number(post.get(f"maximum-{index}", "")) for index, name in enumerate(names)}
    columns = with_roles(table, guessed, roles) if fitting else guessed
    return replace(
        choices,
        columns=replace(columns, unsure=()) if "zeros" in post else columns,
        targets={name: target for name, target in targets.items() if "\0" not in name},
        maxima={name: maximum for name, maximum in maxima.items() if maximum and "\0" not in name},
        other_text={"add": "add", "replace": "replace"}.get(post.get("other_text", "")),
        skip_problems="skip_problems" in post,
    )


def _target(value: str) -> Target:
    if is_number(value):
        return int(value)
    return "new" if value == "new" else "skip"


def _number(value: str) -> float | None:
    try:
        return float(value) if math.isfinite(float(value)) else None
    except ValueError:
        return None
