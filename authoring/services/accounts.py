"""Changes to accounts."""

from collections.abc import Collection, Mapping

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction

from authoring.models import Invitation, Project, Role, User
from authoring.models.tokens import ApiToken
from authoring.permissions import require_site_admin
from authoring.services.audit import audit
from authoring.services.locks import lock
from authoring.services.password_links import end_links_made_by, end_links_to
from authoring.services.projects import run_only_by
from authoring.services.tokens import revoke_tokens
from authoring.services.versions import Difference, changed_since, conflict
from scoring import InputError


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
        switch_off(users=[user], heirs=heirs, actor=actor)
        return
    account = User.objects.filter(pk=user.pk)
    if standing == User.Standing.ON:
        Invitation.objects.filter(created_by=user, project=None).delete()
        end_links_made_by(account)
    account.update(is_active=True, is_superuser=standing == User.Standing.ADMIN)
    _note_standing(user, standing, actor)


@transaction.atomic
def switch_off(*, users: Collection[User], heirs: Mapping[int, User], actor: User) -> None:
    """End their sessions, tokens and links too, so that none works if they are switched back on."""
    accounts = User.objects.filter(pk__in=[user.pk for user in users])
    lock(Project.objects.filter(pk__in=accounts.values("memberships__project")))
    for user in users:
        _hand_over(user, heirs, actor)
        # One at a time, so that the last of a project's admins is seen to be the last.
        User.objects.filter(pk=user.pk).update(is_active=False, is_superuser=False)
        _note_standing(user, User.Standing.OFF, actor)
    Invitation.objects.filter(created_by__in=accounts).delete()
    end_links_to(accounts)
    end_links_made_by(accounts)
    revoke_tokens(tokens=ApiToken.objects.filter(user__in=accounts), actor=actor)
    ids = {str(user.pk) for user in users}
    for session in Session.objects.iterator():
        if session.get_decoded().get(SESSION_KEY) in ids:
            session.delete()


def _hand_over(user: User, heirs: Mapping[int, User], actor: User) -> None:
    for project in run_only_by(user):
        if project.pk not in heirs:
            raise InputError(
                f"{user.username} is the only admin of '{project}'. "
                "Switch that account off under All accounts, and choose who takes over."
            )
        heir = heirs[project.pk]
        project.memberships.update_or_create(user=heir, defaults={"role": Role.ADMIN})
        audit(
            actor=actor, project=project, action="Handed over the project", detail=f"{heir.username}: admin"
        )


def _note_standing(user: User, standing: User.Standing, actor: User) -> None:
    audit(actor=actor, action="Changed an account", detail=f"{user.username}: {standing.label.lower()}")


@transaction.atomic
def change_email(*, user: User, email: str) -> None:
    User.objects.filter(pk=user.pk).update(email=email)
    audit(actor=user, action="Changed their email address")
