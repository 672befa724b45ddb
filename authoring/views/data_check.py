"""The check of an item's responses before training."""

from collections.abc import Sequence

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from authoring.models import Response
from authoring.permissions import Request, get_item
from authoring.services.values import response_values
from scoring.evaluation import EXAMPLES_OF_EACH_SCORE, check_data

_LISTED = 10


@require_safe
def data_check(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id)
    check = check_data(
        item.scale, response_values(item, item.readable_responses.filter(human_score__isnull=False))
    )
    responses = Response.objects.only("key", "human_score", "second_score")

    def listed(ids: Sequence[str]) -> list[Response]:
        return list(responses.filter(pk__in=ids[:_LISTED]).order_by("pk"))

    context = {
        "item": item,
        "check": check,
        "counts": [(score, n) for score, n in check.counts.items() if n or len(check.counts) <= 11],
        "most": max(check.counts.values()),
        "enough": EXAMPLES_OF_EACH_SCORE,
        "blanks": item.readable_responses.filter(text="").count(),
        "out_of_range": listed(check.out_of_range),
        "credited_blank": listed(check.credited_blank),
        # One response for each of the scores that the text was given.
        "conflicts": [
            (conflict, {each.score: each for each in conflict.responses}.values())
            for conflict in check.conflicts[:_LISTED]
        ],
    }
    return render(request, "reports/data_check.html", context)
