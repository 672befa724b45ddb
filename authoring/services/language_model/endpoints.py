"""The site's endpoint, and each project's consent to it."""

import base64
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.db import transaction
from django.utils.crypto import salted_hmac

from authoring.models import Project, User
from authoring.models.language_model import Consent, LanguageModel
from authoring.services.audit import audit
from authoring.services.locks import lock
from authoring.services.versions import take_changes, version_of
from scoring import InputError
from scoring.meaning import Endpoint


def site_settings() -> LanguageModel:
    return LanguageModel.objects.filter(pk=1).first() or LanguageModel(pk=1)


def locked_settings() -> LanguageModel:
    return LanguageModel.objects.select_for_update().get_or_create(pk=1)[0]


def endpoint_of(site: LanguageModel) -> Endpoint | None:
    """The stored endpoint, or else the environment's. A key goes only to its own address."""
    endpoint = Endpoint(site.url, site.name, stored_key(site)) if site.url else settings.JUDGE
    return endpoint and replace(endpoint, timeout=site.timeout, parallel=site.parallel)


def stored_key(site: LanguageModel) -> str:
    """The decrypted key. Empty if there is none, or if the site's secret key has changed since."""
    with suppress(InvalidToken):
        return _cipher().decrypt(site.sealed_key).decode()
    return ""


def project_endpoint(project_id: int) -> Endpoint | None:
    """None unless the project's admin has turned on the very endpoint that the site has now."""
    consent = Consent.objects.filter(project=project_id).first()
    endpoint = consent and endpoint_of(site_settings())
    return (
        endpoint
        if consent and endpoint and (consent.url, consent.model) == (endpoint.url, endpoint.model)
        else None
    )


def require_endpoint(project_id: int) -> Endpoint:
    if endpoint := project_endpoint(project_id):
        return endpoint
    raise InputError("The language model is off in this project. One of its admins can turn it on.")


@transaction.atomic
def change_site_settings(*, actor: User, key: str, forget_key: bool, seen: str = "", **typed: Any) -> None:
    site = locked_settings()
    if "url" in take_changes(site, typed, seen) or forget_key:
        site.sealed_key = ""
    if site.url:
        Endpoint(site.url, site.name, key)
        site.sealed_key = _cipher().encrypt(key.encode()).decode() if key else site.sealed_key
    site.save()
    where = f"{site.name} at {site.url}" if site.url else "No address"
    audit(
        actor=actor,
        action="Set up the language model",
        detail=f"{where}, {site.monthly_calls:,} calls a month",
    )


def endpoint_version(endpoint: Endpoint) -> str:
    return version_of({"url": endpoint.url, "model": endpoint.model})


@transaction.atomic
def turn_on(*, project: Project, monthly_calls: int | None, shown: str, actor: User) -> None:
    """`shown` is the `endpoint_version` of the page that she read."""
    lock(Project.objects.filter(pk=project.pk))
    endpoint = endpoint_of(site_settings())
    if endpoint is None or shown != endpoint_version(endpoint):
        raise InputError("The site's language model was changed since you read this page. Read it again.")
    agreed = {
        "url": endpoint.url,
        "model": endpoint.model,
        "monthly_calls": monthly_calls,
        "created_by": actor,
    }
    Consent.objects.filter(project=project).delete()
    Consent.objects.create(project=project, **agreed)
    limit = "" if monthly_calls is None else f", {monthly_calls:,} calls a month"
    detail = f"{endpoint.model} at {endpoint.url}{limit}"
    audit(actor=actor, project=project, action="Turned on the language model", detail=detail)


@transaction.atomic
def turn_off(*, project: Project, actor: User) -> None:
    """Withdraw the consent. Stored answers stay, as the evidence for the scores already given."""
    if Consent.objects.filter(project=project).delete()[0]:
        audit(actor=actor, project=project, action="Turned off the language model")


def _cipher() -> Fernet:
    secret = salted_hmac("language model", "key", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(secret))
