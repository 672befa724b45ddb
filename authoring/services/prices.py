"""What key ideas and deductions are worth, and bringing the scores that used them up to date."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import F, Max, Q

from authoring.models import HumanScore, Item, User
from authoring.models.grading import Deduction
from authoring.services.audit import audit
from authoring.services.classrooms import reading_of
from authoring.services.decisions import record_decision
from authoring.services.edits import last_entry, store_edits
from authoring.services.piles import Pile
from authoring.services.reasons import basis_of
from authoring.services.scores import add_human_scores, lock_scales
from authoring.services.workbenches import current_scheme
from scoring import InputError, grading
from scoring.grading import Basis, Deducted
from scoring.items import Scale
from scoring.patterns import Scheme

if TYPE_CHECKING:
    from scoring.grading import Price

MAX_DEDUCTIONS = 100
NO_CLASS = 0
"""Stands for an assignment's id where a response is in none."""


@dataclass(frozen=True)
class PriceList:
    """An item's prices as they are, or as she would have them."""

    scheme: Scheme
    deductions: dict[int, Deducted]
    retired: frozenset[int]
    last_entry: int

    def changed(
        self,
        scale: Scale,
        ideas: Mapping[str, "Price"],
        deductions: Mapping[int, "Price"],
        retired: Collection[int],
    ) -> "PriceList":
        wanted = {pk: Deducted(pk, price.comment, price.points) for pk, price in deductions.items()}
        scheme = grading.with_prices(self.scheme, scale, ideas)
        return PriceList(scheme, self.deductions | wanted, frozenset(retired), self.last_entry)

    def fields(self, pk: int) -> dict[str, Any]:
        each = self.deductions[pk]
        return {"comment": each.comment, "points": each.points, "retired": pk in self.retired}


class Rescoring(NamedTuple):
    """A standing score whose number or comments are not those of some prices."""

    old: HumanScore
    assignment_id: int
    score: float
    basis: Basis


def deducted(row: Deduction) -> Deducted:
    return Deducted(row.pk, row.comment, row.points)


def check_deduction(points: float, scale: Scale) -> None:
    """Refuse points that are no whole number of the scale's steps, which rounding would undo."""
    if not scale.is_point(scale.maximum - points):
        span = scale.maximum - scale.minimum
        raise InputError(f"A deduction here takes off 0 to {span:g}, in steps of {scale.step:g}.")


def readable_deductions(item: Item, reader: User) -> list[Deduction]:
    """Her own deductions, and those used in classes that she may see. Others may name a student."""
    scores = HumanScore.objects.filter(response__in=item.readable_responses, basis__isnull=False)
    taken = scores.values_list("basis__deductions", flat=True).distinct()
    used = {each["id"] for deductions in taken for each in deductions or ()}
    return list(item.deductions.filter(Q(created_by=reader) | Q(pk__in=used)))


def add_deduction(item: Item, comment: str, points: float, actor: User) -> Deduction:
    """Find or make the deduction with this comment and price. Lock the item first."""
    if not comment:
        raise InputError("Write a comment that says what the points are taken off for.")
    check_deduction(points, item.scale)
    offered = [each for each in readable_deductions(item, actor) if not each.retired]
    if same := next((each for each in offered if (each.comment, each.points) == (comment, points)), None):
        return same
    if len(offered) >= MAX_DEDUCTIONS:
        raise InputError(f"A question may have at most {MAX_DEDUCTIONS} deductions.")
    return item.deductions.create(comment=comment, points=points, created_by=actor)


def price_list(pile: Pile, reader: User) -> PriceList:
    entry, reading, rows = last_entry(pile.item), reading_of(pile), readable_deductions(pile.item, reader)
    return PriceList(
        reading.classroom.scheme if reading else current_scheme(pile.item),
        {row.pk: deducted(row) for row in rows},
        frozenset(row.pk for row in rows if row.retired),
        entry,
    )


def graded_scores(item: Item) -> list[HumanScore]:
    """The standing scores with a basis, in the classes that she may see, each with its `assignment_id`."""
    rows = HumanScore.objects.filter(response__in=item.readable_responses, rater=HumanScore.Rater.FIRST)
    latest = rows.values("response").annotate(last=Max("pk")).values("last")
    standing = HumanScore.objects.filter(pk__in=latest, basis__isnull=False).select_related(
        "response__student"
    )
    return list(standing.annotate(assignment_id=F("response__attempt__assignment")).order_by("response"))


def rescorings(scores: list[HumanScore], scale: Scale, prices: PriceList) -> list[Rescoring]:
    """Those of the `graded_scores` that these prices would change."""
    found = []
    for row in scores:
        if (old := basis_of(row)) and (new := grading.repriced(old, prices.scheme, prices.deductions)) != old:
            assignment_id = row.assignment_id or NO_CLASS  # type: ignore[attr-defined]
            found.append(Rescoring(row, assignment_id, grading.score_of(new, scale), new))
    return found


@transaction.atomic
def reprice(*, pile: Pile, old: PriceList, new: PriceList, assignments: Collection[int], actor: User) -> int:
    """Store the new prices, and update the scores of these assignments. Gives the number that moved."""
    item = pile.item
    scale = lock_scales([item.pk]).get(item.pk, item.scale)
    stored = {row.pk: deducted(row) for row in item.deductions.filter(pk__in=old.deductions)}
    if last_entry(item) != old.last_entry or stored != old.deductions:
        raise InputError("Somebody changed this question just now, so nothing was saved. Try again.")
    changes = {
        pk: (old.fields(pk), new.fields(pk)) for pk in old.deductions if old.fields(pk) != new.fields(pk)
    }
    for pk, (_, fields) in changes.items():
        item.deductions.filter(pk=pk).update(**fields)
    edits = grading.price_edits(old.scheme, new.scheme)
    entry = store_edits(item, old.scheme, edits, actor) if edits else None
    due = [each for each in rescorings(graded_scores(item), scale, new) if each.assignment_id in assignments]
    rows = [
        HumanScore(
            response_id=each.old.response_id,
            score=each.score,
            source=each.old.source,
            comment=each.old.comment,
            basis=msgspec.to_builtins(each.basis),
            created_by=actor,
        )
        for each in due
    ]
    add_human_scores(rows)
    moved = sum(each.score != each.old.score for each in due)
    if changes or entry or rows:
        record_decision(pile, actor, rows, edit=entry, prices={str(pk): both for pk, both in changes.items()})
        audit(
            actor=actor, project=item.project, action="Repriced a question", detail=f"{item}: {moved} scores"
        )
    return moved
