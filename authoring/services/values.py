"""Database rows as the frozen values that `scoring` takes."""

from typing import cast

from django.db.models import QuerySet

from authoring.models import Edit, Item, Response
from scoring import items, patterns


def item_value(item: Item) -> items.Item:
    """An item as `scoring` takes it. Its id is the item's name, as in the user's files."""
    return items.Item(
        id=item.name,
        scale=item.scale,
        prompt=item.prompt,
        stimulus=item.stimulus,
        rubric=item.rubric,
        unit=item.unit,
        kind=cast(items.Kind, str(item.kind)),
    )


def response_values(item: Item, responses: QuerySet[Response] | None = None) -> list[items.Response]:
    """The item's responses, or the given ones, with their current human scores. An id is the row's key."""
    rows = item.responses.order_by("pk") if responses is None else responses
    return [
        items.Response(id=str(pk), item=item.name, text=text, score=score, score2=second)
        for pk, text, score, second in rows.values_list("pk", "text", "human_score", "second_score")
    ]


def live_edits(item: Item, *, through: int | None = None) -> list[Edit]:
    """The edits that stand, or that stood at an entry, oldest first. An undo can itself be undone."""
    history = item.edits.all() if through is None else item.edits.filter(pk__lte=through)
    undone: set[int] = set()
    standing = []
    for entry in history.order_by("-pk"):
        if entry.pk in undone:
            continue
        if entry.undoes_id:
            undone.add(entry.undoes_id)
        else:
            standing.append(entry)
    return standing[::-1]


def edit_values(item: Item, *, through: int | None = None) -> tuple[patterns.Edit, ...]:
    return patterns.edits_from_data(entry.data for entry in live_edits(item, through=through))
