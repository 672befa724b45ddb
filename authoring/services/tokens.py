"""Tokens for the HTTP API."""

import secrets
from contextlib import suppress
from hashlib import sha256

from django.db import DatabaseError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from authoring.models import Project, User
from authoring.models.tokens import ApiToken
from authoring.services.audit import audit


def digest(secret: str) -> str:
    # A secret of 256 random bits cannot be guessed, so it needs no slow hash.
    return sha256(secret.encode(errors="replace")).hexdigest()


@transaction.atomic
def create_token(*, project: Project, name: str, role: str, actor: User) -> str:
    """The new token's secret, which is not kept."""
    secret = f"rbc_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(
        project=project, user=actor, name=name, role=role, sha256=digest(secret), ending=secret[-4:]
    )
    audit(actor=actor, project=project, action="Made an API token", detail=f"{name}, as {role}")
    return secret


@transaction.atomic
def revoke_tokens(*, tokens: QuerySet[ApiToken], actor: User) -> None:
    for token in tokens.filter(revoked_at=None).select_related("project"):
        if ApiToken.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
            audit(actor=actor, project=token.project, action="Revoked an API token", detail=token.name)


def live_token(secret: str) -> ApiToken | None:
    """A token works until it is revoked, or its maker leaves the project or loses her account."""
    tokens = ApiToken.objects.filter(
        revoked_at=None, user__is_active=True, project__memberships__user=F("user")
    ).select_related("user", "project")
    token = tokens.filter(sha256=digest(secret)).first()
    # By the day, so that a call does not cost a write.
    if token and token.used_on != (today := timezone.localdate()):
        with suppress(DatabaseError), transaction.atomic():  # A full disk must not stop the scoring.
            ApiToken.objects.filter(pk=token.pk).update(used_on=today)
    return token
