"""Scoring the rest, for one item or for a whole project."""

from math import ceil

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from authoring.forms.errors import valid
from authoring.forms.scorings import BudgetForm
from authoring.jobs.status import status_of
from authoring.models import MachineScore
from authoring.permissions import Action, Request, get_item, get_project, readable, require
from authoring.services.held_out import report_of
from authoring.services.item_status import item_statuses
from authoring.services.scorings import DEFAULT_PERCENT, scorings, start_scoring, start_scoring_project
from authoring.services.versions import version_of
from scoring.evaluation import REVIEW_PERCENTS


@require_http_methods(["GET", "HEAD", "POST"])
def scoring(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.SCORE if request.method == "POST" else Action.VIEW)
    if request.method == "POST":
        given = valid(BudgetForm(request.POST))
        if given["rescore"]:
            require(request.role, Action.PUBLISH)
        start_scoring(item=item, actor=request.user, **given)
        return redirect("scoring", item.pk)

    history = list(scorings(item).select_related("job", "created_by")[:10])
    last = history[0] if history else None
    # Before the counts: if it ends while they are read, the page must still load again.
    status = status_of(last.job) if last and last.job else None
    standing = item_statuses([item], readable(request))[0]
    percent = last.percent if last else DEFAULT_PERCENT
    others = MachineScore.objects.filter(run__in=item.runs.exclude(pk=item.published_run_id or 0))
    rescored = scorings(item).filter(rescores=True, chunks_left=0, run=item.published_run_id).first()
    if rescored:
        others = others.filter(created_at__gt=rescored.created_at)
    report = report_of(standing.published) if standing.published else None
    steps = {step.percent: step for step in report.review} if report and report.qwk is not None else {}
    tally = standing.tally
    answered = item.referrals.filter(readable(request, "response"), response__human_score__isnull=False)
    reviewable = tally.total - tally.by_people + answered.count()
    context = {
        "item": item,
        "standing": standing,
        "tally": tally,
        "history": history,
        "last": last,
        "status": status,
        "drifted": next((each for each in history if each.scored), None),
        "percent": percent,
        "seen": version_of({"percent": last.percent if last else None}),
        "sampled_run": item.runs.filter(blind_scores__isnull=False, blind_scores__human_score=None)
        .values_list("pk", flat=True)
        .first(),
        "budgets": [(share, ceil(reviewable * share / 100), steps.get(share)) for share in REVIEW_PERCENTS],
        "has_older_scores": others.exists(),
    }
    return render(request, "reports/scoring.html", context)


@require_POST
def score_project(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.SCORE)
    for refusal in start_scoring_project(project=project, actor=request.user):
        messages.error(request, refusal)
    return redirect("project_models", project.pk)
