"""Which machine scores go to people, and the count that shows where every response stands."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet

from authoring.models import Item, MachineScore, Response, User
from authoring.models.concerns import Concern
from authoring.models.runs import unfinished_samples
from authoring.models.scorings import Referral
from authoring.services.releases import announce_scores
from authoring.services.score_versions import change_score
from authoring.services.scores import lock_scales


@dataclass(frozen=True, slots=True)
class Tally:
    """Where an item's responses stand. Each is in exactly one of the counts after `total`."""

    total: int = 0
    by_people: int = 0
    by_model: int = 0
    waiting: int = 0
    unscored: int = 0
    in_sample: int = 0
    """Waiting for a person in a blind sample, with any machine score hidden."""


def tallies(items: Sequence[Item], among: Q | None = None) -> dict[int, Tally]:
    """For a page, `among` is `permissions.readable`."""
    responses = Response.objects.filter(among or Q(), item__in=items)
    counts = responses.values_list("item").annotate(
        Count("pk"), Count("human_score"), machine=Count("machine_score", filter=Q(human_score=None))
    )
    referred = dict(
        responses.filter(pk__in=waiting(items).values("response")).values_list("item").annotate(Count("pk"))
    )
    hidden = responses.filter(human_score=None, pk__in=unfinished_samples())
    sampled = dict(hidden.values_list("item").annotate(Count("pk")))
    return {item.pk: Tally() for item in items} | {
        pk: Tally(
            total=total,
            by_people=people,
            by_model=machine - referred.get(pk, 0),
            waiting=referred.get(pk, 0),
            unscored=total - people - machine - sampled.get(pk, 0),
            in_sample=sampled.get(pk, 0),
        )
        for pk, total, people, machine in counts
    }


def waiting(items: Sequence[Item]) -> QuerySet[Referral]:
    """The unanswered referrals: possible harm first, then the flagged, then the least confident."""
    unanswered = Referral.objects.filter(response__human_score=None, response__machine_score__isnull=False)
    return unanswered.filter(item__in=items, response__replaced=False).order_by(
        F("response__concern").asc(nulls_last=True), "-flagged", "confidence", "pk"
    )


def refer_flagged(item: Item, scores: Iterable[MachineScore]) -> None:
    """Refer a chunk's flagged scores at once, so that none goes unseen if the scoring is stopped."""
    concerns = _concerns(item)
    flagged = (
        Referral(response_id=row.response_id, item=item, flagged=True, confidence=row.confidence)
        for row in scores
        if _needs_a_person(row.flags, row.review, row.doubt) or row.response_id in concerns
    )
    Referral.objects.bulk_create(flagged, ignore_conflicts=True)


def refer_within_budget(item: Item, percent: int) -> None:
    """Refer every flagged or doubted response, then the least confident, up to a share of those scored.

    Those that people have already rescored count toward the share.
    """
    answered = item.referrals.filter(response__human_score__isnull=False).count()
    scores = MachineScore.objects.filter(response__item=item, response__human_score=None).order_by("pk")
    # Where nothing was typed there is nothing for a person to judge.
    scores = scores.exclude(response__text="", review=False).filter(response__replaced=False)
    concerns = _concerns(item)
    rows = scores.values_list("response", "confidence", "flags", "review", "doubt")
    latest = {
        pk: (not (_needs_a_person(flags, review, doubt) or pk in concerns), confidence, pk)
        for pk, confidence, flags, review, doubt in rows
    }
    budget = -(-(len(latest) + answered) * percent // 100) - answered
    item.referrals.filter(response__human_score=None).exclude(response__in=unfinished_samples()).delete()
    chosen = (
        Referral(response_id=pk, item=item, flagged=not ordinary, confidence=confidence)
        for rank, (ordinary, confidence, pk) in enumerate(sorted(latest.values()))
        if rank < budget or not ordinary
    )
    Referral.objects.bulk_create(chosen, batch_size=2000, ignore_conflicts=True)
    # A released grade is held back while one of its scores is referred.
    announce_scores(item.responses.filter(human_score=None))


@transaction.atomic
def score_referred(*, response: Response, score: float, actor: User, seen: str = "") -> None:
    lock_scales([response.item_id])
    change_score(response=response, score=score, comment="", seen=seen, actor=actor)


def _concerns(item: Item) -> set[int]:
    return set(Concern.objects.filter(response__item=item).values_list("response", flat=True))


def _needs_a_person(flags: Sequence[object], by_rule: bool, doubt: str) -> bool:
    return by_rule or bool(flags or doubt)
