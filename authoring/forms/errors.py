"""A form's errors, where the page has no place beside its fields to show them."""

from typing import Any

from django import forms

from scoring import InputError


def valid(form: forms.Form) -> dict[str, Any]:
    """The data of a form that is only buttons and lists, and so has no place to show an error."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise InputError(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data


def first_error(form: forms.Form) -> str:
    return str(next(iter(form.errors.values()))[0])
