from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from authoring.forms.numbers import number
from authoring.models import Student
from authoring.permissions import Action, Request, fetch, get_item, get_project
from authoring.services import deleted_work
from authoring.services.deletion import (
    delete_item,
    delete_project,
    delete_student,
    delete_unpublished_models,
    replace_models,
)
from authoring.services.wording import counted
from scoring import InputError


@require_POST
def student(request: Request, student_id: int) -> HttpResponse:
    student = fetch(request, Student.objects.all(), student_id, Action.MANAGE)
    models = delete_student(student=student, actor=request.user)
    learned = f" {counted(models, 'model')} learned from it, and can be replaced here." if models else ""
    messages.success(request, f"The student and their work are deleted.{learned}")
    return redirect("project_settings", student.project_id)


@require_POST
def item(request: Request, item_id: int) -> HttpResponse:
    item = get_item(request, item_id, Action.MANAGE)
    require_typed(request, item.name)
    delete_item(item=item, actor=request.user)
    messages.success(request, f"The item '{item.name}' is deleted.")
    if deleted_work.replacements(item.project):
        return redirect("project_settings", item.project_id)
    return redirect(item.project)


@require_POST
def project(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.MANAGE)
    require_typed(request, project.name)
    delete_project(project=project, actor=request.user)
    messages.success(request, f"The project '{project.name}' is deleted.")
    return redirect("projects")


@require_POST
def models(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.MANAGE)
    count = delete_unpublished_models(project=project, actor=request.user)
    messages.success(request, f"Deleted {counted(count, 'model')}.")
    return redirect("project_settings", project.pk)


@require_POST
def retrain_models(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.MANAGE)
    deleted_work.retrain(project=project, actor=request.user)
    return redirect("project_settings", project.pk)


@require_POST
def replace_old_models(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.MANAGE)
    successors = [number(run, 0) for run in request.POST.getlist("run")]
    count = replace_models(project=project, successors=successors, actor=request.user)
    messages.success(request, f"Deleted {counted(count, 'model')} that learned from deleted work.")
    return redirect("project_settings", project.pk)


def require_typed(request: Request, name: str) -> None:
    if request.POST.get("name", "").split() != name.split():
        raise InputError(f"Nothing was deleted. Type the name exactly: {name}")
