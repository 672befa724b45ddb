"""A teacher's decisions, and her place among the responses."""

from typing import Any

from django import forms

from authoring.forms.numbers import is_number
from authoring.forms.review import ScoreForm

_MAX_IDS = 600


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

    def to_python(self, value: Any) -> Any:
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


class IdeaVerdictForm(forms.Form):
    marked = IdsField()
    idea = forms.CharField()
    states = forms.BooleanField(required=False)


class UndoForm(forms.Form):
    decision = forms.IntegerField()
