import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from authoring.models.base import Authored
from authoring.models.classes import SchoolClass
from authoring.models.items import Item


def new_token() -> str:
    return secrets.token_urlsafe(24)


class PracticeLink(Authored):
    """Lets whoever has it try an item. A class has one for as long as its practice is open."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="practice_links")
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, null=True, related_name="practice_links")
    # Kept readable, since the teacher hands it out more than once, and it opens no stored work.
    token = models.CharField(max_length=64, unique=True, default=new_token)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "school_class"], name="one_practice_link_per_class"),
            models.UniqueConstraint(
                fields=["item"], condition=models.Q(school_class=None), name="one_practice_link_of_no_class"
            ),
        ]

    def __str__(self) -> str:
        return f"Practice link {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("practise", args=[self.token])


class PracticeAttempt(models.Model):
    """What a student typed on a practice page, and was told. It is never scored for a grade or trained on."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="practice_attempts", db_index=False)
    # Its link's, which decides who may read it. With none, all of the project's teachers may.
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, null=True, related_name="practice_attempts")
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
