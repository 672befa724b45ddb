"""The tags and filters that every template has."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from authoring.jobs.status import status_of
from authoring.models import Job

register = template.Library()


class Highlight(NamedTuple):
    start: int
    end: int
    kind: str = "found"
    """found, wrong, repair or note. Each has its own colour and underline."""
    title: str = ""


@register.simple_tag
def highlight(text: str, spans: Iterable[Any] = (), kind: str = "found") -> SafeString:
    """A response as it was typed, with spans marked. A span is a `Highlight`, or has a start and an end."""
    marks = [span if isinstance(span, Highlight) else Highlight(span.start, span.end, kind) for span in spans]
    cuts = sorted({0, len(text)} | {min(max(cut, 0), len(text)) for mark in marks for cut in mark[:2]})

    def look(piece: tuple[int, int]) -> tuple[str, str]:
        over = [mark for mark in marks if mark.start <= piece[0] and piece[1] <= mark.end]
        kinds = " ".join(dict.fromkeys(mark.kind for mark in over))
        return kinds, "; ".join(dict.fromkeys(mark.title for mark in over if mark.title))

    html = []
    for (kinds, title), pieces in groupby(pairwise(cuts), look):
        typed = "".join(text[start:end] for start, end in pieces)
        attribute = format_html(' title="{}"', title) if title else ""
        html.append(
            format_html('<mark class="{}"{}>{}</mark>', kinds, attribute, typed) if kinds else escape(typed)
        )
    return format_html('<span class="typed">{}</span>', mark_safe("".join(html)))


@register.filter
def score(value: float | None) -> str:
    """2.0 as 2, and no score as a dash."""
    return "–" if value is None else f"{value:g}"


@register.simple_tag(takes_context=True)
def tab(context: Context, label: str, url_name: str, key: int, *, also: str = "", first: bool = False) -> str:
    """A link that is current on the pages under its path, and under the path `also`.

    Every other tab's path lies under the first's, which is current on its own page only.
    """
    url, path = reverse(url_name, args=[key]), context["request"].path
    current = path == url if first else path.startswith((url, also or url))
    attribute = mark_safe(' aria-current="page"' if current else "")
    return format_html('<a href="{}"{}>{}</a>', url, attribute, label)


@register.inclusion_tag("jobs/progress.html", takes_context=True)
def job_progress(context: Context, job: Job) -> dict[str, Any]:
    """A job's live progress. The page reloads when the job ends."""
    return {
        "job": job,
        "status": status_of(job),
        "can_cancel": job.action in context["can"],
    }
