"""The one place where scores are written, and where a response's current scores are worked out."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery

from authoring.models import HumanScore, MachineScore, Response, User
from authoring.services.locks import lock
from scoring import InputError

_CHUNK = 2000


def give_score(
    *, responses: Sequence[Response], score: float | None, source: str, actor: User, comment: str = ""
) -> list[HumanScore]:
    """One person's score for responses to one item. `None` withdraws their score."""
    if responses and score is not None and score not in (scale := responses[0].item.scale):
        raise InputError(f"The score {score:g} is outside this item's scale, {scale}.")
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
    HumanScore.objects.bulk_create(rows, batch_size=_CHUNK)
    _refresh_each([row.response_id for row in rows])


@transaction.atomic
def add_machine_scores(rows: Sequence[MachineScore]) -> None:
    """A second row for a response from the same scoring, or without one from the same run, is dropped."""
    MachineScore.objects.bulk_create(rows, batch_size=_CHUNK, ignore_conflicts=True)
    _refresh_each([row.response_id for row in rows])


def refresh_scores(responses: QuerySet[Response]) -> None:
    """Copy each response's latest score rows onto it. Call this after deleting or bulk-loading score rows."""
    responses.update(
        human_score=_latest(HumanScore.objects.filter(rater=HumanScore.Rater.FIRST)),
        second_score=_latest(HumanScore.objects.filter(rater=HumanScore.Rater.SECOND)),
        machine_score=_latest(MachineScore.objects.all()),
    )


def _latest(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.filter(response=OuterRef("pk")).order_by("-pk").values("score")[:1])


def _refresh_each(response_ids: list[int]) -> None:
    response_ids.sort()
    for start in range(0, len(response_ids), _CHUNK):
        responses = Response.objects.filter(pk__in=response_ids[start : start + _CHUNK])
        # Lock first. On PostgreSQL an update that waited for the lock would not see the other writer's row.
        lock(responses)
        refresh_scores(responses)
