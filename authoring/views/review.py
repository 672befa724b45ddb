"""The queue of misscored responses, and the page on which a reviewer settles one."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.errors import valid
from authoring.forms.review import QueueForm, VerdictForm, idea_labels
from authoring.models import Item, Prediction, Project
from authoring.models.review import Verdict
from authoring.models.runs import BlindScore
from authoring.permissions import (
    ALLOWED,
    Action,
    Request,
    fetch,
    get_item,
    get_project,
    may_identify,
    readable,
)
from authoring.services import review
from authoring.services.holds import hold
from authoring.services.language_model.answers import explain_now
from authoring.services.preloading import preload
from authoring.services.referrals import waiting
from authoring.services.similar import similar_responses
from authoring.views.paging import paginate
from authoring.views.refusals import refusal_as_message
from scoring import InputError


@require_safe
def project_queue(request: Request, project_id: int) -> HttpResponse:
    return _queue(request, get_project(request, project_id), None)


@require_safe
def item_queue(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id)
    preload(item.kind)
    return _queue(request, item.project, item)


@require_POST
def start(request: Request, project_id: int) -> HttpResponse:
    return _next(request, get_project(request, project_id, Action.REVIEW), None)


@require_http_methods(["GET", "HEAD", "POST"])
def case(request: Request, prediction_id: int) -> HttpResponse:
    """The query string says which queue the reviewer is working through."""
    prediction = _prediction(
        request, prediction_id, Action.REVIEW if request.method == "POST" else Action.VIEW
    )
    item, ideas = prediction.run.item, idea_labels(prediction.run)
    if request.method == "POST":
        with refusal_as_message(request):
            if "skip" not in request.POST:
                _settle(request, prediction, valid(VerdictForm(request.POST, item.scale, ideas)), ideas)
            return _next(request, item.project, prediction)
        return redirect(request.get_full_path())

    verdict = review.verdicts_on(prediction).select_related("created_by").first()
    is_open = not verdict and prediction.gap_now > 0
    wants = is_open and Action.REVIEW in ALLOWED[request.role]
    mine = wants and hold(prediction.response_id, request.user)
    context = {
        "item": item,
        "prediction": prediction,
        "verdict": verdict,
        "mine": mine,
        "seen": review.case_version(prediction.response.human_score),
        "taken": wants and not mine,
        "form": VerdictForm(None, item.scale, ideas),
        "has_ideas": bool(ideas),
        "left": _rows(request, item.project).count(),
        "queue_url": _queue_url(request.GET, item.project),
        "last": Verdict.objects.filter(run__item__project=item.project, created_by=request.user)
        .order_by("pk")
        .last(),
    }
    return render(request, "reports/case.html", context)


@require_safe
def case_evidence(request: Request, prediction_id: int) -> HttpResponse:
    """For a row of the queue. Fetched after the page, which so never waits for a model to load."""
    prediction = _prediction(request, prediction_id, Action.VIEW)
    run, text = prediction.run, prediction.response.text
    context = {"item": run.item, "text": text, "brief": True}
    try:
        context["explanation"] = explain_now(run, text)
    except InputError as error:
        context["error"] = str(error)
    return render(request, "reports/case.html#evidence", context)


@require_safe
def case_similar(request: Request, prediction_id: int) -> HttpResponse:
    prediction = _prediction(request, prediction_id, Action.VIEW)
    similar = similar_responses(prediction, readable(request, "response"))
    return render(request, "reports/case.html#similar", {"similar": similar})


@require_POST
def take_back(request: Request, verdict_id: int) -> HttpResponse:
    verdict = fetch(request, Verdict.objects.all(), verdict_id, Action.REVIEW, via="run__item__project")
    review.take_back(verdict=verdict, actor=request.user)
    messages.success(request, "The verdict is taken back.")
    cases = review.open_to_review().filter(response=verdict.response_id, score=verdict.machine_score)
    if (prediction := cases.order_by("run").last()) is None:
        return redirect("response", verdict.response_id)
    return redirect(reverse("case", args=[prediction.pk], query=request.GET))


def _prediction(request: Request, prediction_id: int, action: Action) -> Prediction:
    rows = review.open_to_review().select_related("response", "run__item__project")
    return fetch(
        request, rows.defer("run__scheme", "run__report"), prediction_id, action, via="run__item__project"
    )


def _queue(request: Request, project: Project, item: Item | None) -> HttpResponse:
    query = request.GET.copy()
    if item:
        query["item"] = str(item.pk)
    form = QueueForm(query, project)
    own = readable(request, "response")
    page = paginate(request, _cases(request, form).values_list("pk", flat=True), 20)
    shown = Prediction.objects.select_related("response", "run__item").defer("run__scheme", "run__report")
    rows = shown.in_bulk(list(page))
    query.pop("page", None)
    items = [item] if item else list(project.items.only("project"))
    referred = waiting(items).order_by("item__name")
    sampled = BlindScore.objects.filter(own, run__item__in=items, human_score=None).order_by("run")
    context = {
        "layout": "items/layout.html" if item else "projects/layout.html",
        "project": project,
        "item": item,
        "form": form,
        "query": query.urlencode(),
        "filtered": form.filters != review.Filters(),
        "page": page,
        "rows": [rows[pk] for pk in page],
        "waiting": referred.filter(own).values_list("item", "item__name").annotate(Count("pk")),
        "samples": sampled.values_list("run", "run__item__name").annotate(Count("pk")),
    }
    return render(request, "reports/queue.html", context)


def _rows(request: Request, project: Project) -> QuerySet[Prediction]:
    return _cases(request, QueueForm(request.GET, project))


def _cases(request: Request, form: QueueForm) -> QuerySet[Prediction]:
    cases = review.queue(form.runs, form.filters, may_identify=may_identify(request))
    return cases.filter(readable(request, "response"))


def _queue_url(query: QueryDict, project: Project) -> str:
    return reverse("project_review", args=[project.pk], query=query)


def _settle(request: Request, prediction: Prediction, given: dict[str, Any], ideas: dict[str, str]) -> None:
    verdict = review.give_verdict(
        prediction=prediction,
        kind=given["kind"] or Verdict.Kind.RATER_WRONG,
        new_score=None if given["score"] == "" else given["score"],
        idea=(given["idea"], ideas.get(given["idea"], "")),
        note=given["comment"],
        seen=given["seen"],
        actor=request.user,
    )
    label = prediction.response.label(may_identify=may_identify(request))
    messages.success(request, f"{label}: {verdict.get_kind_display().lower()}.")


def _next(request: Request, project: Project, after: Prediction | None) -> HttpResponse:
    if following := review.next_case(_rows(request, project), request.user, after):
        return redirect(reverse("case", args=[following.pk], query=request.GET))
    messages.info(request, "There is nothing else in this queue that is free to review.")
    return redirect(_queue_url(request.GET, project))
