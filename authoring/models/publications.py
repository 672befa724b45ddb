from django.db import models

from authoring.models.base import Authored
from authoring.models.runs import Run


class Publication(Authored):
    """One move of an item's pointer to its published run. Rows are only ever added."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="publications")
    reason = models.TextField(blank=True)
    is_rollback = models.BooleanField(default=False)
    # Where rolling back from here leads.
    before = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Publication {self.pk}"
