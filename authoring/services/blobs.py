"""Checksummed bytes in the database, so that workers need share no disk with the web server."""

from collections.abc import Iterable
from hashlib import sha256

from django.db.models import ForeignObjectRel

from authoring.models import Blob, Project
from scoring import InputError


def store_blob(project: Project, data: bytes) -> Blob:
    """Store bytes once in a project. Storing them again mends a damaged copy."""
    blob = Blob(project=project, sha256=sha256(data).hexdigest(), size=len(data), data=data)
    Blob.objects.bulk_create(
        [blob], update_conflicts=True, unique_fields=["project", "sha256"], update_fields=["data"]
    )
    return blob


def read_blob(blob_id: int) -> bytes:
    stored, checksum = Blob.objects.values_list("data", "sha256").get(pk=blob_id)
    if sha256(stored).hexdigest() != checksum:
        raise InputError("A stored file is damaged. Upload it or train it again, or restore a backup.")
    return bytes(stored)


def drop_unused_blobs(blob_ids: Iterable[int | None]) -> None:
    """Delete those of the blobs that no row points to."""
    unused = Blob.objects.filter(pk__in=[pk for pk in blob_ids if pk is not None])
    fields = Blob._meta.get_fields(include_hidden=True)
    for relation in (field for field in fields if isinstance(field, ForeignObjectRel)):
        column = relation.field.attname
        users = relation.field.model._default_manager.filter(**{f"{column}__isnull": False})
        unused = unused.exclude(pk__in=users.values(column))
    unused.only("pk").delete()
