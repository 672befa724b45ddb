"""Links that set a new password once."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from authoring.models import AuditEntry, User
from authoring.services.audit import audit

_MADE = "Made a password link"


class _Tokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}{user.password_links_ended or ''}"


password_tokens = _Tokens()


def password_reset_path(*, user: User, actor: User) -> str:
    audit(actor=actor, action=_MADE, detail=user.username)
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[user_id, password_tokens.make_token(user)])


def end_links_to(users: QuerySet[User]) -> None:
    users.update(password_links_ended=F("password_links_ended") + 1)


def end_links_made_by(makers: QuerySet[User]) -> None:
    """A link is not stored, so the audit log says whose accounts they made one for."""
    since = timezone.now() - timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
    made = AuditEntry.objects.filter(project=None, action=_MADE, created_by__in=makers, created_at__gte=since)
    end_links_to(User.objects.filter(username__in=made.values("detail")))
