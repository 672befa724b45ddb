"""Times as students read them, and what students wait for a person to read."""

from datetime import datetime, tzinfo
from typing import Any

from django import template
from django.db.models import Count
from django.utils.dateformat import format as format_date

from authoring.models import User
from authoring.models.releases import RegradeRequest
from authoring.services.concerns import concerns_of

register = template.Library()


@register.filter
def clock(moment: datetime, zone: tzinfo) -> str:
    return format_date(moment.astimezone(zone), "D j M, H:i T")


@register.inclusion_tag("students/unread_concerns.html")
def unread_concerns(user: User) -> dict[str, Any]:
    return {"count": concerns_of(user).filter(read_at=None).count()}


@register.inclusion_tag("students/waiting_regrades.html")
def waiting_regrades(user: User) -> dict[str, Any]:
    """In the classes that she teaches, by assignment."""
    waiting = RegradeRequest.objects.filter(replied_at=None, student__school_class__teachers=user)
    named = waiting.values_list(
        "question__assignment", "question__assignment__title", "student__school_class__name"
    )
    return {"assignments": named.annotate(Count("pk")).order_by("question__assignment")}
