from django import forms

from authoring.services.samples import SIZES
from scoring.evaluation import REVIEW_PERCENTS


class BudgetForm(forms.Form):
    percent = forms.TypedChoiceField(
        label="Share for people to review", coerce=int, choices=[(n, f"{n}%") for n in REVIEW_PERCENTS]
    )
    seen = forms.CharField(required=False)
    rescore = forms.BooleanField(required=False)


class SampleForm(forms.Form):
    size = forms.TypedChoiceField(
        label="Responses to score", coerce=int, choices=[(n, n) for n in SIZES], initial=100
    )
