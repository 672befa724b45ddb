"""Students' words that may disclose harm, found as they are stored and put before a person."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

from django.db import transaction
from django.db.models import Model, Q, QuerySet
from django.utils import timezone

from authoring.jobs.claim import Claim
from authoring.jobs.kinds import enqueue_all, job_kind
from authoring.models import Item, Membership, Response, Role, User
from authoring.models.concerns import Concern
from authoring.models.jobs import Queue
from authoring.models.practice import PracticeAttempt
from authoring.models.quizzes import DraftAnswer
from authoring.models.releases import RegradeRequest
from authoring.permissions import Action, classes_of
from authoring.services.bulk import chunks
from scoring import screening

Place = Literal["response", "practice_attempt", "regrade", "draft"]

# So many responses take about a tenth of a second. More are left to the worker, so many to a job.
CHUNK = 2000

_TEACHING = (Role.ADMIN, Role.TEACHER)


def may_disclose_harm(text: str, item: Item | None) -> bool:
    return screening.find_harm(text, _asked(item)) is not None


def screen_responses(responses: Iterable[tuple[int, str]]) -> None:
    """Look for harm in new responses, given by id and text. It needs no model, and seldom a query."""
    texts = dict(responses)
    if len(texts) > CHUNK:
        _look_later("response", list(texts), Queue.LONG)
        return
    worded = [pk for pk, text in texts.items() if screening.find_harm(text)]
    found = [pk for pk, (text, item) in _texts("response", worded).items() if may_disclose_harm(text, item)]
    _raise_concerns("response", found)
    personal = [pk for pk, text in texts.items() if pk not in found and any(screening.own_sentences(text))]
    _look_later("response", personal)


def screen_row(place: Place, row: Model) -> None:
    """Look for harm in any other new or changed text. A concern that was read becomes unread."""
    text, item = words_of(row)
    if may_disclose_harm(text, item):
        _raise_concerns(place, [row.pk])
        Concern.objects.filter(**{f"{place}_id": row.pk}).update(read_at=None, read_by=None)
    elif any(screening.own_sentences(text)):
        _look_later(place, [row.pk])


@job_kind("screen", title="Looking for signs of harm", queue=Queue.SHORT, action=Action.MANAGE)
def second_look(claim: Claim) -> None:
    """Look for harm by meaning too, which takes the encoder and so is too slow for a page."""
    place = claim.arguments["place"]
    rows = _texts(place, claim.arguments["ids"])
    meant = screening.harm_by_meaning(
        [text for text, _ in rows.values()], [_asked(item) for _, item in rows.values()]
    )
    found = [pk for pk, is_meant in zip(rows, meant, strict=True) if is_meant or may_disclose_harm(*rows[pk])]
    with claim.finishing():
        # Some may have been deleted meanwhile.
        _raise_concerns(place, _texts(place, found))


def words_of(row: Any) -> tuple[str, Item | None]:
    """What the student wrote in a row that a concern may name, and the item that it is about."""
    if isinstance(row, Response | PracticeAttempt):
        return row.text, row.item
    return row.reason if isinstance(row, RegradeRequest) else "\n".join(row.texts), row.question.item


def _texts(place: Place, ids: list[int]) -> dict[int, tuple[str, Item | None]]:
    rows: QuerySet[Any] = {
        "response": Response.every.prefetch_related("item"),
        "practice_attempt": PracticeAttempt.objects.select_related("item"),
        "regrade": RegradeRequest.objects.select_related("question__item"),
        "draft": DraftAnswer.objects.select_related("question__item"),
    }[place]
    return {pk: words_of(row) for pk, row in rows.in_bulk(ids).items()}


def _asked(item: Item | None) -> str:
    return f"{item.prompt}\n{item.stimulus}" if item else ""


def _raise_concerns(place: Place, ids: Iterable[int]) -> None:
    Concern.objects.bulk_create([Concern(**{f"{place}_id": pk}) for pk in ids], ignore_conflicts=True)


def _look_later(place: Place, ids: list[int], queue: Queue = Queue.SHORT) -> None:
    """Queue the second look. Its jobs are of no project, so that nobody can cancel one."""
    kind = replace(second_look, queue=queue)
    enqueue_all(
        [
            kind.job(project=None, actor=None, arguments={"place": place, "ids": chunk})
            for chunk in chunks(ids, CHUNK)
        ]
    )


def concerns_of(user: User) -> QuerySet[Concern]:
    """The concerns that a user is shown.

    A class's go to those who may grade it, other practice to teachers, and the rest to every member.
    """
    memberships = Membership.objects.filter(user=user)
    teaching = memberships.filter(role__in=_TEACHING).values("project")
    classes = classes_of(user).filter(Q(teachers=user) | Q(project__in=teaching)).values("pk")
    return Concern.objects.filter(
        Q(response__student__school_class__in=classes)
        | Q(regrade__student__school_class__in=classes)
        | Q(draft__student__school_class__in=classes)
        | Q(response__attempt=None, response__item__project__in=memberships.values("project"))
        | Q(practice_attempt__school_class__in=classes)
        | Q(practice_attempt__school_class=None, practice_attempt__item__project__in=teaching)
    )


@transaction.atomic
def mark_read(*, concern: Concern, actor: User, is_read: bool) -> None:
    """Mark it read or unread. The first reader's name stays."""
    if is_read:
        Concern.objects.filter(pk=concern.pk, read_at=None).update(read_at=timezone.now(), read_by=actor)
    else:
        Concern.objects.filter(pk=concern.pk).update(read_at=None, read_by=None)
