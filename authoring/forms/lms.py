"""Adding an LMS, and choosing what a link in a course opens."""

from typing import Any

from django import forms

from authoring.forms.versions import VersionedForm
from authoring.lti.addresses import origin_of
from authoring.models.lms import MAX_URL, Platform
from scoring import InputError


class AddressesField(forms.CharField):
    """Keeps only their origins."""

    def to_python(self, value: Any) -> str:
        typed = (super().to_python(value) or "").replace(",", " ").split()
        try:
            origins = [origin_of(each if "://" in each else f"https://{each}") for each in typed]
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return " ".join(dict.fromkeys(origins))


class NewPlatformForm(forms.Form):
    name = forms.CharField(
        max_length=200, help_text="Such as “Canvas”. Its courses go into a new project of this name."
    )
    addresses = AddressesField(
        label="Address",
        max_length=MAX_URL,
        help_text="As your browser shows it. If it has several, put spaces between.",
    )


class PlatformForm(VersionedForm, NewPlatformForm):
    name = forms.CharField(max_length=200)
    issuer = forms.CharField(label="Issuer, or platform ID", max_length=500)
    client_id = forms.CharField(label="Client ID", max_length=255)
    deployments = forms.CharField(
        label="Deployment IDs",
        required=False,
        max_length=100_000,
        help_text="With spaces between. You can also allow one here after its first launch.",
    )
    login_url = forms.CharField(label="Authentication request URL", max_length=MAX_URL)
    token_url = forms.CharField(label="Access token URL", max_length=MAX_URL)
    key_set_url = forms.CharField(label="Public keyset URL", max_length=MAX_URL)
    token_audience = forms.CharField(
        required=False, max_length=MAX_URL, help_text="Canvas and Moodle need none."
    )

    def __init__(self, platform: Platform, data: Any = None) -> None:
        initial = {name: getattr(platform, name) for name in self.base_fields if name != "seen"}
        super().__init__(data, initial=initial, auto_id=f"lms{platform.pk}_%s")

    def clean_deployments(self) -> str:
        return " ".join(self.cleaned_data["deployments"].replace(",", " ").split())

    def clean(self) -> None:
        is_local = Platform(addresses=self.cleaned_data.get("addresses", "")).is_local
        for name in ("login_url", "token_url", "key_set_url"):
            try:
                if name in self.cleaned_data:
                    origin_of(self.cleaned_data[name], may_be_local=is_local)
            except InputError as error:
                self.add_error(name, str(error))

    @property
    def details(self) -> dict[str, str]:
        return {name: value for name, value in self.cleaned_data.items() if name != "seen"}


class NewAssignmentForm(forms.Form):
    title = forms.CharField(max_length=200)
    points = forms.FloatField(
        label="Points in the gradebook",
        initial=10,
        min_value=0.01,
        max_value=10_000,
        help_text="The LMS scales each grade to this.",
    )
