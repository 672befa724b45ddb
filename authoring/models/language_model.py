"""The optional language model: where it is, who agreed to it, what it cost and what it said."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from authoring.models.base import Authored
from authoring.models.items import Item
from authoring.models.projects import Project
from authoring.models.responses import Response

_MAX_CALLS = MaxValueValidator(10**9)


class LanguageModel(models.Model):
    """The site's one row. With no address here, the RUBRICATE_JUDGE_ variables name the endpoint."""

    url = models.CharField("address", max_length=500, blank=True)
    name = models.CharField("model", max_length=200, blank=True)
    # Encrypted with the site's secret key, which no backup holds.
    sealed_key = models.TextField(blank=True)
    monthly_calls = models.PositiveIntegerField("calls a month", default=5_000, validators=[_MAX_CALLS])
    timeout = models.PositiveSmallIntegerField(
        "seconds to wait for a call", default=60, validators=[MinValueValidator(1), MaxValueValidator(600)]
    )
    parallel = models.PositiveSmallIntegerField(
        "calls at once", default=4, validators=[MinValueValidator(1), MaxValueValidator(32)]
    )

    def __str__(self) -> str:
        return self.name


class Consent(Authored):
    """A project's admin turned it on. That holds only for the address and model that she was shown."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="consent")
    url = models.CharField(max_length=500)
    model = models.CharField(max_length=200)
    monthly_calls = models.PositiveIntegerField(null=True, blank=True, validators=[_MAX_CALLS])

    def __str__(self) -> str:
        return f"Consent {self.pk}"


class Usage(models.Model):
    """A project's calls in a month. They still count against the site's budget once it is deleted."""

    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+", db_index=False)
    month = models.DateField()
    calls = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "month"], name="one_usage_per_month")]

    def __str__(self) -> str:
        return f"Usage {self.pk}"


class StoredAnswer(models.Model):
    """What a model said of one response and one key idea. It goes with the response."""

    response = models.ForeignKey(Response, models.CASCADE, related_name="stored_answers")
    model = models.CharField(max_length=200)
    # One of `scoring.meaning.Query.keys`, and a `scoring.meaning.ClaimVerdict` as JSON.
    key = models.CharField(max_length=32)
    answer = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["key", "model", "response"], name="one_answer_per_key")
        ]

    def __str__(self) -> str:
        return f"Stored answer {self.pk}"


class DraftedSuggestion(models.Model):
    """A `scoring.meaning.DraftSuggestion`. It counts for nothing until a person makes an edit of it."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="drafted_suggestions", db_index=False)
    model = models.CharField(max_length=200)
    kind = models.CharField(max_length=15)
    text = models.CharField(max_length=500)
    word = models.CharField(max_length=500, blank=True)
    rejected = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "kind", "word", "text"], name="one_draft_of_each")
        ]

    def __str__(self) -> str:
        return self.text
