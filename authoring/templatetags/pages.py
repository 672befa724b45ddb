"""The tags and filters that every template has."""

import re
from collections.abc import Iterable
from datetime import datetime
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from django import template
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import Model
from django.template import Context, RequestContext
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from authoring.jobs.status import Status, status_of
from authoring.models import Job, Response
from authoring.permissions import may_identify
from authoring.services.recipes import training_note
from authoring.services.versions import row_version

register = template.Library()
register.simple_tag(training_note)


class Highlight(NamedTuple):
    start: int
    end: int
    kind: str = "found"
    """found, wrong, repair or note. Each has its own colour and underline."""
    title: str = ""
    label: str = ""
    """A sign that is drawn after it, and is no part of the text."""


@register.simple_tag(takes_context=True)
def response_label(context: RequestContext, response: Response) -> str:
    return response.label(may_identify=may_identify(context.request))


@register.simple_tag
def highlight(text: str, spans: Iterable[Any] = (), kind: str = "found") -> SafeString:
    """A response as it was typed, with spans marked. A span is a `Highlight`, or has a start and an end."""
    marks = [span if isinstance(span, Highlight) else Highlight(span.start, span.end, kind) for span in spans]
    cuts = sorted({0, len(text)} | {min(max(cut, 0), len(text)) for mark in marks for cut in mark[:2]})

    def look(piece: tuple[int, int]) -> tuple[str, str, str]:
        over = [mark for mark in marks if mark.start <= piece[0] and piece[1] <= mark.end]
        kinds = " ".join(dict.fromkeys(kind for mark in over for kind in mark.kind.split()))
        titles = dict.fromkeys(mark.title for mark in over if mark.title)
        labels = dict.fromkeys(mark.label for mark in over if mark.label and mark.end == piece[1])
        return kinds, "; ".join(titles), ",".join(labels)

    html = []
    for (kinds, title, label), pieces in groupby(pairwise(cuts), look):
        typed = "".join(text[start:end] for start, end in pieces)
        attribute = format_html(' title="{}"', title) if title else ""
        if label:
            attribute = format_html('{} data-label="{}"', attribute, label)
        html.append(
            format_html('<mark class="{}"{}>{}</mark>', kinds, attribute, typed) if kinds else escape(typed)
        )
    return format_html('<span class="typed">{}</span>', mark_safe("".join(html)))


@register.simple_tag
def seen(row: Model, *fields: str) -> SafeString:
    """The version of a row's fields, for a form that is written by hand. See `services.versions`."""
    return format_html('<input type="hidden" name="seen" value="{}">', row_version(row, *fields))


@register.filter
def score(value: float | None) -> str:
    """2.0 as 2, and no score as a dash."""
    return "–" if value is None else f"{value:g}"


@register.filter
def gist(text: str, length: int) -> str:
    """Cut in the middle, between words, because a rubric's ideas often start alike and differ at the end."""
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    start = text[: length // 2].rsplit(" ", 1)[0]
    end = text[len(start) + len(" … ") - length :].split(" ", 1)[-1]
    return f"{start} … {end}"


@register.filter
def ago(moment: datetime) -> str:
    told = str(naturaltime(moment))
    return "just now" if told == "now" else told


@register.simple_tag(takes_context=True)
def tab(context: Context, label: str, url_name: str, key: int, *, also: str = "", first: bool = False) -> str:
    """A link that is current on the pages under its path, and on those that the regex `also` finds.

    Every other tab's path lies under the first's, which is current on its own page only.
    """
    url, path = reverse(url_name, args=[key]), context["request"].path
    current = (path == url if first else path.startswith(url)) or (also and re.search(also, path))
    attribute = mark_safe(' aria-current="page"' if current else "")
    return format_html('<a href="{}"{}>{}</a>', url, attribute, label)


@register.simple_block_tag  # type: ignore[attr-defined, untyped-decorator, unused-ignore]
def menu(content: SafeString, label: str) -> SafeString:
    """The tabs that a role seldom needs. While one of them is current, the menu goes by its name."""
    current = re.search(r'aria-current="page">(.*?)</a>', content)
    name = mark_safe(current[1]) if current else label
    return format_html('<details class="menu"><summary>{}</summary><div>{}</div></details>', name, content)


@register.inclusion_tag("jobs/progress.html", takes_context=True)
def job_progress(context: Context, job: Job, status: Status | None = None) -> dict[str, Any]:
    """A job's live progress. The page reloads when the job ends."""
    status = status or status_of(job)
    return {
        "job": job,
        "status": status,
        # A job that has ended since the view read it has left the rest of the page out of date.
        "polls": status.is_active or job.is_active,
        "can_cancel": job.action in context["can"],
    }
