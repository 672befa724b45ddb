"""Rubricate's own keys, and its copy of each platform's."""

import threading
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone
from msgspec import convert
from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration

from authoring.lti.calls import Session, reading_replies
from authoring.lti.errors import PlatformFailed
from authoring.models import User
from authoring.models.lms import Platform, ToolKey
from authoring.services.audit import audit

_KEY_BITS = 2048
# Longer than anything that a retired key has signed is good for.
_RETIRED_KEY_STAYS = timedelta(hours=1)
_KEY_SET_STAYS = timedelta(hours=1)
# A class launches all at once. One thread asks for the keys, and a slow LMS holds the others only so long.
_SECONDS_TO_WAIT_FOR_KEYS = 2
_fetching: dict[int, threading.Lock] = defaultdict(threading.Lock)


def current_key() -> ToolKey:
    keys = ToolKey.objects.filter(is_current=True)
    if not keys.exists():
        private, public = generate_key_pair(_KEY_BITS)
        with suppress(IntegrityError), transaction.atomic():
            keys.create(private=private, public=public)
    return keys.get()


@transaction.atomic
def rotate_key(*, actor: User) -> None:
    ToolKey.objects.filter(is_current=True).update(is_current=False, private="", retired_at=timezone.now())
    current_key()
    audit(actor=actor, action="Replaced the key for LMSs")


def public_keys() -> list[Any]:
    current_key()
    keys = ToolKey.objects.filter(Q(is_current=True) | Q(retired_at__gt=timezone.now() - _RETIRED_KEY_STAYS))
    return [Registration.get_jwk(key.public) for key in keys.order_by("-pk")]


def registration_of(platform: Platform) -> Registration:
    key = current_key()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_login_url(platform.login_url)
        .set_auth_token_url(platform.token_url)
        .set_auth_audience(platform.token_audience)
        .set_key_set_url(platform.key_set_url)
        .set_tool_private_key(key.private)
        .set_tool_public_key(key.public)
    )


def key_set_of(platform: Platform, key_id: object) -> Any:
    """A platform's public keys, fetched again when they are old or lack this one."""

    def has_key() -> bool:
        return any(key.get("kid") == key_id for key in platform.key_set.get("keys", []))

    def will_do() -> bool:
        return bool(
            has_key() and platform.key_set_at and platform.key_set_at > timezone.now() - _KEY_SET_STAYS
        )

    if will_do():
        return platform.key_set
    if not _fetching[platform.pk].acquire(timeout=_SECONDS_TO_WAIT_FOR_KEYS):
        raise PlatformFailed(f"{platform} took too long to answer.")
    try:
        platform.refresh_from_db()
        if not will_do():
            with reading_replies(platform), Session(platform) as session:
                keys = convert(session.get(platform.key_set_url).json()["keys"], list[dict[str, Any]])
            platform.key_set, platform.key_set_at = {"keys": keys}, timezone.now()
            platform.save(update_fields=["key_set", "key_set_at"])
    finally:
        _fetching[platform.pk].release()
    return platform.key_set
