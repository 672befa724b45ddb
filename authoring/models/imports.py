from django.db import models
from django.urls import reverse

from authoring.models.assignments import Assignment
from authoring.models.base import Authored
from authoring.models.blobs import Blob
from authoring.models.classes import SchoolClass, Student
from authoring.models.items import Item
from authoring.models.jobs import Job
from authoring.models.projects import Project
from authoring.models.responses import Response


class Import(Authored):
    """One file that a person brought, from its preview to its undoing."""

    class Kind(models.TextChoices):
        RESPONSES = "responses"
        ITEMS = "items"
        RUBRIC = "rubric"

    class State(models.TextChoices):
        DRAFT = "draft", "Not imported yet"
        DONE = "done", "Imported"
        UNDONE = "undone", "Undone"

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    # The item whose page it was uploaded from.
    item = models.ForeignKey(Item, models.SET_NULL, null=True, related_name="+")
    # Where its attempts went. A draft has these only if it was uploaded from their pages.
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, null=True, related_name="imports")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="imports")
    file_name = models.CharField(max_length=255)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.RESPONSES)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # What was read from the file. Only a draft has it, so that deleting a student leaves no copy.
    blob = models.ForeignKey(Blob, models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    row_count = models.PositiveIntegerField(default=0)
    header = models.JSONField(default=list)
    # `services.imports.values.Choices` and `Outcome`, in the layout that `format` names.
    choices = models.JSONField(default=dict)
    outcome = models.JSONField(default=dict)
    format = models.PositiveSmallIntegerField(default=1)

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        for_class = self.state == Import.State.DRAFT and self.choices.get("for_class")
        return reverse("upload_preview" if for_class else "import", args=[self.pk])


class ImportRow(models.Model):
    """A row as the user's file had it, so that she gets her own file back."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="rows")
    student = models.ForeignKey(Student, models.CASCADE, null=True, related_name="+")
    cells = models.JSONField()
    # For each column of responses, the id of the response that it gave, or null.
    responses = models.JSONField()

    def __str__(self) -> str:
        return f"Row {self.pk}"


class Restatement(models.Model):
    """An import had a response that was there already, or a new text for one, and gave it these scores.

    So the response and its scores stay when the import that first brought them is undone.
    """

    batch = models.ForeignKey(Import, models.CASCADE, related_name="restatements")
    response = models.ForeignKey(Response, models.CASCADE, related_name="restatements")
    score = models.FloatField(null=True)
    score2 = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"Restatement {self.pk}"


class ImportChange(models.Model):
    """One field of a response or an item that an import changed."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="changes")
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    response = models.ForeignKey(Response, models.CASCADE, null=True, related_name="+")
    field = models.CharField(max_length=20)
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Change {self.pk}"
