"""Collecting answers from students: their links, when a quiz is open, and what they have typed so far."""

import secrets
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils import timezone

from authoring.models.assignments import Assignment, Question
from authoring.models.base import Authored
from authoring.models.classes import Student

# It may be typed from paper, so no two signs look alike. Twenty of them hold 99 bits.
_TOKEN_SIGNS, _TOKEN_LENGTH = "abcdefghjkmnpqrstuvwxyz23456789", 20


def new_link_token() -> str:
    return "".join(secrets.choice(_TOKEN_SIGNS) for _ in range(_TOKEN_LENGTH))


class StudentLink(Authored):
    """Opens one student's quizzes and results in one class, to whoever has it."""

    student = models.OneToOneField(Student, models.CASCADE, related_name="link")
    # Kept readable, so that a lost slip can be printed again. Null once it is revoked.
    token = models.CharField(max_length=64, unique=True, null=True, default=new_link_token)  # noqa: DJ001

    def __str__(self) -> str:
        return f"Student link {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("my_work", args=[self.token])


class Opening(Authored):
    """When students may answer an assignment. One that has none is not answered here."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="opening")
    opens_at = models.DateTimeField("opens", null=True, blank=True)
    closes_at = models.DateTimeField("closes", null=True, blank=True)
    # The one in which the teacher types times, and everybody reads them.
    time_zone = models.CharField(max_length=64, default="UTC")
    attempts = models.PositiveSmallIntegerField(default=1)

    def __str__(self) -> str:
        return f"Opening {self.pk}"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Extension(Authored):
    """One student's own closing time and number of attempts."""

    opening = models.ForeignKey(Opening, models.CASCADE, related_name="extensions", db_index=False)
    student = models.ForeignKey(Student, models.CASCADE, related_name="extensions")
    closes_at = models.DateTimeField(null=True)
    extra_attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["opening", "student"], name="one_extension_each")]

    def __str__(self) -> str:
        return f"Extension {self.pk}"


class DraftAnswer(models.Model):
    """What a student has typed for one question, and not handed in."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="drafts", db_index=False)
    student = models.ForeignKey(Student, models.CASCADE, related_name="drafts")
    text = models.TextField(blank=True)
    # Texts that a second tab or device wrote over without having shown them.
    set_aside = models.JSONField(default=list)
    # The page that saved it last, and that page's count of its saves.
    tab = models.CharField(max_length=32, blank=True)
    sequence = models.PositiveIntegerField(default=0)
    # It came when she could no longer answer, so it counts only if her teacher accepts it.
    late = models.BooleanField(default=False)
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "student"], name="one_draft_each")]

    def __str__(self) -> str:
        return f"Draft answer {self.pk}"

    @property
    def texts(self) -> list[str]:
        return [self.text, *self.set_aside]
