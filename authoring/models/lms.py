"""Learning management systems that launch Rubricate by LTI 1.3, and what is theirs here."""

from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.utils import timezone

from authoring.models.assignments import Assignment
from authoring.models.base import Authored
from authoring.models.classes import SchoolClass, Student
from authoring.models.projects import Project

MAX_URL = 2000


class Platform(Authored):
    """One registration of Rubricate in one LMS. It launches nothing until it has a `client_id`."""

    name = models.CharField(max_length=200)
    # Where its courses go.
    project = models.OneToOneField(Project, models.CASCADE, related_name="platform")
    # The origins whose pages may frame Rubricate, with spaces between.
    addresses = models.CharField(max_length=MAX_URL)

    issuer = models.CharField(max_length=500, blank=True)
    client_id = models.CharField("client ID", max_length=255, blank=True)
    deployments = models.TextField("deployment IDs", blank=True)
    login_url = models.CharField("authentication request URL", max_length=MAX_URL, blank=True)
    token_url = models.CharField("access token URL", max_length=MAX_URL, blank=True)
    key_set_url = models.CharField("public keyset URL", max_length=MAX_URL, blank=True)
    token_audience = models.CharField(max_length=MAX_URL, blank=True)

    key_set = models.JSONField(default=dict)
    key_set_at = models.DateTimeField(null=True)
    # That of the last well-signed launch that was refused for it, for an admin to allow.
    unknown_deployment = models.CharField(max_length=255, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["issuer", "client_id"],
                condition=~models.Q(client_id=""),
                name="one_platform_per_client",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_local(self) -> bool:
        """Whether the LMS is on this machine, which alone lets it go without HTTPS."""
        return urlsplit(self.addresses).scheme == "http"


class ToolKey(models.Model):
    """A key that Rubricate signs with. A retired one keeps only its public half."""

    private = models.TextField(blank=True)
    public = models.TextField()
    is_current = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["is_current"], condition=models.Q(is_current=True), name="one_current_tool_key"
            )
        ]

    def __str__(self) -> str:
        return f"Tool key {self.pk}"


class Nonce(models.Model):
    """A launch that has begun. It is a row, and not in a cache, since another process may finish it."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="+")
    state = models.CharField(max_length=64, unique=True)
    value = models.CharField(max_length=64)
    used = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Nonce {self.pk}"


class LmsAccount(models.Model):
    """The account that a teacher's launches open. It is made for them, and never joined to another."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="lms_account")
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="accounts", db_index=False)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "subject"], name="one_account_per_subject")
        ]

    def __str__(self) -> str:
        return f"LMS account {self.pk}"


class Course(models.Model):
    """What the LMS calls a class, and where it serves that one's roster and gradebook."""

    school_class = models.OneToOneField(SchoolClass, models.CASCADE, related_name="course")
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="courses", db_index=False)
    context_id = models.CharField(max_length=255)
    members_url = models.CharField(max_length=MAX_URL, blank=True)
    line_items_url = models.CharField(max_length=MAX_URL, blank=True)
    grade_scopes = models.JSONField(default=list)
    synced_at = models.DateTimeField(null=True)
    sync_error = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "context_id"], name="one_class_per_course")
        ]

    def __str__(self) -> str:
        return f"Course {self.pk}"


class ResourceLink(models.Model):
    """A link in a course, and the assignment that it opens."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="links", db_index=False)
    key = models.CharField(max_length=255)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    line_item_url = models.CharField(max_length=MAX_URL, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "key"], name="one_assignment_per_link")]

    def __str__(self) -> str:
        return f"Resource link {self.pk}"


class GradeColumn(models.Model):
    """The LMS's column for an assignment's released grades. An assignment with none sends nothing."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="grade_column")
    course = models.ForeignKey(Course, models.CASCADE, related_name="columns")
    line_item_url = models.CharField(max_length=MAX_URL, blank=True)
    # Only a teacher's word lets Rubricate add one. A link brings its own, perhaps not saved yet.
    may_add = models.BooleanField(default=False)
    # How many times in a row the LMS could not be reached, and why not.
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Grade column {self.pk}"

    @property
    def resource_id(self) -> str:
        """The tag by which the column is found in the LMS before anybody has opened its link."""
        return f"assignment-{self.assignment_id}-{self.assignment.created_at:%Y%m%d%H%M%S}"

    def unsent(self) -> int:
        settled = (Delivery.State.SENT, Delivery.State.HELD)
        return self.deliveries.filter(student__withdrawn=False).exclude(state__in=settled).count()


class Delivery(models.Model):
    """Where the sending of one student's grade stands. The grade itself is read only as it is sent."""

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting"
        SENT = "sent", "Sent"
        HELD = "held", "No grade to send"
        UNKNOWN = "unknown", "Not in the LMS’s roster"
        FAILED = "failed", "Not sent"

    column = models.ForeignKey(GradeColumn, models.CASCADE, related_name="deliveries", db_index=False)
    student = models.ForeignKey(Student, models.CASCADE, related_name="deliveries")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    reason = models.TextField(blank=True)
    # Counts changes. A sender may write only while the count is the one that it read the grade under.
    revision = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField(default=timezone.now)
    tries = models.PositiveIntegerField(default=0)
    # The last score's timestamp, by which the LMS puts scores in order.
    stamp = models.DateTimeField(null=True)

    # What the LMS last took. It may have another, unless this is `confirmed`. With no `sent_at`, what it
    # turned away because its own grade was newer.
    points = models.FloatField(null=True)
    possible = models.FloatField(null=True)
    sent_at = models.DateTimeField(null=True)
    confirmed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "student"], name="one_delivery_each")]

    def __str__(self) -> str:
        return f"Delivery {self.pk}"
