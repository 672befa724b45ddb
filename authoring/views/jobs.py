from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from authoring.jobs.status import cancel, status_of
from authoring.models import Job
from authoring.permissions import Action, Request, fetch, require


@require_safe
def progress(request: Request, job_id: int) -> HttpResponse:
    job = fetch(request, Job.objects.all(), job_id, Action.VIEW)
    status = status_of(job)
    if request.htmx and not status.is_active:
        return HttpResponseClientRefresh()
    return render(request, "jobs/progress.html#state", {"job": job, "status": status})


@require_POST
def cancel_job(request: Request, job_id: int) -> HttpResponse:
    job = fetch(request, Job.objects.all(), job_id, Action.VIEW)
    require(request.role, Action(job.action))
    cancel(job)
    return HttpResponseClientRefresh() if request.htmx else redirect("project", job.project_id)
