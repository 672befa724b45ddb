"""Filling a project from a file, without going through a page."""

from authoring.models import Import, Project, User
from authoring.services.imports.drafts import read_upload
from authoring.services.imports.running import import_table


def import_file(*, project: Project, data: bytes, name: str, actor: User | None) -> Import:
    """Import a file of items or of responses with no preview. Any problem refuses all of it."""
    kind, tables = read_upload([(name, data)])
    return import_table(project=project, table=tables[0], kind=kind, actor=actor)
