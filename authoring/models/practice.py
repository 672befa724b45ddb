import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from authoring.models.base import Authored
from authoring.models.items import Item


def new_token() -> str:
    return secrets.token_urlsafe(24)


class PracticeLink(Authored):
    """Lets whoever has it try an item. An item has one only while its practice is open."""

    item = models.OneToOneField(Item, models.CASCADE, related_name="practice_link")
    # Kept readable, since the teacher hands it to class after class, and it opens no stored work.
    token = models.CharField(max_length=64, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"Practice link {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("practise", args=[self.token])


class PracticeAttempt(models.Model):
    """What a student typed on a practice page, and was told. It is never scored for a grade or trained on."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="practice_attempts", db_index=False)
    # A random id in a cookie. No address is kept.
    visitor = models.CharField(max_length=32)
    name = models.CharField(max_length=100, blank=True)
    number = models.PositiveIntegerField()
    text = models.TextField()
    headline = models.CharField(max_length=100)
    tone = models.CharField(max_length=10)
    advice = models.JSONField(default=list)
    score = models.FloatField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "authoring_attempt"
        indexes = [
            models.Index(fields=["item", "created_at"]),
            models.Index(fields=["item", "visitor", "created_at"]),
        ]

    def __str__(self) -> str:
        return f"Practice attempt {self.pk}"
