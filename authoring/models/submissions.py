from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A form that was sent, so that sending it again does nothing. It holds nothing that was typed."""

    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    answered = models.BooleanField(default=False)
    # Where the answer led, if it was a redirect.
    location = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Submission {self.pk}"
