"""Links that make an account or add someone to a project. There is no other way in."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from authoring.models import Invitation, Membership, Project, Role, User
from authoring.services.audit import audit
from authoring.services.tokens import digest
from scoring import InputError

LIFETIME = timedelta(days=7)


@transaction.atomic
def invite(*, actor: User | None, project: Project | None, role: str = "", note: str = "") -> str:
    """The path of a new link. With no actor, it makes the first site admin."""
    token = secrets.token_urlsafe(32)
    Invitation.objects.create(
        token_hash=digest(token),
        project=project,
        role=role,
        note=note,
        site_admin=actor is None,
        created_by=actor,
        expires_at=timezone.now() + LIFETIME,
    )
    if actor:
        audit(actor=actor, project=project, action="Made an invitation", detail=f"{note} {role}".strip())
    return reverse("join", args=[token])


def invite_first_admin() -> str | None:
    return None if User.objects.filter(is_superuser=True).exists() else invite(actor=None, project=None)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now()).order_by("pk")


def find_invitation(token: str) -> Invitation | None:
    return open_invitations().select_related("project").filter(token_hash=digest(token)).first()


def gives_nothing(invitation: Invitation, user: User) -> bool:
    """Whether she has the account, or the membership, already. A link never changes a member's role."""
    if invitation.project:
        return invitation.project.memberships.filter(user=user).exists()
    return not invitation.site_admin


@transaction.atomic
def revoke_invitation(*, invitation: Invitation, actor: User) -> None:
    invitation.delete()
    audit(actor=actor, project=invitation.project, action="Revoked an invitation", detail=invitation.note)


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Use the link up. A user who is new is saved here."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise InputError("This link has just been used. Ask for a new one.")
    user.is_superuser |= invitation.site_admin
    user.save()
    if invitation.site_admin:
        Invitation.objects.filter(site_admin=True).delete()
        for demo in Project.objects.filter(is_demo=True):
            Membership.objects.get_or_create(project=demo, user=user, defaults={"role": Role.ADMIN})
    if invitation.project:
        Membership.objects.get_or_create(
            project=invitation.project, user=user, defaults={"role": invitation.role}
        )
    audit(actor=user, project=invitation.project, action="Accepted an invitation", detail=invitation.role)
