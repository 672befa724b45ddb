"""Words for messages."""

from django.contrib.humanize.templatetags.humanize import intcomma
from django.template.defaultfilters import pluralize


def counted(count: int, noun: str) -> str:
    return f"{intcomma(count)} {noun}{pluralize(count)}"
