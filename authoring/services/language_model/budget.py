"""The calls that a project may still make this month."""

from datetime import date

from django.db import transaction
from django.db.models import F, Q, QuerySet, Sum
from django.utils import timezone

from authoring.models.language_model import Consent, Usage
from authoring.services.language_model.endpoints import locked_settings, project_endpoint, site_settings
from scoring.meaning import Endpoint


def this_month() -> QuerySet[Usage]:
    return Usage.objects.filter(month=_month())


def calls_left(project_id: int) -> int:
    """Within the site's budget, and within the project's own if it has one."""
    used = this_month().aggregate(
        site=Sum("calls", default=0), own=Sum("calls", filter=Q(project=project_id), default=0)
    )
    left = site_settings().monthly_calls - used["site"]
    own = Consent.objects.filter(project=project_id).values_list("monthly_calls", flat=True).first()
    return int(max(left if own is None else min(left, own - used["own"]), 0))


@transaction.atomic
def spend_call(project_id: int, endpoint: Endpoint) -> str:
    """Count one call, or else say why it may not be made. So turning it off stops a job that is running."""
    locked_settings()
    now = project_endpoint(project_id)
    if now is None or (now.url, now.model) != (endpoint.url, endpoint.model):
        return "it was turned off"
    if not calls_left(project_id):
        return "this month's budget was spent"
    usage = Usage.objects.get_or_create(project_id=project_id, month=_month())[0]
    Usage.objects.filter(pk=usage.pk).update(calls=F("calls") + 1)
    return ""


def _month() -> date:
    return timezone.now().date().replace(day=1)
