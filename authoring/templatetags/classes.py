"""The way from an item's pages back to the assignments that ask it."""

from typing import Any

from django import template
from django.template import Context

from authoring.forms.numbers import number
from authoring.models import Item
from authoring.permissions import visible_classes

register = template.Library()

_MOST_LISTED = 12


@register.inclusion_tag("classes/back_to_grading.html", takes_context=True)
def back_to_grading(context: Context, item: Item) -> dict[str, Any]:
    """To the `?question=` that she came from, or else to the newest that she may see."""
    request = context["request"]
    asked = item.questions.filter(assignment__school_class__in=visible_classes(request))
    if origin := number(request.GET.get("question"), 0):
        asked = asked.filter(pk=origin)
    return {"questions": asked.select_related("assignment__school_class").order_by("-pk")[:_MOST_LISTED]}
