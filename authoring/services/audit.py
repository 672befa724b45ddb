from authoring.models import AuditEntry, Project, User


def audit(*, actor: User | None, action: str, project: Project | None = None, detail: str = "") -> None:
    """Record an action, such as 'Published a model'. Give no student's text or name."""
    AuditEntry.objects.create(created_by=actor, project=project, action=action, detail=detail)
