"""The upload of a file, and the corrections that a person makes in its preview."""

import math
from collections.abc import Sequence
from typing import Any, Self

from django import forms
from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict
from msgspec.structs import replace

from authoring.forms.numbers import is_number
from authoring.models import Import
from authoring.services.imports.drafts import chosen_table, read_upload
from authoring.services.imports.values import Choices, Pick, Target, choices_of
from scoring import InputError
from scoring.formats import (
    MAX_FILE_BYTES,
    MAX_NAME_CHARACTERS,
    ROLES,
    Table,
    check_size,
    guess_columns,
    one_line,
    pasted_table,
    with_roles,
)

TABLE_FILES = ".csv,.tsv,.txt,.xlsx,.xls,.ods,.zip"
MAX_TYPED_CHARACTERS = 20_000
_CARRIED = ("table", "no_header", "school_class", "assignment", "targets")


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

    earlier: QuerySet[Import] | None = None
    """The imports that a Grades report from Moodle may belong to."""

    @classmethod
    def sent_with(cls, request: HttpRequest, earlier: QuerySet[Import]) -> Self:
        form = cls(request.POST, request.FILES) if request.method == "POST" else cls()
        form.earlier = earlier
        return form

    def clean(self) -> dict[str, Any]:
        files, text = self.cleaned_data.get("upload"), self.cleaned_data.get("text", "")
        if bool(files) == bool(text.strip()):
            raise forms.ValidationError("Choose a file or paste the responses: one of the two.")
        try:
            kind, tables = (
                read_upload(map(uploaded, files), earlier=self.earlier)
                if files
                else (Import.Kind.RESPONSES, [pasted_table(text)])
            )
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        name = " + ".join(file.name for file in files) if files else tables[0].name
        return {"name": name, "kind": kind, "tables": tables}


def carried_choices(choices: Choices) -> str:
    """What a preview's controls are read against. The page carries it, since another tab has its own."""
    return signing.dumps({name: getattr(choices, name) for name in _CARRIED})


def _shown_choices(post: QueryDict, batch: Import) -> Choices:
    try:
        return replace(choices_of(batch), **signing.loads(post.get("carried", "")))
    except signing.BadSignature:
        return choices_of(batch)


def read_choices(post: QueryDict, batch: Import, tables: Sequence[Table]) -> Choices:
    """The preview's controls, which depend on the file. A value that makes no sense is guessed again."""
    before = _shown_choices(post, batch)
    sheets = {str(index): index for index in range(len(tables))}
    choices = Choices(
        table=sheets.get(post.get("table", ""), 0),
        no_header="no_header" in post,
        for_class=before.for_class,
        match_names=before.match_names,
        school_class=_changed(post, "class") or before.school_class,
        class_name=one_line(_typed(post.get("class_name", "")), MAX_NAME_CHARACTERS),
        assignment=None if _changed(post, "class") else _changed(post, "assignment") or before.assignment,
        title=one_line(_typed(post.get("title", "")), MAX_NAME_CHARACTERS),
    )
    if (choices.table, choices.no_header) != (before.table, before.no_header):
        return choices
    table = chosen_table(tables, choices)
    guessed, roles = guess_columns(table), post.getlist("role")
    fitting = len(roles) == len(table.header) and set(roles) <= ROLES.keys()
    columns = with_roles(table, guessed, roles) if fitting else guessed
    choices = replace(
        choices,
        columns=replace(columns, unsure=()) if "zeros" in post else columns,
        prompts=before.prompts | _each(post, "prompt"),
        rubrics=before.rubrics | _each(post, "rubric"),
        halves="halves" in post,
        skip_problems="skip_problems" in post,
    )
    if _changed(post, "class") or _changed(post, "assignment"):
        return choices  # The rest was said of another class or assignment.
    names = post.getlist("name")
    shown = dict(zip(names, post.getlist("shown_target"), strict=False))
    sent = zip(names, post.getlist("target"), strict=False)
    targets = {name: target for name, target in before.targets.items() if name in shown}
    targets |= {name: _target(value) for name, value in sent if value != shown.get(name)}
    if batch.item_id and "whose" in post:
        targets = {name: batch.item_id if name == post["whose"] else "skip" for name in names}
    students = ((name.removeprefix("student-"), _pick(post.get(name, ""))) for name in post)
    return replace(
        choices,
        targets={name: target for name, target in targets.items() if "\0" not in name},
        maxima={name: top for name, typed in _each(post, "maximum").items() if (top := _number(typed))},
        students={int(row): pick for row, pick in students if is_number(row) and pick},
        other_text={"add": "add", "replace": "replace"}.get(post.get("other_text", "")),
    )


def _each(post: QueryDict, field: str) -> dict[str, str]:
    """By the name of a question of the file, what was typed in its own field."""
    typed = ((name, post.get(f"{field}-{index}")) for index, name in enumerate(post.getlist("name")))
    return {name: _typed(text) for name, text in typed if text is not None and "\0" not in name}


def _typed(text: str) -> str:
    if len(text) > MAX_TYPED_CHARACTERS:
        raise InputError(
            f"A question or a model answer may have at most {MAX_TYPED_CHARACTERS:,} characters."
        )
    return text.replace("\0", "").replace("\r\n", "\n").strip()


def _changed(post: QueryDict, field: str) -> Pick | None:
    """What she picked, unless that is what the page showed: a suggestion stays free to change."""
    return None if post.get(field) == post.get(f"shown_{field}") else _pick(post.get(field, ""))


def _pick(value: str) -> Pick | None:
    if is_number(value):
        return int(value)
    return "new" if value == "new" else None


def _target(value: str) -> Target:
    return _pick(value) or ("mark" if value == "mark" else "skip")


def _number(value: str) -> float | None:
    try:
        return float(value) if math.isfinite(float(value)) else None
    except ValueError:
        return None
