"""The teacher's quick start, and her decisions."""

from typing import Any

from django import forms

from authoring.forms.numbers import is_number
from authoring.forms.review import ScoreForm
from authoring.templatetags.pages import gist
from scoring import InputError
from scoring.formats import Table, pasted_table
from scoring.items import Item, Scale

_MAX_IDS = 600


class QuickStartForm(forms.Form):
    prompt = forms.CharField(
        label="The question", max_length=20_000, widget=forms.Textarea({"rows": 3, "autofocus": True})
    )
    rubric = forms.CharField(
        label="Your model answer",
        max_length=20_000,
        widget=forms.Textarea({"rows": 3}),
        help_text="As you would write it yourself, or one key idea a line.",
    )
    responses = forms.CharField(
        label="The responses",
        strip=False,
        widget=forms.Textarea({"rows": 10}),
        help_text="One a line, or with an empty line between them, or cells copied from a spreadsheet. "
        "Names can come first, in a column or before a colon. They are hidden while you grade.",
    )
    top = forms.IntegerField(label="Out of", min_value=1, max_value=100, initial=2)
    halves = forms.BooleanField(label="Allow half points", required=False)

    def clean_responses(self) -> Table:
        try:
            return pasted_table(self.cleaned_data["responses"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    @property
    def item(self) -> Item:
        given = self.cleaned_data
        scale = Scale(0, given["top"], 0.5 if given["halves"] else 1)
        return Item(id=gist(given["prompt"], 60), scale=scale, prompt=given["prompt"], rubric=given["rubric"])


class IdsField(forms.Field):
    """Ids of responses, with spaces between them, in any number of inputs."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        words = " ".join(value or ()).split()
        if len(words) > _MAX_IDS or not all(map(is_number, words)):
            raise forms.ValidationError("These are not responses that the page offered.")
        return [int(word) for word in words]


class PointsField(forms.FloatField):
    """A comma will do for the decimal point, and a minus sign before points that come off anyway."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off", "class": "score-box"})

    def to_python(self, value: Any) -> float | None:
        return super().to_python(str("" if value is None else value).strip().lstrip("-").replace(",", "."))

    def prepare_value(self, value: Any) -> Any:
        return f"{value:g}" if isinstance(value, int | float) else value


class PlaceForm(forms.Form):
    """Where she is: the responses to show next, and those that she has put off."""

    show = IdsField(required=False)
    later = IdsField(required=False)
    undone = forms.BooleanField(required=False)
    # She grades student by student, and has this one's paper open.
    student = forms.IntegerField(required=False)
    # She is settling the findings that are in doubt.
    doubts = forms.BooleanField(required=False)


class DecisionForm(ScoreForm):
    responses = IdsField(error_messages={"required": "Tick at least one response."})
    deductions = IdsField(required=False)
    points = PointsField(label="Points off", required=False)
    offered = forms.FloatField(required=False)


class MarkForm(forms.Form):
    marked = IdsField()
    idea = forms.CharField()
    states = forms.BooleanField(required=False)


class UndoForm(forms.Form):
    decision = forms.IntegerField()
