from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from authoring.models.base import Authored
from authoring.models.blobs import Blob
from authoring.models.items import Item
from authoring.models.jobs import Job
from authoring.models.responses import Response


class Run(Authored):
    """One training of one item. Items that are trained together share a job, and may share a model."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="runs")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="runs")
    recipe = models.CharField(max_length=30)

    # The rest is written once, all together, when the job finishes.
    finished_at = models.DateTimeField(null=True)
    model = models.ForeignKey(Blob, models.RESTRICT, null=True, related_name="+")
    # The item's id inside the model, which stays as it was if the item is renamed.
    item_key = models.CharField(max_length=200, blank=True)
    # What it learned from: the data as it stood at `read_at`, up to these rows.
    read_at = models.DateTimeField(null=True)
    last_edit_id = models.BigIntegerField(default=0)
    last_score_id = models.BigIntegerField(default=0)
    scored_count = models.PositiveIntegerField(default=0)
    qwk = models.FloatField(null=True)
    # `scoring.evaluation.Report` and `scoring.patterns.scheme.Scheme`, as JSON.
    report = models.JSONField(null=True)
    scheme = models.JSONField(null=True)

    # `scoring.evaluation.LearningCurve`, once its own job has drawn it.
    curve = models.JSONField(null=True)
    sample_given_up = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])


class Prediction(models.Model):
    """A response's score from the fold that did not learn from it, beside its human scores at the time."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="predictions", db_index=False)
    response = models.ForeignKey(Response, models.CASCADE, related_name="predictions")
    fold = models.PositiveSmallIntegerField()
    human_score = models.FloatField()
    second_score = models.FloatField(null=True)
    score = models.FloatField()
    raw_score = models.FloatField()
    confidence = models.FloatField()
    # How far the score is from the human score's point of the scale. Zero where they agree.
    gap = models.FloatField()
    # Whether it counts in the figures: not if a model picked it for a person, or tuning could see it.
    estimates = models.BooleanField(default=True)
    # Whether it is of the item's test set, whose responses nobody who tunes the scheme is shown.
    set_aside = models.BooleanField(default=False)
    # Whether a rule or the judge's doubt would send it to a person, whatever the review budget.
    referred = models.BooleanField(default=False)
    flags = models.JSONField(default=list)
    ideas = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "response"], name="one_prediction_per_run")]
        indexes = [models.Index(fields=["run", "-gap"])]

    def __str__(self) -> str:
        return f"Prediction {self.pk}"

    @property
    def gap_now(self) -> float:
        """The gap from the human score that stands today. `services.review.queue` has the same in SQL."""
        now = self.response.human_score
        return self.gap if now == self.human_score else 0 if now is None else abs(self.score - now)


class _StillAsked(models.Manager["BlindScore"]):
    """A response that was replaced before anybody scored it has left the sample, as a deleted one has."""

    def get_queryset(self) -> models.QuerySet["BlindScore"]:
        return super().get_queryset().exclude(human_score=None, response__replaced=True)


class BlindScore(models.Model):
    """A response of a run's blind random sample. A person scores it without seeing the model's score."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="blind_scores", db_index=False)
    response = models.ForeignKey(Response, models.CASCADE, related_name="blind_scores")
    machine_score = models.FloatField()
    human_score = models.FloatField(null=True)
    scored_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    scored_at = models.DateTimeField(null=True)
    # Whether it was corrected once the whole sample was scored, and so with the model's score in view.
    corrected_late = models.BooleanField(default=False)

    objects = _StillAsked()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "response"], name="one_blind_score_per_run")]

    def __str__(self) -> str:
        return f"Blind score {self.pk}"


def unfinished_samples() -> "models.QuerySet[BlindScore, Any]":
    """The responses whose machine scores nobody may see yet, for use as a subquery."""
    pending = BlindScore.objects.filter(human_score=None).values("run")
    return BlindScore.objects.filter(run__in=pending).values("response")
