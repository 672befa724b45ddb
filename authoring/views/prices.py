"""Repricing key ideas and deductions, with a preview of the scores that would change."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from authoring.forms.prices import PricesForm
from authoring.models import Assignment
from authoring.permissions import Request
from authoring.services.classrooms import hide_names
from authoring.services.piles import Pile
from authoring.services.prices import (
    NO_CLASS,
    PriceList,
    Rescoring,
    graded_scores,
    price_list,
    reprice,
    rescorings,
)
from authoring.services.reasons import basis_of
from authoring.services.versions import version_of
from authoring.services.wording import counted
from authoring.views.piles import get_pile, pile_context
from scoring import grading

_MOST_LISTED = 30


class PriceEffect(NamedTuple):
    """What new prices would do in one assignment, or outside any."""

    pk: int
    assignment: Assignment | None
    is_released: bool
    ticked: bool
    moved: int
    reworded: int
    examples: list[Rescoring]


@require_http_methods(["GET", "HEAD", "POST"])
def prices(request: Request, **keys: int) -> HttpResponse:
    pile = get_pile(request, **keys)
    context, scale, now = pile_context(request, pile), pile.item.scale, price_list(pile, request.user)
    sent = request.POST if request.method == "POST" else None
    form = PricesForm(sent, now, scale, with_ideas=context["may_open_workbench"])
    if form.is_valid() and request.POST.get("saw") == _version(form.wanted):
        chosen = form.cleaned_data["assignments"]
        moved = reprice(pile=pile, old=now, new=form.wanted, assignments=chosen, actor=request.user)
        messages.success(request, f"Saved, and {counted(moved, 'score')} changed. Undo takes it back.")
        return redirect(pile.url())
    # Prices that she changed after the preview are previewed in their turn.
    scores, wanted = graded_scores(pile.item), form.wanted if form.is_valid() else now
    uses = Counter(each.id for row in scores if (basis := basis_of(row)) for each in basis.deductions)
    context |= {
        "form": form,
        "deductions": list(zip(form.deduction_rows, (uses[pk] for pk in now.deductions), strict=True)),
        "is_proportional": grading.is_proportional(now.scheme, scale),
        "previewed": form.is_valid(),
        "effects": _effects(pile, rescorings(scores, scale, wanted)),
        "saw": _version(wanted),
    }
    return render(request, "grading/prices.html", context, status=400 if form.errors else 200)


def _version(prices: PriceList) -> str:
    ideas = [(idea.id, float(idea.points), idea.feedback) for idea in prices.scheme.ideas]
    return version_of({"prices": (ideas, list(prices.deductions.values()))})


def _effects(pile: Pile, changes: list[Rescoring]) -> list[PriceEffect]:
    """Grades that another class has been given back change only if she ticks them."""
    grouped = defaultdict(list)
    for each in changes:
        grouped[each.assignment_id].append(each)
    rows = Assignment.objects.select_related("school_class").annotate(is_released=Q(release__isnull=False))
    assignments = rows.in_bulk(grouped)
    own = pile.question.assignment_id if pile.question else NO_CLASS
    effects = []
    for pk in sorted(grouped, key=lambda pk: (pk != own, -pk)):
        moved = [each for each in grouped[pk] if each.score != each.old.score]
        hide_names(pile.item, (each.old.response for each in moved[:_MOST_LISTED]))
        released = pk in assignments and assignments[pk].is_released
        reworded = len(grouped[pk]) - len(moved)
        ticked = pk == own or not released
        effects.append(
            PriceEffect(pk, assignments.get(pk), released, ticked, len(moved), reworded, moved[:_MOST_LISTED])
        )
    return effects
