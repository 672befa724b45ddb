from django import forms

from authoring.forms.versions import VersionedForm


class ProjectForm(VersionedForm):
    name = forms.CharField(max_length=200, help_text="Such as a course, a class or a test.")
    description = forms.CharField(
        label="Description (optional)", max_length=2000, required=False, widget=forms.Textarea({"rows": 2})
    )
