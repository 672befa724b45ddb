"""Making a class, its settings and teachers, and deleting it."""

from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.assignments import ExportForm
from authoring.forms.classes import ClassForm, NewClassForm
from authoring.forms.errors import valid
from authoring.forms.numbers import number
from authoring.models import SchoolClass, User
from authoring.permissions import GUEST, Request, get_class, is_in_charge, require_charge
from authoring.services.classes import change_class, create_class, own_project, set_teacher, teaching_projects
from authoring.services.deletion import delete_class
from authoring.services.rosters import enrol
from authoring.views.deletion import require_typed
from authoring.views.downloads import download_class
from scoring import InputError


@require_http_methods(["GET", "HEAD", "POST"])
def new_class(request: Request) -> HttpResponse:
    projects = teaching_projects(request.user)
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = NewClassForm(*sent, projects=projects)
    if form.is_valid():
        given, actor = form.cleaned_data, request.user
        with transaction.atomic():
            project = given.get("project") or projects.first() or own_project(actor)
            school_class = create_class(project=project, name=given["name"], term=given["term"], actor=actor)
            enrol(school_class=school_class, people=given["people"], actor=actor)
        return redirect("roster" if given["people"] else "class", school_class.pk)
    return render(request, "setup/new_class.html", {"form": form}, status=400 if form.errors else 200)


@require_http_methods(["GET", "HEAD", "POST"])
def settings(request: Request, class_id: int) -> HttpResponse:
    school_class = get_class(request, class_id)
    initial = {name: getattr(school_class, name) for name in ("name", "term", "shared")}
    form = ClassForm(request.POST if request.method == "POST" else None, initial=initial)
    if request.method == "POST":
        require_charge(request, school_class)
    if form.is_valid():
        change_class(school_class=school_class, actor=request.user, **form.cleaned_data)
        messages.success(request, "The class is saved.")
        return redirect("class_settings", school_class.pk)
    context = {
        "school_class": school_class,
        "form": form,
        "in_charge": is_in_charge(request, school_class),
        "teachers": school_class.teachers.order_by("username"),
        "colleagues": _colleagues(request, school_class).exclude(classes=school_class).order_by("username"),
    }
    return render(request, "setup/class_settings.html", context, status=400 if form.errors else 200)


def _colleagues(request: Request, school_class: SchoolClass) -> QuerySet[User]:
    """A teacher who is no member of the project is not shown who is."""
    members = User.objects.filter(memberships__project=school_class.project_id, is_active=True)
    return members.none() if request.role == GUEST else members


@require_POST
def teachers(request: Request, class_id: int) -> HttpResponse:
    school_class = get_class(request, class_id)
    require_charge(request, school_class)
    teaches = "remove" not in request.POST
    among = _colleagues(request, school_class) if teaches else school_class.teachers.all()
    user = among.filter(pk=number(request.POST.get("user" if teaches else "remove"), 0)).first()
    if user is None:
        raise InputError("Choose a colleague from the list.")
    set_teacher(school_class=school_class, user=user, teaches=teaches, actor=request.user)
    return (
        redirect("classes") if user == request.user and not teaches else redirect("class_settings", class_id)
    )


@require_POST
def delete(request: Request, class_id: int) -> HttpResponse:
    school_class = get_class(request, class_id)
    require_charge(request, school_class)
    require_typed(request, school_class.name)
    delete_class(school_class=school_class, actor=request.user)
    messages.success(request, f"The class '{school_class}' is deleted.")
    return redirect("classes")


@require_safe
def export(request: Request, class_id: int) -> FileResponse:
    return download_class(request, get_class(request, class_id), valid(ExportForm(request.GET))["format"])
