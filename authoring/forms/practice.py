from django import forms

from scoring.items import MAX_RESPONSE_CHARACTERS


class AttemptForm(forms.Form):
    text = forms.CharField(
        label="Your answer",
        max_length=MAX_RESPONSE_CHARACTERS,
        widget=forms.Textarea({"rows": 4, "autocomplete": "off", "class": "response"}),
        error_messages={"required": "Write your answer first."},
    )
    name = forms.CharField(
        label="Your name or student number (optional)",
        max_length=100,
        required=False,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
