from django.db import models

from authoring.models.base import Made
from authoring.models.items import Item
from authoring.models.responses import HumanScore


class Decision(Made):
    """One key press of a teacher's: the scores that undo takes back together."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="decisions")
    scores = models.ManyToManyField(HumanScore, related_name="decisions")

    def __str__(self) -> str:
        return f"Decision {self.pk}"
