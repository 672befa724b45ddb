from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from authoring.permissions import Action, Request, get_item, get_run
from authoring.services.training import start_training


@require_POST
def train(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.TRAIN)
    [run] = start_training(items=[item], actor=request.user, recipe=request.POST.get("recipe", ""))
    return redirect(run)


@require_safe
def run(request: Request, run_id: int) -> HttpResponse:
    run = get_run(request, run_id)
    if run.finished_at:
        return redirect("report", run.pk)
    return render(request, "runs/progress.html", {"item": run.item, "run": run})
