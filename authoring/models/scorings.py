from django.db import models

from authoring.models.base import Authored
from authoring.models.items import Item
from authoring.models.jobs import Job
from authoring.models.responses import Response
from authoring.models.runs import Run


class Scoring(Authored):
    """One order to score an item's remaining responses, and to send a share of them to people."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="scorings")
    # The first job of its group.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    percent = models.PositiveSmallIntegerField()
    # Whether it also replaces the scores that other runs gave.
    rescores = models.BooleanField(default=False)
    # The language model whose stored answers it used. With `calls`, it asks that about the scores in doubt.
    language_model = models.CharField(max_length=200, blank=True)
    calls = models.PositiveIntegerField(default=0)
    chunks_left = models.PositiveIntegerField()
    scored = models.PositiveIntegerField(default=0)
    # How its responses differ from those that the model learned from, in sentences.
    drift = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Scoring {self.pk}"


class Referral(models.Model):
    """A machine-scored response that is sent to a person. It waits until it has a human score."""

    response = models.OneToOneField(Response, models.CASCADE, primary_key=True, related_name="referral")
    item = models.ForeignKey(Item, models.CASCADE, related_name="referrals", db_index=False)
    flagged = models.BooleanField()
    confidence = models.FloatField()

    class Meta:
        indexes = [models.Index(fields=["item", "-flagged", "confidence"])]

    def __str__(self) -> str:
        return f"Referral {self.pk}"
