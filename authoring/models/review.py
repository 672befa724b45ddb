from django.conf import settings
from django.db import models

from authoring.models.base import Authored
from authoring.models.responses import Response
from authoring.models.runs import Run


class Verdict(Authored):
    """A reviewer's word on why a held-out score and a human score differ."""

    class Kind(models.TextChoices):
        MODEL_WRONG = "model_wrong", "Model wrong"
        RATER_WRONG = "rater_wrong", "Rater wrong"
        RUBRIC_UNCLEAR = "rubric_unclear", "Rubric unclear"

    response = models.ForeignKey(Response, models.CASCADE, related_name="verdicts", db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, related_name="verdicts")
    kind = models.CharField(max_length=20, choices=Kind)
    human_score = models.FloatField()
    machine_score = models.FloatField()
    new_score = models.FloatField(null=True)
    # The key idea that it concerns, if the reviewer named one, and what that was called at the time.
    idea = models.CharField(max_length=200, blank=True)
    idea_label = models.TextField(blank=True)
    note = models.TextField(blank=True)
    # Ticked off on the item developer's to-do list.
    done = models.BooleanField(default=False)

    class Meta:
        constraints = [
            # A later run that makes the same mistake does not ask again.
            models.UniqueConstraint(fields=["response", "machine_score"], name="one_verdict_per_disagreement")
        ]

    def __str__(self) -> str:
        return f"Verdict {self.pk}"


class Hold(models.Model):
    """The response that a person has open in a queue, so that nobody else is handed it."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    response = models.OneToOneField(Response, models.CASCADE, related_name="hold")
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Hold {self.pk}"
