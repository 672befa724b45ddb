"""Where a new item comes from, and its parts for a person to confirm."""

from typing import Any

from django import forms

from authoring.forms.imports import TABLE_FILES
from authoring.forms.items import ItemForm
from authoring.services.items import FIELDS


class SourceForm(forms.Form):
    file = forms.FileField(
        label="Upload it",
        required=False,
        widget=forms.FileInput(attrs={"accept": f".docx,.pdf,.md,{TABLE_FILES},.json,.model"}),
        help_text="A Word, PDF, Markdown or text file with the question and its rubric.",
    )
    text = forms.CharField(
        label="Or paste it",
        required=False,
        widget=forms.Textarea(
            attrs={
                "rows": 10,
                "placeholder": "Question: Why does ice float?\n\nKey ideas:\n- Ice is less dense than water.",
            }
        ),
    )

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["text"]):
            raise forms.ValidationError("Choose a file or paste the text: one of the two.")


class NewItemForm(ItemForm):
    """An item's kind is chosen once, when it is made."""

    class Meta(ItemForm.Meta):
        fields = [*FIELDS, "kind"]

    def clean(self) -> dict[str, Any]:
        self.instance.kind = self.cleaned_data.get("kind", self.instance.kind)
        data = super().clean()
        if not (self.errors or data["prompt"] or data["stimulus"] or data["rubric"]):
            self.add_error("prompt", "Give the item a prompt or a rubric.")
        return data
