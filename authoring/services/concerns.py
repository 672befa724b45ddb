"""Students' words that may disclose harm, found as they are stored and put before a person."""

from collections.abc import Iterable, Mapping
from typing import Literal

from django.db import transaction
from django.db.models import Model, Q, QuerySet
from django.utils import timezone

from authoring.models import Item, Membership, Response, Role, User
from authoring.models.concerns import Concern
from authoring.permissions import classes_of
from scoring import screening

Place = Literal["practice_attempt", "regrade", "draft"]

_TEACHING = (Role.ADMIN, Role.TEACHER)


def may_disclose_harm(text: str, item: Item | None) -> bool:
    return screening.find_harm(text, f"{item.prompt}\n{item.stimulus}" if item else "") is not None


def screen_responses(texts: Iterable[tuple[int, str]]) -> None:
    """Whoever stores responses calls this with their ids and texts. It needs no model, and seldom a query."""
    if suspects := [pk for pk, text in texts if screening.find_harm(text)]:
        responses: Mapping[int, Response] = Response.every.select_related("item").in_bulk(suspects)
        found = [
            Concern(response=each) for each in responses.values() if may_disclose_harm(each.text, each.item)
        ]
        Concern.objects.bulk_create(found, ignore_conflicts=True)


def screen_row(place: Place, row: Model, text: str, item: Item | None) -> None:
    """For any other new text. Where the row was read before, it is to be read again."""
    if may_disclose_harm(text, item):
        Concern.objects.update_or_create(**{place: row}, defaults={"read_at": None, "read_by": None})


def concerns_of(user: User) -> QuerySet[Concern]:
    """A class's go to those who may grade it, practice to teachers, and the rest to every member."""
    memberships = Membership.objects.filter(user=user)
    teaching = memberships.filter(role__in=_TEACHING).values("project")
    classes = classes_of(user).filter(Q(teachers=user) | Q(project__in=teaching)).values("pk")
    return Concern.objects.filter(
        Q(response__student__school_class__in=classes)
        | Q(regrade__student__school_class__in=classes)
        | Q(draft__student__school_class__in=classes)
        | Q(response__attempt=None, response__item__project__in=memberships.values("project"))
        | Q(practice_attempt__item__project__in=teaching)
        | Q(
            practice_attempt__item__created_by=user,
            practice_attempt__item__project__in=user.classes.values("project"),
        )
    )


@transaction.atomic
def mark_read(*, concern: Concern, actor: User, is_read: bool) -> None:
    """The first reader's name stays."""
    if is_read:
        Concern.objects.filter(pk=concern.pk, read_at=None).update(read_at=timezone.now(), read_by=actor)
    else:
        Concern.objects.filter(pk=concern.pk).update(read_at=None, read_by=None)
