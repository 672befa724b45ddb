"""Classes and their students."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from authoring.models.base import Authored
from authoring.models.projects import Project


class SchoolClass(Authored):
    """One roster in one term. `permissions.visible_classes` says who may see it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="classes")
    name = models.CharField(max_length=200)
    term = models.CharField(max_length=100, blank=True)
    # A teacher need not be a member of the project.
    teachers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="classes")
    # Whether every member of the project may see it, as far as her role goes.
    shared = models.BooleanField(default=False)
    # The import that made it, and whose undoing takes it away again.
    batch = models.ForeignKey("Import", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name = "class"

    def __str__(self) -> str:
        return f"{self.name}, {self.term}" if self.term else self.name

    def get_absolute_url(self) -> str:
        return reverse("class", args=[self.pk])


class Student(models.Model):
    """A place on one class's roster. The students of research files are in no class."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="students")
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, null=True, related_name="students")
    # What pages and files call her: her id or, where she has none, her name. It never joins two rows.
    key = models.CharField(max_length=255)
    name = models.CharField(max_length=255, blank=True)
    section = models.CharField(max_length=255, blank=True)
    # Whether a roster named her. One whom only answers named goes when those are undone.
    listed = models.BooleanField(default=False)
    # She has left the class. Her work stays, but she gets no grade.
    withdrawn = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name or self.key

    def roster_order(self) -> tuple[str, int]:
        """The sort key of every list of students."""
        return str(self).casefold(), self.pk


class Identifier(models.Model):
    """An id or address that matches a file's row, or a launch, to a student without a person's help."""

    class Kind(models.TextChoices):
        LMS_ID = "lms_id", "LMS id"
        SCHOOL_ID = "school_id", "School id"
        USERNAME = "username", "Username"
        EMAIL = "email", "Email"
        LTI_SUBJECT = "lti_subject", "LTI subject"

    student = models.ForeignKey(Student, models.CASCADE, related_name="identifiers")
    # Her class again, for the constraint.
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, null=True, related_name="+", db_index=False)
    kind = models.CharField(max_length=12, choices=Kind)
    # An email address or a username is case-folded.
    value = models.CharField(max_length=255)
    # The import that added it to a student who was already there.
    batch = models.ForeignKey("Import", models.SET_NULL, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["value", "kind", "school_class"], name="one_student_per_id")
        ]

    def __str__(self) -> str:
        return f"Identifier {self.pk}"
