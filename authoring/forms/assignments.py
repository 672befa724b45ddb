"""An assignment's title and its questions, as a teacher writes them."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from authoring.forms.imports import MAX_TYPED_CHARACTERS
from authoring.forms.versions import VersionedForm
from authoring.models import Item, SchoolClass
from scoring import items
from scoring.formats import one_line

MAX_WRITTEN = 100
_NAME_LENGTH = 80


class TitleForm(VersionedForm):
    title = forms.CharField(max_length=200)


class PointsForm(VersionedForm):
    points = forms.FloatField(min_value=0, max_value=1000, widget=forms.NumberInput({"step": "any"}))


class WordingForm(forms.Form):
    prompt = forms.CharField(
        label="The question", max_length=MAX_TYPED_CHARACTERS, widget=forms.Textarea({"rows": 2})
    )
    rubric = forms.CharField(
        label="Your model answer",
        max_length=MAX_TYPED_CHARACTERS,
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="As you would write it yourself, or one key idea a line.",
    )


class EditedQuestionForm(WordingForm, PointsForm):
    field_order = ["prompt", "rubric", "points"]

    def __init__(self, *args: Any, step: float, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if step == 1:
            self.fields["halves"] = forms.BooleanField(label="Allow half points", required=False)
        self.fields["prompt"].required = False


class NewQuestionForm(WordingForm):
    points = forms.FloatField(min_value=0.5, max_value=100, step_size=0.5, initial=2)

    @property
    def item(self) -> items.Item:
        given = self.cleaned_data
        scale = items.Scale(0, given["points"], 0.5 if given["points"] % 1 else 1)
        name = one_line(given["prompt"], _NAME_LENGTH)
        return items.Item(id=name, scale=scale, prompt=given["prompt"], rubric=given["rubric"])


class _AllNew(forms.BaseFormSet):  # type: ignore[type-arg]
    def initial_form_count(self) -> int:
        """What she has typed so far comes back as `initial`, and may still be left empty."""
        return 0


NewQuestions = forms.formset_factory(
    NewQuestionForm,
    _AllNew,
    extra=2,
    min_num=1,
    max_num=MAX_WRITTEN,
    absolute_max=MAX_WRITTEN,
    validate_min=True,
)


class KnownItemForm(forms.Form):
    def __init__(self, *args: Any, items: QuerySet[Item], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["item"] = forms.ModelChoiceField(items, label="A question that has been asked before")


class CopyForm(forms.Form):
    name = forms.CharField(label="The new class’s name", max_length=200, required=False)
    term = forms.CharField(label="Its term (optional)", max_length=100, required=False)

    def __init__(self, *args: Any, classes: QuerySet[SchoolClass], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["to"] = forms.ModelChoiceField(
            classes, label="Copy to", required=False, empty_label="A new class"
        )
        self.order_fields(["to"])

    def clean(self) -> dict[str, Any]:
        if not (self.errors or self.cleaned_data["to"] or self.cleaned_data["name"]):
            self.add_error("to", "Choose a class, or give the new class a name.")
        return self.cleaned_data


class ExportForm(forms.Form):
    table = forms.ChoiceField(
        choices=[(name, name) for name in ("totals", "responses", "canvas", "moodle")], required=False
    )
    format = forms.ChoiceField(choices=[("csv", "CSV"), ("xlsx", "Excel")], required=False)
