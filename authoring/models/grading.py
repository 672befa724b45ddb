from django.db import models

from authoring.models.assignments import Question
from authoring.models.base import Authored
from authoring.models.edits import Edit
from authoring.models.items import Item
from authoring.models.responses import HumanScore


class Deduction(Authored):
    """Points off for a fault that recurs. It belongs to the item, so other classes have it too."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="deductions")
    comment = models.TextField()
    points = models.FloatField()
    # No longer offered. The scores that used it keep it.
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Deduction {self.pk}"


class Decision(Authored):
    """One key press of a teacher's: what undo takes back together."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="decisions")
    # Null where she graded the item as a whole.
    question = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="decisions")
    scores = models.ManyToManyField(HumanScore, related_name="decisions")
    # A mark, or new points for key ideas.
    edit = models.ForeignKey(Edit, models.CASCADE, null=True, related_name="+")
    # For a repricing, each changed deduction's fields before and after, by its id. Otherwise null.
    prices = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Decision {self.pk}"
