"""The forms of collecting and handing back: the student's, then the teacher's."""

from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.http import QueryDict
from django.utils import timezone

from authoring.models import Student
from authoring.models.quizzes import Opening
from authoring.services.answering import PageSave
from authoring.services.regrades import MAX_REASON_CHARACTERS
from authoring.services.versions import row_version
from scoring.items import MAX_RESPONSE_CHARACTERS

MAX_ATTEMPTS = 20
_MAX_COUNT = 2**31 - 1
_YEARS = range(2000, 2200)


class TypedField(forms.CharField):
    """A student's words. A sign that cannot be stored is dropped, and is no reason to refuse the rest."""

    def to_python(self, value: Any) -> str | None:
        return super().to_python(str(value or "").replace("\0", "").replace("\r\n", "\n"))


class AnswersForm(forms.Form):
    """A page sends `answer-ID` and `seen-ID` for any of its questions."""

    tab = forms.SlugField(max_length=32)
    sequence = forms.IntegerField(min_value=0, max_value=_MAX_COUNT)
    attempt = forms.IntegerField(min_value=1)
    recovered = forms.BooleanField(required=False)
    hand_in = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict, questions: list[int]) -> None:
        super().__init__(data)
        self._sent = [pk for pk in questions if f"answer-{pk}" in data]
        too_long = {"max_length": f"An answer may have at most {MAX_RESPONSE_CHARACTERS:,} characters."}
        for pk in self._sent:
            self.fields[f"answer-{pk}"] = TypedField(
                required=False, strip=False, max_length=MAX_RESPONSE_CHARACTERS, error_messages=too_long
            )
            self.fields[f"seen-{pk}"] = forms.CharField(required=False)

    def as_save(self) -> PageSave:
        given = self.cleaned_data
        return PageSave(
            texts={pk: given[f"answer-{pk}"] for pk in self._sent},
            seen={pk: given[f"seen-{pk}"] for pk in self._sent},
            tab=given["tab"],
            sequence=given["sequence"],
            attempt=given["attempt"],
            is_recovered=given["recovered"],
        )


class RegradeForm(forms.Form):
    reason = TypedField(
        max_length=MAX_REASON_CHARACTERS,
        error_messages={
            "required": "Say what you would like your teacher to look at.",
            "max_length": f"A request may have at most {MAX_REASON_CHARACTERS:,} characters.",
        },
    )


class LocalTimeField(forms.DateTimeField):
    """Read and shown in the current time zone. A time that the clocks skip or repeat is refused."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    default_error_messages = {"invalid": "Give a date and a time."}

    def validate(self, value: datetime | None) -> None:
        if value and value.year not in _YEARS:
            raise forms.ValidationError("Check the year.")


@cache
def _time_zones() -> list[tuple[str, str]]:
    return [
        (name, name.replace("_", " ")) for name in sorted(available_timezones() - {"localtime", "Factory"})
    ]


class OpeningForm(forms.Form):
    """Validate and render it with `zone` as the current time zone."""

    opens_at = LocalTimeField(label="Opens", required=False, help_text="Leave it empty to open at once.")
    closes_at = LocalTimeField(label="Closes", required=False, help_text="Leave it empty to close by hand.")
    time_zone = forms.ChoiceField(label="Time zone of these times", choices=_time_zones)
    attempts = forms.IntegerField(min_value=1, max_value=MAX_ATTEMPTS, help_text="The best one counts.")
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, opening: Opening | None) -> None:
        shown = opening or Opening()
        names = ("opens_at", "closes_at", "time_zone", "attempts")
        initial = {name: getattr(shown, name) for name in names} | {"seen": row_version(shown, *names)}
        super().__init__(data, initial=initial)
        chosen = data.get("time_zone") if data else None
        self.zone = str(chosen) if chosen in dict(_time_zones()) else shown.time_zone
        if opening is None and data is None:
            self.fields["time_zone"].widget.attrs["data-own-zone"] = ""

    def clean(self) -> None:
        opens_at, closes_at = self.cleaned_data.get("opens_at"), self.cleaned_data.get("closes_at")
        if opens_at and closes_at and closes_at <= opens_at:
            self.add_error("closes_at", "The quiz must close after it opens.")
        elif closes_at and closes_at <= timezone.now() and closes_at != self.initial["closes_at"]:
            self.add_error(
                "closes_at", f"That time has passed in {self.zone}. Check the date and the time zone."
            )


class ExtensionForm(forms.Form):
    student = forms.ModelChoiceField(Student.objects.none(), empty_label="Choose a student")
    closes_at = LocalTimeField(label="May answer until", required=False)
    extra_attempts = forms.IntegerField(min_value=0, max_value=MAX_ATTEMPTS, initial=0)

    def __init__(self, data: QueryDict | None, opening: Opening) -> None:
        super().__init__(data, prefix="extension")
        field: Any = self.fields["student"]
        field.queryset = Student.objects.filter(
            school_class=opening.assignment.school_class_id, withdrawn=False
        ).order_by("name", "key")
        field.label_from_instance = lambda each: (
            f"{each} ({each.key})" if each.name not in ("", each.key) else str(each)
        )


class ReleaseForm(forms.Form):
    shows_reasons = forms.BooleanField(
        label="Show the reasons",
        required=False,
        initial=True,
        help_text="Highlights, and the key ideas found and missed. They give away the rubric.",
    )
    takes_regrades = forms.BooleanField(label="Take requests for a regrade", required=False, initial=True)
    waive = forms.RegexField(r"^\d{1,18}( \d{1,18})*$", required=False, strip=True)


class ReplyForm(forms.Form):
    response = forms.IntegerField()
    score = forms.FloatField()
    reply = forms.CharField(max_length=MAX_REASON_CHARACTERS, error_messages={"required": "Write a reply."})
    seen = forms.CharField(required=False)
