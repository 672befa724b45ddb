from typing import Any

from django import forms

from authoring.forms.versions import VersionedForm
from authoring.models.language_model import LanguageModel
from scoring import InputError
from scoring.meaning import Endpoint


class SiteForm(VersionedForm, forms.ModelForm):  # type: ignore[type-arg]
    key = forms.CharField(
        label="Key",
        required=False,
        max_length=2000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="If it needs one. Leave this empty to keep the stored key. A new address needs it again.",
    )
    forget_key = forms.BooleanField(label="Forget the stored key", required=False)
    field_order = ["url", "name", "key", "forget_key"]

    class Meta:
        model = LanguageModel
        fields = ["url", "name", "monthly_calls", "timeout", "parallel"]
        help_texts = {
            "url": "Of an OpenAI-compatible server, ending in /v1. Ollama’s is http://localhost:11434/v1.",
            "name": "As the server names it.",
            "monthly_calls": "For all projects together. A response takes one call, and 0 stops them all.",
        }

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        try:
            if any(data.get(name) for name in ("url", "key")):
                Endpoint(data.get("url", ""), data.get("name", ""), data.get("key", ""))
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return data


class ConsentForm(forms.Form):
    monthly_calls = forms.IntegerField(
        label="Calls a month for this project (optional)",
        required=False,
        min_value=0,
        max_value=10**9,
        help_text="The site’s own budget holds as well.",
    )
    agreed = forms.BooleanField(label="I have read what is sent and where, and our school allows it")
    shown = forms.CharField(widget=forms.HiddenInput)
