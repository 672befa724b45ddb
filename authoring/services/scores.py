"""The one place where scores are written, and where a response's current scores are worked out."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery

from authoring.models import HumanScore, Item, MachineScore, Response, User
from authoring.services.bulk import chunks
from authoring.services.locks import lock
from authoring.services.releases import announce_scores
from scoring import InputError
from scoring.items import Scale

_CHUNK = 2000


def lock_scales(item_ids: Collection[int]) -> dict[int, Scale]:
    """The items' scales, which now stay until the transaction ends.

    Whoever changes an item's scale or scores takes this lock first, and only then checks what is stored.
    """
    items = Item.objects.filter(pk__in=item_ids).select_for_update(no_key=True).order_by("pk")
    return {item.pk: item.scale for item in items.only("min_score", "max_score", "step")}


def hold_scales(checked: Mapping[int, Scale]) -> None:
    """Lock the items whose scores were checked before the transaction, and refuse if a scale has changed."""
    if lock_scales(checked.keys()) != checked:
        raise InputError(
            "An item was deleted or its scale was changed just now, so nothing was saved. Try again."
        )


def require_scores_on_scale(item: Item) -> None:
    """Call this with the item locked, after changing its scale or bringing old scores back."""
    outside = Q()
    for column in ("human_score", "second_score", "machine_score"):
        outside |= Q(**{f"{column}__lt": item.min_score}) | Q(**{f"{column}__gt": item.max_score})
    if count := item.responses.filter(outside).count():
        raise InputError(
            f"The scale {item.scale} leaves out the scores of {count:,} of the item's responses."
        )


def give_score(
    *, responses: Sequence[Response], score: float | None, source: str, actor: User, comment: str = ""
) -> list[HumanScore]:
    """One person's score for some responses. `None` withdraws their score."""
    rows = [
        HumanScore(response=response, score=score, source=source, comment=comment, created_by=actor)
        for response in responses
    ]
    add_human_scores(rows)
    for response in responses:
        response.human_score = score
    return rows


@transaction.atomic
def add_human_scores(rows: Sequence[HumanScore]) -> None:
    responses = Response.objects.only("item").in_bulk({row.response_id for row in rows})
    scales = lock_scales({response.item_id for response in responses.values()})
    for row in rows:
        response = responses.get(row.response_id)
        if response is None or (scale := scales.get(response.item_id)) is None:
            raise InputError("That response has just been deleted.")
        if row.score is not None and row.score not in scale:
            raise InputError(f"The score {row.score:g} is outside this item's scale, {scale}.")
    HumanScore.objects.bulk_create(rows, batch_size=_CHUNK)
    _refresh_each([row.response_id for row in rows])


@transaction.atomic
def add_machine_scores(rows: Sequence[MachineScore]) -> None:
    """Store scores. A response's second from one scoring, or with none from one run, is dropped."""
    MachineScore.objects.bulk_create(rows, batch_size=_CHUNK, ignore_conflicts=True)
    _refresh_each([row.response_id for row in rows])


def refresh_scores(responses: QuerySet[Response]) -> None:
    """Copy each response's latest score rows onto it. Call this after deleting or bulk-loading score rows."""
    responses.update(
        human_score=_latest(HumanScore.objects.filter(rater=HumanScore.Rater.FIRST)),
        second_score=_latest(HumanScore.objects.filter(rater=HumanScore.Rater.SECOND)),
        machine_score=_latest(MachineScore.objects.all()),
    )
    announce_scores(responses)


def _latest(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.filter(response=OuterRef("pk")).order_by("-pk").values("score")[:1])


def _refresh_each(response_ids: list[int]) -> None:
    for ids in chunks(sorted(response_ids), _CHUNK):
        responses = Response.objects.filter(pk__in=ids)
        # Lock first. On PostgreSQL an update that waited for the lock would not see the other writer's row.
        lock(responses)
        refresh_scores(responses)
