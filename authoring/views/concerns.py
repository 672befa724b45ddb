"""The queue of words that may disclose harm. Every staff page leads here while one is unread."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from authoring.models import Item, Student
from authoring.models.concerns import Concern
from authoring.permissions import ALLOWED, Action, Request
from authoring.services.concerns import concerns_of, mark_read, words_of
from authoring.views.paging import paginate
from scoring import screening

_RELATED = (
    "read_by",
    "response__item",
    "response__student__school_class",
    "practice_attempt__item",
    "practice_attempt__school_class",
    "regrade__question__item",
    "regrade__student__school_class",
    "draft__question__item",
    "draft__student__school_class",
)


@dataclass(frozen=True, slots=True)
class ConcernedText:
    what: str
    text: str
    item: Item | None
    student: Student | None
    alias: str = ""
    """What there is to go by where no student is known."""


@require_safe
def concerns(request: Request) -> HttpResponse:
    hers = concerns_of(request.user).select_related(*_RELATED)
    page = paginate(request, hers.order_by(F("read_at").desc(nulls_first=True), "-pk"), 25)
    roles = dict(request.user.memberships.values_list("project", "role"))
    rows = []
    for concern in page:
        source = _source(concern, roles)
        harm = screening.find_harm(source.text)
        rows.append(
            {
                "concern": concern,
                "source": source,
                "spans": [harm] if harm else [],
                "label": screening.HARM_LABELS[harm.kind] if harm else "",
            }
        )
    return render(request, "students/concerns.html", {"page": page, "rows": rows})


@require_POST
def read(request: Request, concern_id: int) -> HttpResponse:
    concern = get_object_or_404(concerns_of(request.user), pk=concern_id)
    mark_read(concern=concern, actor=request.user, is_read="unread" not in request.POST)
    return redirect("concerns")


def _source(concern: Concern, roles: Mapping[int, str]) -> ConcernedText:
    if response := concern.response:
        # A class's concerns reach only those who may grade it, whatever their roles.
        known = bool(response.attempt_id) or Action.IDENTIFY in ALLOWED[roles[response.item.project_id]]
        alias = f"Response {response.label(may_identify=known)}"
        return ConcernedText("A response", *words_of(response), response.student if known else None, alias)
    if attempt := concern.practice_attempt:
        alias = attempt.name or f"Visitor {attempt.visitor[:4]}"
        where = f", {attempt.school_class}" if attempt.school_class else ""
        return ConcernedText("A practice attempt", *words_of(attempt), None, alias + where)
    row = concern.regrade or concern.draft
    what = "A regrade request" if concern.regrade else "An answer that was not handed in"
    return ConcernedText(what, *words_of(row), row.student if row else None)
