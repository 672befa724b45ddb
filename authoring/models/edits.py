from django.db import models

from authoring.models.base import Made
from authoring.models.items import Item


class Edit(Made):
    """One entry of an item's history: an edit of its scheme, or the undoing of an earlier entry."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="edits")
    # `scoring.patterns.edits.edit_to_data`, in the layout that `format` names. Null for an undo.
    data = models.JSONField(null=True)
    format = models.PositiveSmallIntegerField(default=1)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Edit {self.pk}"
