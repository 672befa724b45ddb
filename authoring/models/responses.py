"""Responses and their scores. Score rows are only ever added, by `services.scores`."""

from django.db import models

from authoring.models.assignments import Attempt
from authoring.models.base import Authored
from authoring.models.classes import Student
from authoring.models.items import Item


class StandingResponses(models.Manager["Response"]):
    def get_queryset(self) -> "models.QuerySet[Response]":
        return super().get_queryset().filter(replaced=False)


class Response(models.Model):
    """What a student wrote. A corrected text is a new row, and the old one keeps its scores for an undo."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="responses", db_index=False)
    # Its id in the user's file, if it had one.
    key = models.CharField(max_length=255, blank=True)
    student = models.ForeignKey(Student, models.CASCADE, null=True, blank=True, related_name="responses")
    # A response has one if, and only if, its student is in a class.
    attempt = models.ForeignKey(Attempt, models.CASCADE, null=True, blank=True, related_name="responses")
    replaced = models.BooleanField(default=False)
    # Where there have been several texts: the id of the row that had the first, which may be gone.
    first_version = models.BigIntegerField(null=True, blank=True)
    batch = models.ForeignKey("Import", models.CASCADE, null=True, blank=True, related_name="responses")
    row_number = models.PositiveIntegerField(null=True, blank=True)

    # Copies of the latest visible score rows, so that lists can filter and count by index.
    human_score = models.FloatField(null=True, blank=True)
    second_score = models.FloatField(null=True, blank=True)
    machine_score = models.FloatField(null=True, blank=True)

    text = models.TextField(blank=True)
    # Subgroup by column name. For fairness figures only, and never a model's input.
    groups = models.JSONField(default=dict, blank=True)

    objects = StandingResponses()
    # With those that were replaced: for deleting and undoing.
    every = models.Manager["Response"]()

    class Meta:
        indexes = [
            models.Index(fields=["item", "id", "replaced"]),
            models.Index(fields=["item", "human_score", "machine_score", "replaced"]),
            models.Index(
                fields=["first_version"], condition=models.Q(first_version__isnull=False), name="versions"
            ),
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    def label(self, *, may_identify: bool) -> str:
        """What a page calls it. Its key may say who wrote it."""
        return (may_identify and self.key) or str(self)

    @property
    def score(self) -> float | None:
        """The score that counts: a person's always wins."""
        return self.machine_score if self.human_score is None else self.human_score

    @property
    def scored_by(self) -> str:
        """'person', 'model', or '' where there is no score."""
        if self.human_score is not None:
            return "person"
        return "" if self.machine_score is None else "model"


class HumanScore(Authored):
    """A person's score. A rater's latest row stands, and one with no score withdraws the earlier."""

    class Rater(models.IntegerChoices):
        FIRST = 1
        SECOND = 2

    class Source(models.TextChoices):
        IMPORT = "import", "Imported"
        GRADING = "grading", "Graded"
        REVIEW = "review", "Reviewed"
        SAMPLE = "sample", "Blind sample"
        API = "api", "Sent by a program"

    response = models.ForeignKey(Response, models.CASCADE, related_name="human_scores")
    rater = models.PositiveSmallIntegerField(choices=Rater, default=Rater.FIRST)
    score = models.FloatField(null=True)
    source = models.CharField(max_length=10, choices=Source)
    comment = models.TextField(blank=True)
    # A `scoring.grading.Basis`: the key ideas and deductions behind a score that was given while grading.
    basis = models.JSONField(null=True, blank=True)
    batch = models.ForeignKey("Import", models.CASCADE, null=True, blank=True, related_name="scores")

    def __str__(self) -> str:
        return f"Human score {self.pk}"


class VisibleMachineScores(models.Manager["MachineScore"]):
    """Leaves out the scores of an unfinished blind sample, so that nothing can give one away."""

    def get_queryset(self) -> "models.QuerySet[MachineScore]":
        from authoring.models.runs import unfinished_samples

        return super().get_queryset().exclude(response__in=unfinished_samples())


class MachineScore(Authored):
    """A model's score. Its evidence is not stored, since the model gives the same whenever it is asked."""

    response = models.ForeignKey(Response, models.CASCADE, related_name="machine_scores", db_index=False)
    run = models.ForeignKey("Run", models.CASCADE, related_name="machine_scores")
    score = models.FloatField()
    raw_score = models.FloatField()
    confidence = models.FloatField()
    flags = models.JSONField(default=list)
    ideas = models.JSONField(default=list)
    contradicted = models.JSONField(default=list)
    rules = models.JSONField(default=list)
    # Whether a rule sends the response to a person.
    review = models.BooleanField(default=False)
    # Why a person should look, where the judge is unsure or its findings speak for another score.
    doubt = models.TextField(blank=True)
    scoring = models.ForeignKey("Scoring", models.CASCADE, null=True, related_name="scores")
    feedback = models.TextField(blank=True)
    # A language model's name and its part in the score, where it was in doubt.
    consulted = models.JSONField(null=True, blank=True)

    objects = VisibleMachineScores()
    every = models.Manager["MachineScore"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["response", "scoring"], name="one_score_per_scoring"),
            # Only a scoring may repeat a run's score: that is how it comes back after a rollback.
            models.UniqueConstraint(
                fields=["response", "run"], condition=models.Q(scoring=None), name="one_score_per_run"
            ),
        ]

    def __str__(self) -> str:
        return f"Machine score {self.pk}"
