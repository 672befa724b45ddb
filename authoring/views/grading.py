"""The teacher's pages: the quick start, grading, and the class summary."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.grading import DecisionForm, PlaceForm, QuickStartForm, UndoForm
from authoring.forms.review import valid
from authoring.models import Item
from authoring.permissions import Action, Request, get_item
from authoring.services import grading
from authoring.services.classrooms import Desk, desk_of
from authoring.services.preloading import preload
from authoring.services.score_versions import giver, scores_version, standing_scores
from scoring import InputError

_COMMENT_KEYS = "qwerty"
_MOST_PUT_OFF = 200


@require_http_methods(["GET", "HEAD", "POST"])
def quick_start(request: Request) -> HttpResponse:
    preload()
    form = QuickStartForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            item = grading.start_grading(
                value=form.item, responses=form.cleaned_data["responses"], actor=request.user
            )
        except InputError as error:
            form.add_error("responses", str(error))
        else:
            count = item.readable_responses.count()
            messages.success(request, f"Read {intcomma(count)} response{pluralize(count)}.")
            return redirect("grade", item.pk)
    return render(request, "grading/quick_start.html", {"form": form}, status=400 if form.errors else 200)


@require_safe
def grade(request: Request, item_id: int) -> HttpResponse:
    """The page comes at once and then fetches its group, since a class takes a moment to read at first."""
    item = get_item(request, item_id, Action.GRADE)
    place = valid(PlaceForm(request.GET))
    if not request.htmx:
        return render(request, "grading/grade.html", {"item": item})
    context = {"item": item, "total": item.readable_responses.count()}
    if desk := desk_of(item, next(iter(place["show"]), None)):
        context |= _turn(request, item, desk, **place) | _last(request, item, desk)
    return render(request, "grading/turn.html", context)


@require_POST
def decide(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.GRADE)
    given, place = valid(DecisionForm(request.POST, item.scale)), valid(PlaceForm(request.POST))
    comment = given["comment"] if "comment" in request.POST else None
    grading.decide(
        item=item,
        responses=given["responses"],
        score=given["score"],
        comment=comment,
        actor=request.user,
        seen=given["seen"],
    )
    # Those that she unticked come next, while she still has them in mind.
    return _go_on(item, place["show"], place["later"])


@require_POST
def undo(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.GRADE)
    decision, place = valid(UndoForm(request.POST))["decision"], valid(PlaceForm(request.POST))
    restored = grading.undo(item=item, decision_id=decision, actor=request.user)
    if not restored:
        messages.info(request, "Nothing was changed: those scores have been changed or undone since.")
    return _go_on(item, restored, place["later"], undone="on")


@require_safe
def summary(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.GRADE)
    if not request.htmx:
        return render(request, "grading/summary.html", {"item": item})
    context = {"item": item, "total": item.readable_responses.count()}
    if desk := desk_of(item):
        context |= _findings(item, desk)
    return render(request, "grading/findings.html", context)


def _go_on(item: Item, show: Sequence[int], later: Sequence[int], **more: str) -> HttpResponse:
    ungraded = set(item.readable_responses.filter(pk__in=show, human_score=None).values_list("pk", flat=True))
    place = {"show": _joined([pk for pk in show if pk in ungraded]), "later": _joined(later), **more}
    return redirect(reverse("grade", args=[item.pk], query=place))


def _joined(ids: Sequence[int | str]) -> str:
    return " ".join(map(str, ids))


def _turn(
    request: Request, item: Item, desk: Desk, show: list[int], later: list[int], undone: bool
) -> dict[str, Any]:
    scores = desk.scores
    put_off = [key for key in map(str, later[-_MOST_PUT_OFF:]) if key in desk.responses and key not in scores]
    group = desk.classroom.next_group(scores, show=list(map(str, show)), later=put_off)
    context = {"graded": item.readable_responses.exclude(human_score=None).count(), "later": _joined(put_off)}
    if group is None:
        return context
    shown = [key for wording in group.wordings for key in wording.responses]
    precedent = desk.responses.get(group.precedent or "")
    standing = standing_scores([int(shown[0]), *([precedent.pk] if precedent else [])])
    again = standing.get(int(shown[0])) if shown[0] in scores else None
    alike = standing.get(precedent.pk) if precedent else None
    comment = grading.undone_comment(list(map(int, shown))) if undone else ""
    return context | {
        "group": group,
        "wordings": [(each, desk.responses[each.responses[0]].text) for each in group.wordings],
        "shown": _joined(shown),
        "size": len(shown),
        "put_off": _joined([*(key for key in put_off if key not in shown), *shown]),
        "precedent": precedent,
        "precedent_giver": alike and giver(alike, request.user),
        "again": again,
        "giver": again and giver(again, request.user),
        "seen": scores_version({again.response_id: again} if again else {}),
        "score": again.score if again else group.score,
        "comment": again.comment if again else comment,
        "comments": [pair for pair in zip_longest(grading.reusable_comments(item), _COMMENT_KEYS) if pair[0]],
    }


def _last(request: Request, item: Item, desk: Desk) -> dict[str, Any]:
    """Her last decision, and any response that was graded unlike one of those."""
    if (decision := grading.last_decision(item, request.user)) is None:
        return {}
    given = list(decision.scores.all())
    keys = {str(row.response_id) for row in given}
    clashes = [clash for clash in desk.classroom.clashes(desk.scores) if keys & {clash.higher, clash.lower}]
    pairs = [(desk.responses[clash.higher], desk.responses[clash.lower]) for clash in clashes[:1]]
    standing = standing_scores([row.pk for pair in pairs for row in pair])
    # One that has changed since the desk was read is left out, and so counts as not seen.
    shown = {pk: row for pk, row in standing.items() if row.score == desk.scores[str(pk)]}
    return {
        "decision": decision,
        "given": given,
        "clashes": pairs,
        "clash_seen": scores_version(shown),
        "others": sorted({giver(row, request.user) for row in standing.values()} - {"You"}),
    }


def _findings(item: Item, desk: Desk) -> dict[str, Any]:
    scores, rows = desk.scores, desk.responses
    found = desk.classroom.summary(scores)
    counts = Counter(map(item.scale.nearest, scores.values()))
    comments = grading.standing_comments([row.pk for row in rows.values()])
    return {
        "summary": found,
        "size": len(rows),
        "graded": len(scores),
        "ungraded": len(rows) - len(scores),
        "grade_url": reverse("grade", args=[item.pk]),
        "mean": sum(scores.values()) / len(scores) if scores else None,
        "counts": [
            (point, counts[point])
            for point in item.scale.points
            if counts[point] or len(item.scale.points) < 12
        ],
        "wrong_answers": [[rows[key] for key in keys] for keys in found.wrong_answers],
        "clashes": [(rows[clash.higher], rows[clash.lower]) for clash in found.clashes],
        "rows": [(row, comments.get(row.pk, "")) for row in rows.values() if row.human_score is not None],
    }
