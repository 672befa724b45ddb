from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.db import models
from django.urls import reverse

from authoring.models.base import Authored
from authoring.models.blobs import Blob
from authoring.models.projects import Project
from scoring.formats import name_key
from scoring.items import Scale

if TYPE_CHECKING:
    from authoring.models.responses import Response
    from authoring.models.runs import Run


class NameKeyField(models.CharField):
    """The row's name without case or spacing. SQL's LOWER will not do: SQLite's knows only ASCII."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        key = name_key(model_instance.name)[: self.max_length]
        setattr(model_instance, self.attname, key)
        return key


class Item(Authored):
    class Kind(models.TextChoices):
        SHORT_ANSWER = "short_answer", "Short answer"
        PARAPHRASE = "paraphrase", "Paraphrase"

    project = models.ForeignKey(Project, models.CASCADE, related_name="items", db_index=False)
    # What the `item` column of a file calls it.
    name = models.CharField(max_length=200)
    name_key = NameKeyField(max_length=400, default="", editable=False)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.SHORT_ANSWER)
    unit = models.CharField(max_length=200, blank=True)
    prompt = models.TextField(blank=True)
    stimulus = models.TextField("passage", blank=True)
    rubric = models.TextField(blank=True)
    min_score = models.FloatField("lowest score", default=0)
    max_score = models.FloatField("highest score")
    step = models.FloatField(default=1)
    published_run = models.ForeignKey("Run", models.SET_NULL, null=True, blank=True, related_name="+")
    updated_at = models.DateTimeField(auto_now=True)

    # Those of classes that are closed to whoever fetched the item through `permissions`.
    hidden_assignments: tuple[int, ...] = ()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name_key"], name="one_item_per_name"),
            models.CheckConstraint(
                condition=models.Q(max_score__gt=models.F("min_score"), step__gt=0), name="scale_rises"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("item", args=[self.pk])

    def published(self) -> "models.QuerySet[Run]":
        """The published run, if any, without its large columns, which `published_run` would load."""
        return self.runs.filter(pk=self.published_run_id or 0).defer("scheme", "report")

    @property
    def readable_responses(self) -> "models.QuerySet[Response]":
        """The responses that the user may see. A model learns from all of `responses`."""
        hidden = self.hidden_assignments
        return self.responses.exclude(attempt__assignment__in=hidden) if hidden else self.responses.all()

    @cached_property
    def hidden_quotes(self) -> set[str]:
        """The ids of the responses that test cases quote, and that are not among `readable_responses`."""
        quoting = self.edits.filter(response__attempt__assignment__in=self.hidden_assignments)
        return set(map(str, quoting.values_list("response", flat=True)))

    @property
    def scale(self) -> Scale:
        return Scale(float(self.min_score), float(self.max_score), float(self.step))


class Picture(models.Model):
    """A picture from an item's rubric document."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="pictures")
    blob = models.ForeignKey(Blob, models.CASCADE, related_name="+")
    media_type = models.CharField(max_length=50)
    description = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Picture {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("picture", args=[self.pk])
