"""Small parts of the pages about runs and their scores."""

from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from scoring.evaluation import READINESS_NAMES, Readiness
from scoring.items import Scale

register = template.Library()

_TONES: dict[Readiness, str] = {"ready": "good", "review": "warn", "by_hand": "bad", "too_few": "info"}
_MOST_BUTTONS = 21


@register.filter
def tone(verdict: Readiness) -> str:
    return _TONES[verdict]


@register.filter
def verdict_badge(verdict: Readiness) -> SafeString:
    return format_html('<span class="badge {}">{}</span>', _TONES[verdict], READINESS_NAMES[verdict])


@register.filter
def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:z.3f}"


@register.filter
def is_typed(scale: Scale) -> bool:
    """Whether some score takes more than one key, so that no digit may give a score by itself."""
    return any(len(f"{point:g}") > 1 for point in scale.points)


@register.inclusion_tag("reports/score_buttons.html")
def score_buttons(
    scale: Scale, besides: float | None = None, label: str = "Give", confirm: str = ""
) -> dict[str, Any]:
    """A submit button for each score of a short scale, and a box where scores must be typed.

    `confirm` is the id of the page's own button for sending what is in the box.
    """
    points = [f"{point:g}" for point in scale.points if point != besides]
    return {
        "scale": scale,
        "besides": besides,
        "points": points,
        "buttons": points if len(points) <= _MOST_BUTTONS else [],
        "typed": is_typed(scale),
        "label": label,
        "confirm": confirm,
    }
