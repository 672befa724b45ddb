"""Words for messages."""

from typing import TYPE_CHECKING

from django.contrib.humanize.templatetags.humanize import intcomma
from django.template.defaultfilters import pluralize

if TYPE_CHECKING:
    pass


def counted(count: int, noun: str) -> str:
    return f"{intcomma(count)} {noun}{pluralize(count)}"
