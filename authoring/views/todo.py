"""The item developer's to-do list: reviewers' verdicts, gathered by item and key idea."""

from django.db.models import Count, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from authoring.models import Prediction
from authoring.models.review import Verdict
from authoring.permissions import Action, Request, fetch, get_project, readable
from authoring.services.review import tick_off
from authoring.views.paging import paginate


@require_safe
def todo(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id)
    verdicts = Verdict.objects.filter(readable(request, "response"), run__item__project=project)
    done = request.GET.get("show") == "done"
    since = Prediction.objects.filter(response=OuterRef("response"), run__gt=OuterRef("run")).order_by("-run")
    rows = (
        verdicts.filter(done=done)
        .exclude(kind=Verdict.Kind.RATER_WRONG)
        .annotate(gap_now=Subquery(since.values("gap")[:1]))
        .select_related("response", "run__item", "created_by")
        .defer("run__scheme", "run__report")
        .order_by("run__item__name", "kind", "-idea", "pk")
    )
    context = {
        "project": project,
        "done": done,
        "page": paginate(request, rows),
        "counts": dict(verdicts.filter(done=False).values_list("kind").annotate(Count("pk"))),
    }
    return render(request, "reports/todo.html", context)


@require_POST
def tick(request: Request, verdict_id: int) -> HttpResponse:
    verdict = fetch(request, Verdict.objects.all(), verdict_id, Action.EDIT_SCHEME, via="run__item__project")
    tick_off(verdict=verdict, done="done" in request.POST)
    return redirect(reverse("todo", args=[verdict.run.item.project_id], query=request.GET))
