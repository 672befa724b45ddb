"""A person's word that a response does, or does not, state a key idea."""

from collections.abc import Collection
from typing import NamedTuple

import msgspec
from django.db import transaction
from django.utils import timezone

from authoring.models import Edit, HumanScore, Item, User
from authoring.services.edits import store_edits
from authoring.services.reasons import basis_of
from authoring.services.score_versions import standing_scores
from authoring.services.scores import add_human_scores, lock_scales
from scoring import InputError, grading, patterns


class Marked(NamedTuple):
    entry: Edit
    scores: list[HumanScore]
    """The standing scores again, unchanged but for what they record of this idea."""


def mark_id(idea: str, response_id: int) -> str:
    """The id of a whole response's one mark for an idea. Marks of a few words have other ids."""
    return f"{idea}-{response_id}"


@transaction.atomic
def mark_idea(
    *, item: Item, responses: Collection[int], scheme: patterns.Scheme, idea: str, states: bool, actor: User
) -> Marked:
    """Settle an idea for these responses' texts, over any earlier mark. `scheme` is the one she saw."""
    lock_scales([item.pk])
    texts = dict(item.readable_responses.filter(pk__in=responses).order_by("pk").values_list("pk", "text"))
    if not texts:
        raise InputError("That response has just been deleted.")
    if not all(text.strip() for text in texts.values()):
        raise InputError("A blank response states no idea.")
    if not any(each.id == idea and not each.criterion for each in scheme.ideas):
        raise InputError("That key idea is no longer there. Reload the page.")
    marks = (
        patterns.Mark(id=mark_id(idea, pk), idea=idea, text=text, expresses=states, response=str(pk))
        for pk, text in texts.items()
    )
    entry = store_edits(item, scheme, [patterns.AddMark(idea=idea, mark=mark) for mark in marks], actor)
    restated = []
    for row in standing_scores(texts).values():
        if (basis := basis_of(row)) and (
            marked := grading.with_mark(basis, scheme, idea, states=states)
        ) != basis:
            row.pk, row.created_at, row.basis = None, timezone.now(), msgspec.to_builtins(marked)
            restated.append(row)
    add_human_scores(restated)
    return Marked(entry, restated)
