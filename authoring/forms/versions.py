from typing import Any

from django import forms

from authoring.services.versions import version_of


class VersionedForm(forms.Form):
    """A form that changes something stored. Its hidden field `seen` is the version of its `initial`."""

    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["seen"].initial = version_of(self.initial)
