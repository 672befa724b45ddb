"""A class's assignments, and its students' attempts at them. `services.grades` makes grades of these."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from authoring.models.base import Authored
from authoring.models.classes import SchoolClass, Student
from authoring.models.items import Item


class Assignment(Authored):
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="assignments")
    title = models.CharField(max_length=200)
    # The import that made it, and whose undoing takes it away again.
    batch = models.ForeignKey("Import", models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.pk])


class Question(models.Model):
    """An item with its points in one assignment. With no item, it is one that the LMS marks."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="questions")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="questions")
    position = models.PositiveIntegerField()
    # What the LMS's export calls it, and how that words it.
    label = models.CharField(max_length=200)
    wording = models.TextField(blank=True)
    # What the item's highest score is worth here. Null until the LMS says what its own question is worth.
    points = models.FloatField(null=True)
    # Whether the next file that states its points may set them.
    points_are_guessed = models.BooleanField(default=False)
    # Drawn at random, so that a student who was not given it has not missed it.
    drawn = models.BooleanField(default=False)
    batch = models.ForeignKey("Import", models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["assignment", "item"], name="one_question_per_item")]

    def __str__(self) -> str:
        return self.label

    @property
    def points_per_score(self) -> float:
        """What one point of its item's scale is worth in this assignment."""
        return (self.points or 0) / self.item.max_score if self.item and self.item.max_score else 0

    @property
    def text(self) -> str:
        """The question in words, as far as they are known."""
        return (self.item.prompt if self.item else "") or self.wording or self.label


class Attempt(models.Model):
    """One sitting of one student. A make-up is an attempt that has only some of the questions."""

    class Source(models.TextChoices):
        IMPORT = "import", "Imported"
        LINK = "link", "Answered here"
        LTI = "lti", "Answered from the LMS"
        API = "api", "Sent by a program"

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="attempts", db_index=False)
    student = models.ForeignKey(Student, models.CASCADE, related_name="attempts")
    # What tells it from her other attempts: its number or time in a file, or a key that its sender chose.
    key = models.CharField(max_length=255, blank=True)
    submitted_at = models.DateTimeField(default=timezone.now)
    source = models.CharField(max_length=10, choices=Source)

    class Meta:
        db_table = "authoring_assignment_attempt"
        constraints = [
            models.UniqueConstraint(fields=["assignment", "student", "key"], name="one_attempt_per_key")
        ]

    def __str__(self) -> str:
        return f"Attempt {self.pk}"


class LmsMark(models.Model):
    """The points that the LMS gave to a question that is not graded here. The latest that has any stands."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="marks")
    question = models.ForeignKey(Question, models.CASCADE, related_name="marks")
    # Null where she was given the question, but the file does not say what she got.
    points = models.FloatField(null=True)
    batch = models.ForeignKey("Import", models.CASCADE, null=True, related_name="marks")

    def __str__(self) -> str:
        return f"LMS mark {self.pk}"
