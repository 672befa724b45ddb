"""Handing an assignment back, and students' requests to look again."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from authoring.models.assignments import Assignment, Question
from authoring.models.base import Authored
from authoring.models.classes import Student
from authoring.models.responses import MachineScore


class Release(Authored):
    """An assignment's results are open to its students. `services.releases` says what they see."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="release")
    shows_reasons = models.BooleanField(default=True)
    takes_regrades = models.BooleanField(default=True)
    # The doubtful scores that the teacher was shown, and chose to release as they are.
    waived = models.ManyToManyField(MachineScore, related_name="releases")

    def __str__(self) -> str:
        return f"Release {self.pk}"


class RegradeRequest(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="regrades")
    student = models.ForeignKey(Student, models.CASCADE, related_name="regrades")
    reason = models.TextField()
    points_before = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now)

    reply = models.TextField(blank=True)
    points_after = models.FloatField(null=True)
    replied_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    replied_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Regrade request {self.pk}"
