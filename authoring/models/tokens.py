from django.conf import settings
from django.db import models
from django.utils import timezone

from authoring.models.projects import Project, Role


class ApiToken(models.Model):
    """Lets a program act in one project as the member who made it. Only the secret's hash is kept."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tokens")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    # It may do what both this role and its maker's present role allow.
    role = models.CharField(max_length=20, choices=Role)
    sha256 = models.CharField(max_length=64, unique=True)
    # The secret's last characters, by which a person tells her tokens apart.
    ending = models.CharField(max_length=4)
    created_at = models.DateTimeField(default=timezone.now)
    used_on = models.DateField(null=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Token {self.pk}"
