"""The tags of the workbench's templates."""

from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from authoring.services import going_live
from scoring.patterns import Reason

register = template.Library()
register.simple_tag(going_live.waiting, name="waiting_edits")
register.simple_tag(going_live.open_requests, name="retrain_requests")

# A change in the estimate smaller than this is neither good news nor bad.
_NOTICEABLE = 0.0015


@register.simple_tag(takes_context=True)
def edit_url(context: Context, kind: str, **about: Any) -> str:
    return f"{reverse('scheme_edit', args=[context['item'].pk])}?{urlencode({'do': kind, **about})}"


@register.simple_tag(takes_context=True)
def opens(context: Context, kind: str, **about: Any) -> SafeString:
    """The attributes of whatever opens an edit's form in the panel."""
    return format_html(
        'hx-get="{}" hx-target="#panel" aria-haspopup="dialog"', edit_url(context, kind, **about)
    )


@register.simple_tag(takes_context=True)
def decides(context: Context, suggestion: Any, decision: str) -> SafeString:
    """The attributes of a button that accepts or rejects an alternative at once."""
    return format_html(
        'hx-post="{}" hx-swap="none"',
        edit_url(
            context, "alternative", word=suggestion.head, text=suggestion.text, decision=decision, now=1
        ),
    )


@register.filter
def why(reason: Reason) -> str:
    from scoring.workbench import ALTERNATIVE_REASONS

    return ALTERNATIVE_REASONS[reason]


@register.filter
def signed(change: float) -> str:
    return f"{change:+.3f}".replace("-", "−") if round(change, 3) else "±0"


@register.filter
def tone(change: float | None) -> str:
    return "" if change is None or abs(change) < _NOTICEABLE else "good" if change > 0 else "bad"
