from django import forms


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=200, help_text="Such as a course, a class or a test.")
    description = forms.CharField(
        label="Description (optional)", max_length=2000, required=False, widget=forms.Textarea({"rows": 2})
    )
