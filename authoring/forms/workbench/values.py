"""Setting how a key idea's value is compared."""

from django import forms
from msgspec.structs import replace

from authoring.forms.workbench.base import EditForm, Words
from scoring.patterns import ChangeIdea, Edit

_REQUIRED = {"": None, "yes": True, "no": False}


class ValueForm(EditForm):
    kind = "value"
    title = "Compare as a value"

    compare_as = forms.ChoiceField(label="Compare it as", required=False)
    tolerance = Words(
        label="Tolerance",
        required=False,
        max_length=40,
        help_text="How far off a number may be, either way: 0.2, 5% or 2 mm. Empty follows the rubric.",
    )
    unit = Words(
        label="Unit",
        required=False,
        max_length=40,
        help_text="The unit of the idea’s number, such as cm or m/s. Other units are converted.",
    )
    unit_required = forms.ChoiceField(label="A number with no unit", required=False)

    def prepare(self) -> None:
        from scoring.workbench import VALUE_KINDS, describe_values

        idea, setting = self.idea, self.idea.value
        now = "; or ".join(describe_values(self.item.prompt, idea)) or "words"
        self.intro = f"“{idea.label}” is now compared as {now}."
        kinds = [(kind, name.capitalize()) for kind, name in VALUE_KINDS.items()]
        self.offer("compare_as", [("", "What it looks like"), *kinds, ("words", "Words, not a value")])
        self.offer(
            "unit_required",
            [("", "Follows the question and rubric"), ("yes", "Earns nothing"), ("no", "Is accepted")],
        )
        required = next(choice for choice, meant in _REQUIRED.items() if meant is setting.unit_required)
        self.start(
            compare_as=setting.kind, tolerance=setting.tolerance, unit=setting.unit, unit_required=required
        )

    def edits(self) -> list[Edit]:
        from scoring.workbench import check_value_setting

        data, idea = self.cleaned_data, self.idea
        setting = replace(
            idea.value,
            kind=data["compare_as"],
            tolerance=data["tolerance"],
            unit=data["unit"],
            unit_required=_REQUIRED[data["unit_required"]],
        )
        if setting == idea.value:
            return []
        check_value_setting(self.item.prompt, replace(idea, value=setting))
        return [ChangeIdea(idea=idea.id, value=setting)]
