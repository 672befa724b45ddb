"""Grading: the page, and each thing that a teacher does on it."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import replace_url, trigger_client_event

from authoring.forms.errors import valid
from authoring.forms.grading import DecisionForm, IdeaVerdictForm, PlaceForm, UndoForm
from authoring.permissions import Request, get_assignment
from authoring.services import decisions, grading
from authoring.services.classrooms import read_ahead
from authoring.services.piles import UNGRADED, Pile, next_on_papers, next_unfinished, papers_of, progress_of
from authoring.views.piles import get_pile, pile_context
from authoring.views.turns import joined, turn_context


@require_safe
def grade_assignment(request: Request, assignment_id: int) -> HttpResponse:
    """Opens the first thing to grade: a question, the paper of `?student=`, or any of the `?papers`."""
    assignment = get_assignment(request, assignment_id)
    progress = progress_of(assignment)
    if not any(each.total for each in progress):
        return render(request, "grading/nothing_yet.html", {"assignment": assignment})
    question, student = (
        (next_unfinished(progress) or progress[0]).question,
        valid(PlaceForm(request.GET))["student"],
    )
    if student or "papers" in request.GET:
        found = next_on_papers(assignment, student)
        student = student or (found[1] if found else papers_of(assignment)[0].student).pk
        question = found[0] if found and found[1].pk == student else progress[0].question
    assert question.item
    return redirect(Pile(question.item, question).url(student=student))


@require_safe
def grade(request: Request, **keys: int) -> HttpResponse:
    """The page comes at once and then fetches its group. Other questions come into the same page."""
    pile = get_pile(request, **keys)
    place, context = valid(PlaceForm(request.GET)), pile_context(request, pile)
    if not request.htmx:
        return render(request, "grading/grade.html", context)
    page = render(request, "grading/turn.html", turn_context(request, pile, place, context))
    return replace_url(page, pile.url(student=place["student"], doubts=place["doubts"] and "on"))


@require_safe
def ready(request: Request, **keys: int) -> HttpResponse:
    """Tells a page that shows the quick reading when the full one is there."""
    pile, show = get_pile(request, **keys), valid(PlaceForm(request.GET))["show"]
    nothing = HttpResponse(status=204)
    return trigger_client_event(nothing, "findings") if read_ahead(pile, next(iter(show), None)) else nothing


@require_POST
def decide(request: Request, **keys: int) -> HttpResponse:
    pile = get_pile(request, **keys)
    given, place = valid(DecisionForm(request.POST, pile.item.scale)), valid(PlaceForm(request.POST))
    given["comment"] = given["comment"] if "comment" in request.POST else None
    grading.decide(pile=pile, actor=request.user, **given)
    if pile.question and place["student"]:
        question, student = next_on_papers(pile.question.assignment, place["student"]) or (
            pile.question,
            None,
        )
        assert question.item
        return redirect(Pile(question.item, question).url(student=student and student.pk))
    # Those that she unticked come next, while she still has them in mind.
    return _go_on(pile, place, _ungraded(pile, place["show"]))


@require_POST
def mark(request: Request, **keys: int) -> HttpResponse:
    pile = get_pile(request, **keys)
    given, place = (
        valid(IdeaVerdictForm(request.POST if "idea" in request.POST else request.GET)),
        valid(PlaceForm(request.POST)),
    )
    marked = given["marked"]
    grading.mark(pile=pile, responses=marked, idea=given["idea"], states=given["states"], actor=request.user)
    # It leads the group, which now keeps only those that have its new suggested score.
    return _go_on(pile, place, [] if place["doubts"] else list(dict.fromkeys([*marked, *place["show"]])))


@require_POST
def undo(request: Request, **keys: int) -> HttpResponse:
    pile = get_pile(request, **keys)
    decision, place = valid(UndoForm(request.POST))["decision"], valid(PlaceForm(request.POST))
    again = decisions.undo(pile=pile, decision_id=decision, actor=request.user)
    if again is None:
        messages.info(request, "Nothing was changed: that has been changed or undone since.")
    elif place["student"] and again:
        place["student"] = pile.responses.filter(pk__in=again).values_list("student", flat=True).first()
    return _go_on(pile, place, [] if place["doubts"] else again or [], undone="on")


def _ungraded(pile: Pile, ids: Sequence[int]) -> list[int]:
    left = set(pile.responses.filter(UNGRADED, pk__in=ids).values_list("pk", flat=True))
    return [pk for pk in ids if pk in left]


def _go_on(pile: Pile, place: dict[str, Any], show: Sequence[int], **more: str) -> HttpResponse:
    mode = {"student": place["student"], "doubts": place["doubts"] and "on"}
    return redirect(pile.url(show=joined(show), later=joined(place["later"]), **mode, **more))
