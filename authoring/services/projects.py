"""Projects and their members."""

from django.db import transaction
from django.db.models import QuerySet

from authoring.models import Membership, Project, Role, User
from authoring.services.audit import audit
from authoring.services.locks import lock
from authoring.services.tokens import revoke_tokens
from authoring.services.versions import take_changes
from scoring import InputError


def may_start_projects(user: User) -> bool:
    """An account that a launch from an LMS made has only its courses, until somebody invites it."""
    return not hasattr(user, "lms_account") or user.is_superuser or user.memberships.exists()


@transaction.atomic
def create_project(*, name: str, actor: User, description: str = "") -> Project:
    if not may_start_projects(actor):
        raise InputError(
            "This account came from your LMS, so its classes come from there too. Open a course."
        )
    project = Project.objects.create(name=name, description=description, created_by=actor)
    Membership.objects.create(project=project, user=actor, role=Role.ADMIN)
    audit(actor=actor, project=project, action="Started the project", detail=name)
    return project


@transaction.atomic
def rename_project(*, project: Project, name: str, description: str, actor: User, seen: str = "") -> None:
    project.save(update_fields=take_changes(project, {"name": name, "description": description}, seen))
    action = "Changed the project's name or description"
    audit(actor=actor, project=project, action=action, detail=project.name)


def run_only_by(user: User) -> QuerySet[Project]:
    """The projects that would have no admin without her."""
    admins = Membership.objects.filter(role=Role.ADMIN, user__is_active=True)
    hers = Project.objects.filter(pk__in=admins.filter(user=user).values("project"))
    return hers.exclude(pk__in=admins.exclude(user=user).values("project")).order_by("name", "pk")


@transaction.atomic
def set_role(*, membership: Membership, role: str | None, actor: User, seen: str = "") -> None:
    """Change a member's role or, with None, remove her."""
    project, user = membership.project, membership.user
    # Two admins who remove each other at once must not leave the project with none.
    lock(Project.objects.filter(pk=project.pk))
    if role is not None:
        take_changes(membership, {"role": role}, seen)
    if role != Role.ADMIN:
        if run_only_by(user).filter(pk=project.pk).exists():
            raise InputError("A project needs an admin. Make someone else an admin first.")
        # Otherwise she could come back by a link that she made earlier.
        project.invitations.filter(created_by=user).delete()
    if role is None:
        membership.delete()
        user.classes.remove(*project.classes.all())
        revoke_tokens(tokens=project.tokens.filter(user=user), actor=actor)
        audit(actor=actor, project=project, action="Removed a member", detail=user.username)
    else:
        project.memberships.filter(user=user).update(role=role)
        audit(actor=actor, project=project, action="Changed a role", detail=f"{user.username}: {role}")
