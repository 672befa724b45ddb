"""A class, its roster and its students."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from authoring.forms.imports import TABLE_FILES, uploaded
from authoring.forms.versions import VersionedForm
from authoring.models import Project
from authoring.services.identity import Person, describe
from scoring import InputError
from scoring.formats import pasted_roster, read_roster, read_tables


class RosterForm(forms.Form):
    """Once valid, it has `people`."""

    upload = forms.FileField(
        label="A class list",
        required=False,
        widget=forms.FileInput({"accept": TABLE_FILES}),
        help_text="A spreadsheet with names, ids or email addresses, or your LMS’s roster or gradebook.",
    )
    text = forms.CharField(
        label="Or paste the students",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="One to a line: a name, an email address, or both.",
    )
    may_be_empty = False

    def clean(self) -> dict[str, Any]:
        file, text = self.cleaned_data.get("upload"), self.cleaned_data.get("text", "").strip()
        if (file and text) or not (file or text or self.may_be_empty):
            raise forms.ValidationError("Choose a file or paste the students: one of the two.")
        try:
            if file:
                name, data = uploaded(file)
                table = read_tables(data, name)[0]
            listed = read_roster(table if file else pasted_roster(text)) if file or text else []
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        people: list[Person] = [
            describe(each.identifiers, name=each.name, section=each.section) for each in listed
        ]
        return self.cleaned_data | {"people": people}


class NewClassForm(RosterForm):
    name = forms.CharField(max_length=200, widget=forms.TextInput({"autofocus": True}))
    term = forms.CharField(label="Term (optional)", max_length=100, required=False)
    field_order = ["name", "term"]
    may_be_empty = True

    def __init__(self, *args: Any, projects: QuerySet[Project], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if len(projects) > 1:
            self.fields["project"] = forms.ModelChoiceField(
                projects,
                empty_label=None,
                help_text="Its admins can see the class. Its other members cannot.",
            )


class ClassForm(VersionedForm):
    name = forms.CharField(max_length=200)
    term = forms.CharField(label="Term (optional)", max_length=100, required=False)
    shared = forms.BooleanField(
        label="Share it with everybody in the project",
        required=False,
        help_text="Other teachers can then grade it, and item developers and reviewers can read its answers.",
    )


class StudentForm(VersionedForm):
    name = forms.CharField(max_length=255, required=False)
    section = forms.CharField(max_length=255, required=False)
    email = forms.CharField(label="Email address", max_length=255, required=False)
    school_id = forms.CharField(label="School’s id", max_length=255, required=False)
    lms_id = forms.CharField(label="LMS’s id", max_length=255, required=False)
    username = forms.CharField(max_length=255, required=False)
    withdrawn = forms.BooleanField(
        label="Has left the class", required=False, help_text="The work stays, but gets no grade."
    )
