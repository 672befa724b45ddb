"""Changes to accounts."""

from collections.abc import Mapping

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from authoring.models import Invitation, Project, Role, User
from authoring.models.tokens import ApiToken
from authoring.permissions import require_site_admin
from authoring.services.audit import audit
from authoring.services.locks import lock
from authoring.services.projects import run_only_by
from authoring.services.tokens import revoke_tokens
from authoring.services.versions import Difference, changed_since, conflict
from scoring import InputError


def password_reset_path(*, user: User, actor: User) -> str:
    """The path of a link that sets a new password once."""
    audit(actor=actor, action="Made a password link", detail=user.username)
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[user_id, default_token_generator.make_token(user)])


def note_new_password(user: User) -> None:
    forget_failed_sign_ins(username=user.username.lower())
    audit(actor=user, action="Set a new password")


@transaction.atomic
def change_account(
    *, user: User, standing: User.Standing, actor: User, heirs: Mapping[int, User], seen: str = ""
) -> None:
    """`heirs` names, by project, who becomes admin where switching her off would leave none."""
    if user == actor:
        raise InputError("Another site admin must change your own account.")
    # Two site admins who switch each other off at once must not leave the site with none.
    lock(User.objects.filter(pk__in=[user.pk, actor.pk]))
    user.refresh_from_db()
    actor.refresh_from_db()
    require_site_admin(actor)
    if changed_since(seen, stored := {"standing": user.standing}) and standing != user.standing:
        difference = Difference("standing", user.username, str(user.standing.label), str(standing.label))
        raise conflict(seen, stored, [difference])
    if standing == User.Standing.OFF:
        _shut_out(user, heirs, actor)
    elif standing == User.Standing.ON:
        Invitation.objects.filter(created_by=user, project=None).delete()
    User.objects.filter(pk=user.pk).update(
        is_active=standing != User.Standing.OFF, is_superuser=standing == User.Standing.ADMIN
    )
    audit(actor=actor, action="Changed an account", detail=f"{user.username}: {standing.label.lower()}")


def _shut_out(user: User, heirs: Mapping[int, User], actor: User) -> None:
    """End her sessions, tokens and invitations, so that none works if she is switched back on."""
    lock(Project.objects.filter(pk__in=user.memberships.values("project")))
    for project in run_only_by(user):
        if project.pk not in heirs:
            raise InputError(f"{user.username} is now the only admin of '{project}'. Go back and try again.")
        heir = heirs[project.pk]
        project.memberships.update_or_create(user=heir, defaults={"role": Role.ADMIN})
        audit(
            actor=actor, project=project, action="Handed over the project", detail=f"{heir.username}: admin"
        )
    Invitation.objects.filter(created_by=user).delete()
    revoke_tokens(tokens=ApiToken.objects.filter(user=user), actor=actor)
    for session in Session.objects.iterator():
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()


@transaction.atomic
def change_email(*, user: User, email: str) -> None:
    User.objects.filter(pk=user.pk).update(email=email)
    audit(actor=user, action="Changed their email address")
