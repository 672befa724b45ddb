"""Which of an item's responses are its test set."""

from collections.abc import Sequence

from authoring.models import Item
from scoring import evaluation
from scoring.items import Response


def has_test_set(item: Item) -> bool:
    return item.responses.filter(human_score__isnull=False).count() >= evaluation.MIN_SCORED_TO_SET_ASIDE


def set_aside(item: Item, responses: Sequence[Response]) -> set[str]:
    """The ids of those in it. Unscored ones are too, so that none was seen before it got its score."""
    if not has_test_set(item):
        return set()
    return {each.id for each in responses if evaluation.is_set_aside(each.id, each.text)}
