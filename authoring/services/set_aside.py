"""Which of an item's responses are its test set."""

from collections.abc import Sequence

from authoring.models import Item, Response
from scoring import evaluation, items


def has_test_set(item: Item) -> bool:
    return item.responses.filter(human_score__isnull=False).count() >= evaluation.MIN_SCORED_TO_SET_ASIDE


def in_test_set(response: Response) -> bool:
    return evaluation.is_set_aside(str(response.pk), response.text) and has_test_set(response.item)


def set_aside(item: Item, responses: Sequence[items.Response]) -> set[str]:
    """The ids of those in the test set, unscored ones too, so that none is seen before it is scored."""
    if not has_test_set(item):
        return set()
    return {each.id for each in responses if evaluation.is_set_aside(each.id, each.text)}
