"""A teacher's decisions: giving one score to some responses, and marking an idea in them."""

from collections.abc import Collection
from datetime import datetime

import msgspec
from django.db import transaction
from django.db.models import Count, Min
from msgspec.structs import replace

from authoring.models import HumanScore, Item, User
from authoring.services.classrooms import reading_of
from authoring.services.decisions import first_scores, record_decision
from authoring.services.idea_marks import mark_idea
from authoring.services.piles import Pile
from authoring.services.prices import add_deduction, deducted, readable_deductions
from authoring.services.score_versions import free_to_score, standing_scores
from authoring.services.scores import add_human_scores, lock_scales
from scoring import grading

MAX_COMMENTS = 30


def decide(
    *,
    pile: Pile,
    responses: Collection[int],
    score: float,
    comment: str | None,
    actor: User,
    seen: str = "",
    deductions: Collection[int] = (),
    points: float | None = None,
    offered: float | None = None,
) -> None:
    """Score the responses. With no `comment`, each keeps the one that it has.

    With `points`, the comment becomes a new deduction. `offered` is the score before deductions on her page.
    Any that were graded otherwise since she saw them are a `Conflict`, raised once the rest are saved.
    """
    if (reading := reading_of(pile, max(responses))) is None:
        return
    item, classroom = pile.item, reading.classroom
    shown = {pk: reading.responses[str(pk)] for pk in sorted(responses) if str(pk) in reading.responses}
    explanations = classroom.explain(list(map(str, shown)), reading.scores)
    with transaction.atomic():
        scale = lock_scales([item.pk]).get(item.pk, item.scale)
        if points:
            deductions = [*deductions, add_deduction(item, comment or "", points, actor).pk]
            comment = ""
        taken = [deducted(each) for each in readable_deductions(item, actor) if each.pk in deductions]
        rows, conflict = free_to_score(
            list(shown.values()), score=score, comment=comment, seen=seen, actor=actor
        )
        standing = standing_scores([row.pk for row in rows]) if comment is None else {}
        typed = dict(pile.responses.filter(pk__in=shown).values_list("pk", "text"))
        given = []
        for row in rows:
            basis = grading.basis_for(
                score, explanations[str(row.pk)], classroom.scheme, scale, deductions=taken, offered=offered
            )
            if typed.get(row.pk) != row.text:
                # Hiding her name has moved the words.
                basis = replace(basis, ideas=tuple(replace(each, spans=()) for each in basis.ideas))
            was = standing.get(row.pk)
            given.append(
                HumanScore(
                    response_id=row.pk,
                    score=score,
                    source=HumanScore.Source.GRADING,
                    comment=was.comment if was else comment or "",
                    basis=was.basis if was and was.score == score else msgspec.to_builtins(basis),
                    created_by=actor,
                )
            )
        if given:
            add_human_scores(given)
            record_decision(pile, actor, given)
    if conflict:
        raise conflict


def mark(*, pile: Pile, responses: Collection[int], idea: str, states: bool, actor: User) -> None:
    """Record whether the responses state a key idea, as a decision that undo takes back."""
    if (reading := reading_of(pile, max(responses))) is None:
        return
    own = [pk for pk in responses if str(pk) in reading.responses]
    with transaction.atomic():
        entry, scores = mark_idea(
            item=pile.item,
            responses=own,
            scheme=reading.classroom.scheme,
            idea=idea,
            states=states,
            actor=actor,
        )
        record_decision(pile, actor, scores, edit=entry)


def undone_comment(responses: Collection[int]) -> str:
    """The comment that an undo took from every one of these, so that she need not type it again."""
    last = dict(first_scores(responses).exclude(score=None).values_list("response_id", "comment"))
    comments = {last.get(pk, "") for pk in responses}
    return comments.pop() if len(comments) == 1 else ""


def reusable_comments(item: Item) -> list[tuple[datetime, str]]:
    """The item's commonest comments in the classes that she may see, each with its first use."""
    used = HumanScore.objects.filter(decisions__item=item, response__in=item.readable_responses)
    counted = used.exclude(comment="").values("comment").annotate(uses=Count("pk"), first=Min("created_at"))
    return [(row["first"], row["comment"]) for row in counted.order_by("-uses", "first")[:MAX_COMMENTS]]
