from django.db import models

from authoring.models.base import Authored
from authoring.models.projects import Project


class AuditEntry(Authored):
    """Who did what. It never holds a student's text or name, so it may outlive a deletion."""

    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="audit", db_index=False)
    action = models.CharField(max_length=100)
    detail = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["project", "-id"])]

    def __str__(self) -> str:
        return self.action
