from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower

from authoring.models.base import Authored
from authoring.models.projects import Project, Role


class User(AbstractUser):
    """`is_superuser` marks a site admin, who looks after accounts and sees only her own projects."""

    class Standing(models.TextChoices):
        OFF = "off", "Switched off"
        ON = "on", "Active"
        ADMIN = "admin", "Site admin"

    # How many times. A password link is signed with this, so that raising it ends every earlier one.
    password_links_ended = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_account_per_name")]

    @property
    def standing(self) -> Standing:
        if not self.is_active:
            return self.Standing.OFF
        return self.Standing.ADMIN if self.is_superuser else self.Standing.ON


class Invitation(Authored):
    """A link that works once, to make an account or join a project. Only its token's hash is kept."""

    token_hash = models.CharField(max_length=64, unique=True)
    note = models.CharField(max_length=200, blank=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role, blank=True)
    site_admin = models.BooleanField(default=False)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation {self.pk}"


class ProviderAccount(models.Model):
    """Who a user is at an OpenID Connect provider."""

    user = models.ForeignKey(User, models.CASCADE, related_name="provider_accounts", db_index=False)
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_user_per_subject"),
            models.UniqueConstraint(fields=["user", "issuer"], name="one_subject_per_user"),
        ]

    def __str__(self) -> str:
        return f"Provider account {self.pk}"
