"""The record of a teacher's decisions, and taking them back one at a time."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from authoring.models import Edit, HumanScore, User
from authoring.models.grading import Decision
from authoring.services import edits
from authoring.services.piles import Pile
from authoring.services.scores import add_human_scores, lock_scales
from authoring.services.workbenches import workbench_of
from scoring import InputError


def record_decision(
    pile: Pile,
    actor: User,
    scores: Sequence[HumanScore],
    *,
    edit: Edit | None = None,
    prices: dict[str, Any] | None = None,
) -> None:
    made = Decision.objects.create(
        item=pile.item, question=pile.question, edit=edit, prices=prices, created_by=actor
    )
    made.scores.add(*scores)


def last_decision(pile: Pile, actor: User) -> Decision | None:
    """Her latest decision on any question of the assignment, since she may have moved on to the next."""
    hers = Decision.objects.filter(created_by=actor).select_related("question", "edit").order_by("pk")
    if pile.question:
        return hers.filter(question__assignment=pile.question.assignment_id).last()
    return hers.filter(item=pile.item).exclude(question__assignment__in=pile.item.hidden_assignments).last()


def undo(*, pile: Pile, decision_id: int, actor: User) -> list[int] | None:
    """Put back whatever has not changed since. Gives the responses to look at again, or else None."""
    item = pile.item
    hers = item.decisions.filter(pk=decision_id, created_by=actor)
    workbench = workbench_of(item) if hers.exclude(edit=None).exists() else None
    with transaction.atomic():
        lock_scales([item.pk])
        if (decision := hers.first()) is None:
            return None
        responses = _restore_scores(decision.scores.filter(response__in=item.readable_responses), actor)
        changed = bool(responses)
        for pk, (before, after) in (decision.prices or {}).items():
            changed |= bool(item.deductions.filter(pk=pk, **after).update(**before))
        if workbench and (entry := decision.edit):
            last = max([entry.pk, *entry.parts.values_list("pk", flat=True)])
            try:
                edits.undo(item=item, workbench=workbench, entry=entry, actor=actor, seen=last)
                changed, responses = True, [entry.response_id] if entry.response_id else []
            except InputError:
                pass  # A colleague has changed or undone it since, and her word stands.
        decision.delete()
    if not changed:
        return None
    return responses if decision.prices is None else []


def first_scores(responses: Collection[int]) -> QuerySet[HumanScore]:
    rows = HumanScore.objects.filter(response__in=list(responses), rater=HumanScore.Rater.FIRST)
    return rows.order_by("pk")


def _restore_scores(scores: QuerySet[HumanScore], actor: User) -> list[int]:
    given = {row.response_id: row for row in scores}
    histories = defaultdict(list)
    for row in first_scores(given):
        histories[row.response_id].append(row)
    restored = []
    for response_id, history in histories.items():
        undone, latest = given[response_id], history[-1]
        if all(
            getattr(latest, name) == getattr(undone, name) for name in ("score", "comment", "created_by_id")
        ):
            earlier = [row for row in history if row.pk < undone.pk]
            before = earlier[-1] if earlier else HumanScore(source=undone.source, created_by=actor)
            # A colleague's score comes back as hers.
            fields = ("score", "source", "comment", "basis", "created_by_id")
            restored.append(
                HumanScore(response_id=response_id, **{name: getattr(before, name) for name in fields})
            )
    add_human_scores(restored)
    return [row.response_id for row in restored]
