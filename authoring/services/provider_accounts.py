"""Which account an OpenID Connect sign-in opens. Only issuer and subject decide it, never an address."""

import re
from collections.abc import Mapping
from itertools import count
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from authoring.environment import Provider
from authoring.models import Invitation, User
from authoring.models.accounts import ProviderAccount
from authoring.services.audit import audit
from authoring.services.invitations import accept_invitation
from scoring import InputError


def provider() -> Provider:
    """The provider, for code that runs only where one is set up."""
    assert settings.OIDC
    return settings.OIDC


def connected() -> QuerySet[ProviderAccount]:
    return ProviderAccount.objects.filter(issuer=provider().issuer)


def known_user(subject: str) -> User | None:
    return User.objects.filter(pk__in=connected().filter(subject=subject).values("user")).first()


@transaction.atomic
def connect(*, user: User, subject: str) -> None:
    try:
        with transaction.atomic():
            _, is_new = ProviderAccount.objects.get_or_create(
                issuer=provider().issuer, subject=subject, user=user
            )
    except IntegrityError:
        raise InputError(f"That {provider().name} account, or yours here, is connected already.") from None
    if is_new:
        audit(actor=user, action="Connected single sign-on")


@transaction.atomic
def disconnect(*, user: User) -> None:
    if connected().filter(user=user).delete()[0]:
        audit(actor=user, action="Disconnected single sign-on")


@transaction.atomic
def admit(*, subject: str, claims: Mapping[str, Any], invitation: Invitation | None) -> User:
    """A new account, with no password. It is in no project but the one that invited her."""
    email = str(claims.get("email", "")) if claims.get("email_verified") is True else ""
    domains = provider().domains
    if not (invitation or "*" in domains or email.rpartition("@")[2].lower() in domains):
        raise InputError(
            f"No account here is connected to that {provider().name} account. If you have a password, "
            "sign in and connect the two under Your account. If you are new, open your invitation link."
        )
    user = User.objects.create_user(free_username(claims), email[:254])
    connect(user=user, subject=subject)
    if invitation:
        accept_invitation(invitation=invitation, user=user)
    return user


def free_username(claims: Mapping[str, Any]) -> str:
    given = str(claims.get("preferred_username") or claims.get("email") or claims.get("name") or "")
    stem = re.sub(r"[^\w.+-]", "", User.normalize_username(given).partition("@")[0])[:100] or "user"
    names = (f"{stem}{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
