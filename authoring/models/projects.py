from django.conf import settings
from django.db import models
from django.urls import reverse

from authoring.models.base import Authored


class Role(models.TextChoices):
    ADMIN = "admin", "Admin"
    DEVELOPER = "developer", "Item developer"
    TEACHER = "teacher", "Teacher"
    REVIEWER = "reviewer", "Reviewer"


class Project(Authored):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=2000)
    is_demo = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_member")]

    def __str__(self) -> str:
        return f"{self.user} as {self.role}"
