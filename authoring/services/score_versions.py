"""The version of responses' human scores, so that nobody replaces a score that she has not seen."""

from collections.abc import Collection, Mapping, Sequence

from django.db import transaction
from django.utils.text import Truncator

from authoring.models import HumanScore, Response, User
from authoring.services.scores import give_score, lock_scales
from authoring.services.versions import Conflict, Difference, changed_since, conflict, version_of

_QUOTED_CHARACTERS = 120


def standing_scores(responses: Collection[int]) -> dict[int, HumanScore]:
    """The first rater's row that stands, for each of the responses that has a score."""
    rows = HumanScore.objects.filter(response__in=list(responses), rater=HumanScore.Rater.FIRST)
    latest = {row.response_id: row for row in rows.select_related("created_by").order_by("pk")}
    return {pk: row for pk, row in latest.items() if row.score is not None}


def scores_version(standing: Mapping[int, HumanScore]) -> str:
    """The version of these scores. A response that it does not name was seen with no score."""
    return version_of(_values(standing))


def giver(row: HumanScore, reader: User) -> str:
    """Who gave a score, to stand before the word 'gave'."""
    if row.source in (HumanScore.Source.IMPORT, HumanScore.Source.API):
        return "An import"
    return "You" if row.created_by_id == reader.pk else str(row.created_by or "A colleague")


def free_to_score(
    responses: Sequence[Response], *, score: float, comment: str | None, seen: str, actor: User
) -> tuple[list[Response], Conflict | None]:
    """The responses whose scores are as she saw them, and the conflict over any others.

    Call this with the item locked.
    """
    standing = standing_scores([response.pk for response in responses])
    stored = _values(standing)
    changed = changed_since(f"{version_of(dict.fromkeys(stored))} {seen}", stored)
    differences = [
        Difference(
            name=str(response.pk),
            label=f"“{Truncator(response.text).chars(_QUOTED_CHARACTERS)}”",
            theirs=_told(giver(theirs, actor), theirs.score, theirs.comment),
            yours=_told("You", score, comment),
        )
        for response in responses
        if str(response.pk) in changed
        and ((theirs := standing[response.pk]).score != score or (comment and comment != theirs.comment))
    ]
    free = [response for response in responses if str(response.pk) not in changed]
    return free, conflict(seen, stored, differences) if differences else None


@transaction.atomic
def change_score(*, response: Response, score: float, comment: str, seen: str, actor: User) -> None:
    lock_scales([response.item_id])
    free, clash = free_to_score([response], score=score, comment=comment, seen=seen, actor=actor)
    if clash:
        raise clash
    give_score(responses=free, score=score, source=HumanScore.Source.REVIEW, actor=actor, comment=comment)


def _values(standing: Mapping[int, HumanScore]) -> dict[str, str]:
    return {str(pk): f"{row.score:g} {row.comment}" for pk, row in standing.items()}


def _told(who: str, score: float | None, comment: str | None) -> str:
    return f"{who} gave {score:g}" + (f": “{comment}”" if comment else "")
