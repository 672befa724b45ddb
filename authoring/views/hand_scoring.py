"""People scoring one response after another: those that a model referred, and a blind sample."""

from typing import Any

from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from authoring.forms.errors import valid
from authoring.forms.numbers import number
from authoring.forms.review import QueuedScoreForm
from authoring.models import HumanScore, Item, Response
from authoring.permissions import ALLOWED, Action, Request, get_item, get_run, readable, require
from authoring.services.holds import hand_out
from authoring.services.referrals import score_referred, waiting
from authoring.services.samples import blind_version, score_blind
from authoring.services.wording import counted
from authoring.views.refusals import refusal_as_message


def require_rater(request: Request) -> None:
    """Those who grade and those who review both give scores."""
    if Action.GRADE not in ALLOWED[request.role]:
        require(request.role, Action.REVIEW)


@require_http_methods(["GET", "HEAD", "POST"])
def referred(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id)
    require_rater(request)
    if request.method == "POST":
        given = valid(QueuedScoreForm(request.POST, item.scale))
        # Not among the referrals: a change of budget may have taken it out while she was reading it.
        answered = get_object_or_404(item.responses, readable(request), pk=given["response"])
        with refusal_as_message(request):
            score_referred(response=answered, score=given["score"], actor=request.user, seen=given["seen"])
        return redirect("referred", item.pk)

    queue = waiting([item]).filter(readable(request, "response"))
    if (referral := hand_out([queue], request.user)) is None:
        return _leave(request, queue.count(), reverse("scoring", args=[item.pk]))
    response = referral.response
    last = HumanScore.objects.filter(
        created_by=request.user, source=HumanScore.Source.REVIEW, response__referral__item=item
    )
    extra = {"machine": response.machine_scores.latest("pk"), "last": last.order_by("pk").last()}
    return _page(request, item, response, queue.count(), reverse("scoring", args=[item.pk]), extra)


@require_http_methods(["GET", "HEAD", "POST"])
def blind(request: Request, run_id: int) -> HttpResponse:
    run = get_run(request, run_id)
    require_rater(request)
    back = reverse("report", args=[run.pk], fragment="sample")
    if request.method == "POST":
        given = valid(QueuedScoreForm(request.POST, run.item.scale))
        answered = get_object_or_404(
            run.blind_scores, readable(request, "response"), response=given["response"]
        )
        with refusal_as_message(request):
            score_blind(entry=answered, score=given["score"], actor=request.user, seen=given["seen"])
        return redirect("blind", run.pk)

    entries = run.blind_scores.filter(readable(request, "response"))
    queue = entries.filter(human_score=None).order_by("pk")
    scored = entries.exclude(human_score=None).order_by(F("scored_at").desc(nulls_last=True))
    if request.GET.get("correct") == "":
        context = {"item": run.item, "back": back, "entries": scored.select_related("response", "scored_by")}
        return render(request, "reports/blind_scores.html", context)
    if "correct" in request.GET:
        slip = get_object_or_404(scored, response=number(request.GET["correct"], 0))
        extra = {"slip": slip, "seen": blind_version(slip)}
        return _page(request, run.item, slip.response, queue.count(), back, extra)
    if (entry := hand_out([queue], request.user)) is None:
        return _leave(request, queue.count(), back)
    last = scored.filter(scored_by=request.user).first()
    return _page(request, run.item, entry.response, queue.count(), back, {"last_blind": last})


def _leave(request: Request, left: int, back: str) -> HttpResponse:
    if left:
        advice = "Any that they leave come back within 15 minutes."
        messages.warning(request, f"Colleagues have the last {counted(left, 'response')} open. {advice}")
    else:
        messages.success(request, "They are all scored.")
    return redirect(back)


def _page(
    request: Request, item: Item, response: Response, left: int, back: str, extra: dict[str, Any]
) -> HttpResponse:
    context = {"item": item, "response": response, "left": left, "back": back, **extra}
    return render(request, "reports/hand_scoring.html", context)
