import logging

from django.db import DatabaseError, transaction

from authoring.models import AuditEntry, Project, User
from authoring.storage.disk import is_disk_full

logger = logging.getLogger(__name__)


def audit(*, actor: User | None, action: str, project: Project | None = None, detail: str = "") -> None:
    """Record an action, such as 'Published a model'. Give no student's text or name."""
    AuditEntry.objects.create(created_by=actor, project=project, action=action, detail=detail)


def audit_export(*, actor: User, action: str, project: Project, detail: str) -> None:
    """A full disk must not keep people from their data, so then the server's log has the entry instead."""
    try:
        with transaction.atomic():
            audit(actor=actor, project=project, action=action, detail=detail)
    except DatabaseError as error:
        if not is_disk_full(error):
            raise
        logger.warning(
            "%s: user %s, project %s. The disk is too full to audit it.", action, actor.pk, project.pk
        )
