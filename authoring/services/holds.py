"""Handing out responses so that two people do not work on the same one.

A hold refuses no write. If two do answer, the version shows the second both sides and keeps what she typed.
"""

from collections.abc import Iterable
from datetime import timedelta
from typing import TypeVar

from django.db import IntegrityError, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from authoring.models import User
from authoring.models.review import Hold

HOLD_FOR = timedelta(minutes=15)

# Each miss is a response that somebody else took in the same instant.
_TRIES = 10

Row = TypeVar("Row", bound=Model)


def hold(response_id: int, user: User) -> bool:
    """Take a response, and let go of the last one. False if somebody else has it."""
    now = timezone.now()
    try:
        with transaction.atomic():
            Hold.objects.filter(response_id=response_id, until__lte=now).delete()
            Hold.objects.update_or_create(
                user=user, defaults={"response_id": response_id, "until": now + HOLD_FOR}
            )
    except IntegrityError:
        return False
    return True


def release(user: User) -> None:
    Hold.objects.filter(user=user).delete()


def hand_out(queues: Iterable[QuerySet[Row]], user: User) -> Row | None:
    """Hold the first row whose response nobody else has, from the first of the queues that has one."""
    taken = Hold.objects.filter(until__gt=timezone.now()).exclude(user=user).values("response")
    for queue in queues:
        for row in queue.exclude(response__in=taken)[:_TRIES]:
            if hold(row.response_id, user):  # type: ignore[attr-defined]
                return row
    release(user)
    return None
