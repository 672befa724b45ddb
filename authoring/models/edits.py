from django.db import models

from authoring.models.base import Authored
from authoring.models.items import Item
from authoring.models.responses import Response


class Edit(Authored):
    """One entry of an item's history: an edit of its scheme, or the undoing of an earlier entry."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="edits")
    # `scoring.patterns.edits.edit_to_data`, in the layout that `format` names. Null for an undo.
    data = models.JSONField(null=True)
    format = models.PositiveSmallIntegerField(default=1)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    # What was done, in words that were true at the time.
    summary = models.TextField(blank=True)
    # One action, such as filling a group, may take several edits. The rest point to the first.
    part_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    # The response that a mark quotes, so that the mark goes when its student is deleted.
    response = models.ForeignKey(Response, models.CASCADE, null=True, related_name="+")
    # Whether it was made once the item had a test set, which its author so could not see.
    blind = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Edit {self.pk}"


class RetrainRequest(Authored):
    """Someone's wish that an item's edits go live. It is met by publishing a model that has them."""

    item = models.OneToOneField(Item, models.CASCADE, related_name="retrain_request")
    last_edit_id = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Request to retrain {self.pk}"
