from django import forms

from authoring.models import Role


class TokenForm(forms.Form):
    name = forms.CharField(label="What will use it?", max_length=100)
    role = forms.ChoiceField(
        label="It may do what this role may",
        choices=Role.choices,
        initial=Role.TEACHER,
        help_text="A teacher can send responses and get scores. Training takes an item developer.",
    )
