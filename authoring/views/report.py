"""A run's report: the page, the printable file, `report.json`, and the two jobs that add to it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from django.contrib.staticfiles import finders
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from authoring.forms.errors import valid
from authoring.forms.scorings import SampleForm
from authoring.models import Run
from authoring.permissions import Action, Request, get_project, get_run
from authoring.services.curves import draw_curve, start_curve
from authoring.services.edit_effects import earlier_run
from authoring.services.held_out import finished_runs, is_on_test_set, is_usable, report_of
from authoring.services.item_status import item_statuses, items_by_name
from authoring.services.publishing import needs_reason, publications
from authoring.services.samples import (
    FEWEST_TO_SAMPLE,
    can_sample,
    draw_sample,
    give_up_samples,
    sample_of,
    standing_report,
    start_sample,
)
from authoring.views.charts import Reading, qwk_chart
from scoring import InputError
from scoring.evaluation import FEW_RESPONSES, FEWEST_FOR_CURVE, LearningCurve, report_figures, report_json


def get_finished_run(request: Request, run_id: int, action: Action = Action.VIEW) -> Run:
    run = get_run(request, run_id, action)
    if run.finished_at is None:
        raise InputError(f"Run {run.pk} has not finished, so it has no report.")
    return run


@require_safe
def report(request: Request, run_id: int) -> HttpResponse:
    run = get_run(request, run_id)
    if run.finished_at is None:
        return redirect(run)
    jobs = run.item.jobs.filter(key__in=[f"{kind.name}:{run.pk}" for kind in (draw_curve, draw_sample)])
    latest = {job.kind: job for job in jobs.order_by("pk")}
    if draw_curve.name in latest:
        run.refresh_from_db(fields=["curve"])  # The job may have ended since the run was read.
    context = {
        "item": run.item,
        "jobs": latest,
        "part": _part(run),
        "is_usable": is_usable(run, run.item),
        "previous": finished_runs(run.item).filter(pk__lt=run.pk).only("item").first(),
        "newer": finished_runs(run.item).filter(pk__gt=run.pk).only("item").first(),
        "has_new_edits": earlier_run(run) is not None,
        "needs_reason": needs_reason(run),
        "can_curve": report_of(run).n >= FEWEST_FOR_CURVE,
        "sample_form": SampleForm() if can_sample(run) else None,
        "fewest_to_sample": FEWEST_TO_SAMPLE,
    }
    return render(request, "reports/report.html", context)


@require_safe
def report_file(request: Request, run_id: int) -> HttpResponse:
    run = get_finished_run(request, run_id)
    return _printable(request, run.item.name, [run])


@require_safe
def project_report_file(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id)
    chosen = [row.published or row.latest for row in item_statuses(items_by_name(project))]
    runs = Run.objects.filter(pk__in=[run.pk for run in chosen if run]).select_related("item__project")
    return _printable(request, project.name, list(runs.defer("scheme").order_by("item__name")))


@require_safe
def report_data(request: Request, run_id: int) -> HttpResponse:
    run = get_finished_run(request, run_id)
    file = HttpResponse(report_json({run.item.name: standing_report(run)}), content_type="application/json")
    return _attached(file, "report.json")


@require_POST
def curve(request: Request, run_id: int) -> HttpResponse:
    start_curve(run=get_finished_run(request, run_id, Action.TRAIN), actor=request.user)
    return redirect(reverse("report", args=[run_id], fragment="curve"))


@require_POST
def sample(request: Request, run_id: int) -> HttpResponse:
    run = get_finished_run(request, run_id, Action.TRAIN)
    start_sample(run=run, size=valid(SampleForm(request.POST))["size"], actor=request.user)
    return redirect(reverse("report", args=[run_id], fragment="sample"))


@require_POST
def give_up_sample(request: Request, run_id: int) -> HttpResponse:
    run = get_finished_run(request, run_id, Action.TRAIN)
    give_up_samples(item=run.item, run=run, actor=request.user)
    return redirect(reverse("report", args=[run_id], fragment="sample"))


def _part(run: Run) -> dict[str, Any]:
    """What the page and the printable file both show of a run."""
    report = standing_report(run)
    learned = msgspec.convert(run.curve, LearningCurve | None)
    readings = [Reading(f"{point.size:,}", point.qwk) for point in learned.points] if learned else []
    used = [(at, report.scores[at]) for at in report.used_scores]
    most = max((max(row.human, row.machine) for row in report.scores), default=0)
    return {
        "run": run,
        "report": report,
        "few": report.n < FEW_RESPONSES,
        "on_test_set": is_on_test_set(run),
        "set_aside": run.predictions.filter(set_aside=True).count(),
        "misscored": run.predictions.filter(set_aside=False, gap__gt=0).count(),
        "figures": report_figures(report),
        "scores": [row for _, row in used],
        "most": most,
        "matrix": [
            (
                row,
                [
                    (column, report.confusion[h][m], _shade(report.confusion[h][m], row.human))
                    for m, column in used
                ],
            )
            for h, row in used
        ],
        "curve": learned,
        "advice": learned and learned.advice(report),
        "chart": qwk_chart(
            "QWK by the number of scored responses", "Scored responses learned from", readings
        ),
        "sample": sample_of(run),
        "is_published": run.item.published_run_id == run.pk,
        "publication": publications(run.item).filter(run=run, is_rollback=False).first(),
    }


def _shade(count: int, of: int) -> int:
    """0 for an empty cell, else 1-4 by its share of the row."""
    return -(-4 * count // of) if count else 0


def _printable(request: Request, name: str, runs: Sequence[Run]) -> HttpResponse:
    """One file with its styles inside, so that it can be mailed or kept. It holds no student's words."""
    sheets = (Path(str(finders.find(sheet))).read_text("utf-8") for sheet in ("rubricate.css", "reports.css"))
    context = {"name": name, "parts": [_part(run) for run in runs], "styles": "".join(sheets)}
    return _attached(
        render(request, "reports/printable.html", context), f"{slugify(name) or 'rubricate'}-report.html"
    )


def _attached(file: HttpResponse, name: str) -> HttpResponse:
    file["Content-Disposition"] = str(content_disposition_header(True, name))
    return file
