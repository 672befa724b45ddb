from django.conf import settings
from django.db import models
from django.utils import timezone


class Authored(models.Model):
    """A row that says who made it, and when."""

    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
