"""Adding, changing and removing an LMS."""

from collections.abc import Mapping
from datetime import timedelta

from django.core import signing
from django.db import IntegrityError, transaction
from django.urls import reverse

from authoring.models import User
from authoring.models.lms import Platform
from authoring.permissions import require_site_admin
from authoring.services.accounts import switch_off
from authoring.services.audit import audit
from authoring.services.locks import lock
from authoring.services.projects import create_project
from authoring.services.versions import take_changes
from scoring import InputError

_LINK_WORKS_FOR = timedelta(days=1)
_SALT = "lti-registration"


@transaction.atomic
def add_platform(*, name: str, addresses: str, actor: User) -> Platform:
    """Add an LMS, with a project of its own for its courses. The actor is that project's admin."""
    project = create_project(name=name, actor=actor)
    audit(actor=actor, action="Added an LMS", detail=f"{name}: {addresses}")
    return Platform.objects.create(name=name, addresses=addresses, project=project, created_by=actor)


def registration_path(platform: Platform) -> str:
    """The secret link that registers once. An LMS opens it in a frame, where nobody is signed in."""
    return reverse("lti_register", args=[signing.dumps(platform.pk, salt=_SALT)])


def awaiting_registration(token: str) -> Platform | None:
    try:
        pk = signing.loads(token, salt=_SALT, max_age=_LINK_WORKS_FOR)
    except signing.BadSignature:
        return None
    return Platform.objects.filter(pk=pk, client_id="").first()


@transaction.atomic
def change_platform(
    *, platform: Platform, details: Mapping[str, str], actor: User | None, seen: str = ""
) -> None:
    changes = take_changes(platform, details, seen)
    platform.key_set, platform.key_set_at = {}, None
    if platform.unknown_deployment in platform.deployments.split():
        platform.unknown_deployment = ""
    try:
        with transaction.atomic():
            platform.save(update_fields=[*changes, "key_set", "key_set_at", "unknown_deployment"])
    except IntegrityError:
        raise InputError("Another LMS here has that issuer and client ID.") from None
    audit(actor=actor, action="Changed an LMS", detail=f"{platform}: {', '.join(changes)}")


@transaction.atomic
def allow_deployment(*, platform: Platform, deployment: str, actor: User) -> None:
    take_changes(platform, {}, "")
    allowed = dict.fromkeys([*platform.deployments.split(), *deployment.split()])
    change_platform(platform=platform, details={"deployments": " ".join(allowed)}, actor=actor)


@transaction.atomic
def remove_platform(*, platform: Platform, actor: User) -> None:
    """Remove an LMS and switch off its teachers' accounts. Its classes stay in their project."""
    teachers = User.objects.filter(pk__in=platform.accounts.values("user"))
    lock(teachers | User.objects.filter(pk=actor.pk))
    actor.refresh_from_db()
    require_site_admin(actor)
    switch_off(users=list(teachers.filter(is_active=True).exclude(pk=actor.pk)), heirs={}, actor=actor)
    audit(actor=actor, action="Removed an LMS", detail=platform.name)
    platform.delete()


def platform_for_login(issuer: str, client_id: str, deployment: str) -> Platform | None:
    """The one platform that a login fits. It may give only an issuer, which many schools share."""
    found = list(Platform.objects.filter(issuer=issuer).exclude(client_id=""))
    if client_id:
        found = [each for each in found if each.client_id == client_id]
    elif len(found) > 1:
        found = [each for each in found if deployment in each.deployments.split()]
    return found[0] if len(found) == 1 else None
