from typing import Any

from django import forms

from authoring.forms.versions import VersionedForm
from authoring.models import Item
from authoring.services.items import FIELDS
from scoring import InputError
from scoring.formats import name_key
from scoring.items import Scale


class ItemForm(VersionedForm, forms.ModelForm):  # type: ignore[type-arg]
    """An item's wording and scale. Its instance must have a project. `items/fields.html` lays it out."""

    class Meta:
        model = Item
        fields = FIELDS
        labels = {"unit": "Unit (optional)"}
        help_texts = {
            "name": "As it appears in your files of responses.",
            "unit": "Items of one unit share a topic, and learn from each other when trained together.",
            "prompt": "The question, as students see it.",
            "stimulus": "Anything that students read first. For a paraphrase item, the text to restate.",
            "rubric": "What a good response says, or a model answer. One key idea a line works best.",
        }
        widgets = {
            "prompt": forms.Textarea({"rows": 4}),
            "stimulus": forms.Textarea({"rows": 4}),
            "rubric": forms.Textarea({"rows": 10}),
        }

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        others = self.instance.project.items.exclude(pk=self.instance.pk).values_list("name", flat=True)
        if name_key(name) in map(name_key, others):
            raise forms.ValidationError("This project already has an item of that name.")
        return name

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if {"min_score", "max_score", "step"} <= data.keys():
            try:
                Scale(data["min_score"], data["max_score"], data["step"])
            except InputError as error:
                self.add_error("max_score", str(error))
        if self.instance.kind == Item.Kind.PARAPHRASE and not data["stimulus"]:
            self.add_error("stimulus", "A paraphrase item needs the text that students restate.")
        return data
