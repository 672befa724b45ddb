from django.db import models

from authoring.models.projects import Project


class Blob(models.Model):
    """An upload, a picture, an export or a model. Use `services.blobs`, which checks the checksum."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="blobs", db_index=False)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "sha256"], name="one_blob_per_content")]

    def __str__(self) -> str:
        return self.sha256
