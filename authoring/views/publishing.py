"""An admin's pages: an item's runs, two runs compared, a project's models, and publishing."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.db.models import Avg, Case, Count, Min, Q, When
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from authoring.jobs.broker import worker_is_alive
from authoring.models import Job, Project, Response
from authoring.models.runs import unfinished_samples
from authoring.permissions import Action, Request, get_item, get_project, get_run, readable
from authoring.services import publishing
from authoring.services.comparing import compare
from authoring.services.held_out import finished_runs, report_of
from authoring.services.item_status import item_statuses, items_by_name
from authoring.services.recipes import time_to_retrain
from authoring.services.samples import reports_of
from authoring.services.training import start_training
from authoring.services.wording import counted
from authoring.views.charts import Reading, qwk_chart
from authoring.views.paging import paginate
from authoring.views.refusals import refusal_as_message
from authoring.views.report import get_finished_run
from scoring import InputError
from scoring.evaluation import report_figures

_CHARTED = 15


@require_safe
def runs(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id)
    recent = [(run, report_of(run)) for run in finished_runs(item)[:_CHARTED]]
    readings = [
        Reading(str(run.pk), report.qwk, report.qwk_low, report.qwk_high, run.pk == item.published_run_id)
        for run, report in reversed(recent)
        if report.qwk is not None
    ]
    page = paginate(
        request, item.runs.select_related("job", "created_by").defer("scheme").order_by("-pk"), 20
    )
    reports = reports_of([run for run in page if run.finished_at])
    context = {
        "item": item,
        "standing": item_statuses([item])[0],
        "page": page,
        "rows": [(run, reports.get(run.pk)) for run in page],
        "rollback": publishing.rollback_target(item),
        "chart": qwk_chart("QWK of each run, with its 95% interval", "Run", readings),
        "recent": [run for run, _ in recent],
        "publications": list(publishing.publications(item).select_related("created_by")[:20]),
    }
    return render(request, "reports/runs.html", context)


@require_safe
def comparison(request: Request, run_id: int) -> HttpResponse:
    run = get_finished_run(request, run_id)
    others = {str(other.pk): other for other in finished_runs(run.item).exclude(pk=run.pk).defer("report")}
    if not others:
        raise InputError("This item has only one run. Train it again, and there will be two to compare.")
    earlier = (other for other in others.values() if other.pk < run.pk)
    other = others.get(request.GET.get("with", "")) or next(earlier, None) or [*others.values()][-1]
    older, newer = sorted((run, other), key=lambda each: each.pk)
    result = compare(older, newer)
    hidden = set(unfinished_samples().filter(run__item=run.item).values_list("response", flat=True))
    page = paginate(request, [change for change in result.changes if change.response not in hidden])
    responses = Response.objects.filter(readable(request)).only("key", "text")
    shown = responses.in_bulk([change.response for change in page])
    context = {
        "item": run.item,
        "run": run,
        "other": other,
        "others": others.values(),
        "older": older,
        "newer": newer,
        "result": result,
        "figures": [
            pair
            for pair in zip(report_figures(result.before), report_figures(result.after), strict=True)
            if pair[1].value
        ],
        "page": page,
        "changes": [(change, shown[change.response]) for change in page if change.response in shown],
    }
    return render(request, "reports/compare.html", context)


@require_POST
def publish(request: Request, run_id: int) -> HttpResponse:
    run = get_run(request, run_id, Action.PUBLISH)
    reason = request.POST.get("reason", "").replace("\0", "")
    publishing.publish(run=run, actor=request.user, reason=reason, seen=request.POST.get("seen", ""))
    messages.success(request, f"Run {run.pk} now scores this item. Scores already given stay as they are.")
    return redirect("scoring", run.item_id)


@require_POST
def roll_back(request: Request, run_id: int) -> HttpResponse:
    run = publishing.roll_back(run=get_run(request, run_id, Action.PUBLISH), actor=request.user)
    messages.success(request, f"Run {run.pk} scores this item again. Scores already given stay as they are.")
    return redirect("runs", run.item_id)


@require_safe
def project_models(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id)
    # Jobs first, so that one which ends while the rest is read still has the page load again.
    jobs = _jobs(project)
    rows = item_statuses(items_by_name(project), readable(request))
    context = {
        "project": project,
        "rows": rows,
        "page": paginate(request, rows),
        **jobs,
        "due": sum(row.is_due for row in rows),
        "ready": sum(row.is_ready_to_publish for row in rows),
        "unscored": sum(row.tally.unscored for row in rows if row.published),
        "trained": any(row.latest for row in rows),
        "deep_time": time_to_retrain((row.item, row.recipe) for row in rows),
    }
    return render(request, "reports/models.html", context)


@require_safe
def project_jobs(request: Request, project_id: int) -> HttpResponse:
    """Polled by the page above, which is loaded again whenever a job has ended."""
    context = _jobs(get_project(request, project_id))
    if request.htmx and request.GET.get("shown") != str(len(context["jobs"])):
        return HttpResponseClientRefresh()
    return render(request, "reports/models.html#jobs", context)


@require_POST
def retrain(request: Request, project_id: int) -> HttpResponse:
    """Each item keeps the recipe of its last run."""
    project = get_project(request, project_id, Action.PUBLISH)
    which = request.POST.get("which", "all")
    by_recipe = defaultdict(list)
    for row in item_statuses(items_by_name(project)):
        if which in ("all", str(row.item.pk)) or (which == "changed" and row.is_due):
            by_recipe[row.recipe].append(row.item)
    started = [
        run
        for recipe, items in by_recipe.items()
        for run in start_training(items=items, actor=request.user, recipe=recipe)
    ]
    messages.success(
        request, f"Training {counted(len(started), 'item')}. Published models go on scoring meanwhile."
    )
    return redirect("project_models", project.pk)


@require_POST
def publish_ready(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.PUBLISH)
    for row in item_statuses(items_by_name(project)):
        if row.latest and row.is_ready_to_publish:
            with refusal_as_message(request):
                publishing.publish(run=row.latest, actor=request.user)
    return redirect("project_models", project.pk)


def _jobs(project: Project) -> dict[str, Any]:
    """The chunks of one piece of work are one line."""
    active = Q(state__in=Job.ACTIVE)
    groups = project.jobs.filter(group__in=project.jobs.filter(active).values("group"))
    jobs = list(
        groups.values("group", "title", "action")
        .annotate(
            first=Min("pk"),
            name=Coalesce(Min("item__name"), Min("runs__item__unit")),
            on_queue=Min("queue", filter=active),
            running=Count("pk", filter=Q(state=Job.State.RUNNING)),
            percent=100 * Avg(Case(When(active, then="progress"), default=1.0)),
        )
        .order_by("first")
    )
    return {"jobs": jobs, "no_worker": not all(map(worker_is_alive, {job["on_queue"] for job in jobs}))}
