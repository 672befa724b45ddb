from django.conf import settings
from django.db import models
from django.utils import timezone

from authoring.models.practice import PracticeAttempt
from authoring.models.quizzes import DraftAnswer
from authoring.models.releases import RegradeRequest
from authoring.models.responses import Response


class Concern(models.Model):
    """A student's words that may disclose harm. They stay in the one row that it names, and go with it."""

    response = models.OneToOneField(Response, models.CASCADE, null=True, related_name="concern")
    practice_attempt = models.OneToOneField(
        PracticeAttempt, models.CASCADE, null=True, related_name="concern"
    )
    regrade = models.OneToOneField(RegradeRequest, models.CASCADE, null=True, related_name="concern")
    draft = models.OneToOneField(DraftAnswer, models.CASCADE, null=True, related_name="concern")
    created_at = models.DateTimeField(default=timezone.now)
    read_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    read_at = models.DateTimeField(null=True, db_index=True)

    def __str__(self) -> str:
        return f"Concern {self.pk}"
