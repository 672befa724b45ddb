"""Changes to accounts."""

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from authoring.models import Invitation, User
from authoring.services.audit import audit
from scoring import InputError


def password_reset_path(*, user: User, actor: User) -> str:
    """The path of a link that sets a new password once."""
    audit(actor=actor, action="Made a password link", detail=user.username)
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[user_id, default_token_generator.make_token(user)])


def note_new_password(user: User) -> None:
    forget_failed_sign_ins(username=user.username.lower())
    audit(actor=user, action="Set a new password")


@transaction.atomic
def change_account(*, user: User, active: bool, site_admin: bool, actor: User) -> None:
    if user == actor:
        raise InputError("Another site admin must change your own account.")
    User.objects.filter(pk=user.pk).update(is_active=active, is_superuser=site_admin)
    if not active:
        Invitation.objects.filter(created_by=user).delete()
    elif not site_admin:
        Invitation.objects.filter(created_by=user, project=None).delete()
    standing = ("site admin" if site_admin else "active") if active else "switched off"
    audit(actor=actor, action="Changed an account", detail=f"{user.username}: {standing}")


@transaction.atomic
def change_email(*, user: User, email: str) -> None:
    User.objects.filter(pk=user.pk).update(email=email)
    audit(actor=user, action="Changed their email address")
