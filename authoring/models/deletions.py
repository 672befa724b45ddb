from django.db import models

from authoring.models.runs import Run


class Deletion(models.Model):
    """A row that was deleted for good, so that a restore can delete it again. It names nobody."""

    class Kind(models.TextChoices):
        PROJECT = "project"
        ITEM = "item"
        CLASS = "class"
        ASSIGNMENT = "assignment"
        STUDENT = "student"
        PRACTICE = "practice"
        UPLOAD = "upload"
        MODEL = "model"

    kind = models.CharField(max_length=10, choices=Kind)
    row_id = models.BigIntegerField()
    # Another site gives the same number to another row, but not in the same microsecond.
    row_created_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "row_id", "row_created_at"], name="one_deletion_per_row")
        ]

    def __str__(self) -> str:
        return f"Deletion {self.pk}"


class DeletedWork(models.Model):
    """Marks a run that learned from responses which have since been deleted."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="deleted_work")

    def __str__(self) -> str:
        return f"Deleted work in run {self.run_id}"
