"""Filters for the pages of imports, and for the reference of the API."""

from collections.abc import Iterable
from itertools import zip_longest

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from authoring.models import Item
from scoring.formats import one_line

register = template.Library()

_FIELDS = {
    "score2": "Second score",
    "groups": "Subgroups",
    "stimulus": "Passage",
    "min_score": "Lowest score",
    "max_score": "Highest score",
}


@register.filter
def changed_field(field: str) -> str:
    return _FIELDS.get(field, field.capitalize())


@register.filter
def changed_value(value: object) -> str:
    if isinstance(value, dict):
        value = ", ".join(f"{name}: {group}" for name, group in value.items())
    if isinstance(value, int | float):
        return f"{value:g}"
    return one_line(str(value), 300) if value else "–"


@register.filter
def item_options(chosen: object, items: Iterable[Item]) -> SafeString:
    """A template loop is too slow for every item of a file against every item of a project."""
    options = ((item.pk, " selected" if item.pk == chosen else "", item.name) for item in items)
    return format_html_join("", '<option value="{}"{}>{}</option>', options)


@register.filter
def code_marks(text: str) -> SafeString:
    """Markdown's `code`, which is all that the API's descriptions use."""
    pieces = text.split("`")
    pairs = zip_longest(
        pieces[::2], (format_html("<code>{}</code>", code) for code in pieces[1::2]), fillvalue=""
    )
    return format_html_join("", "{}{}", pairs)
