from django.contrib import messages
from django.db.models import Case, Count, Exists, IntegerField, OuterRef, Q, Subquery, When
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from authoring.forms.projects import ProjectForm
from authoring.models import Identifier, Job, Response, Run
from authoring.permissions import ALLOWED, Action, Request, get_project, readable
from authoring.services.projects import create_project, may_start_projects, rename_project
from authoring.views.classes import graded_classes
from authoring.views.paging import paginate

_CLASSES_AT_HOME = 9


@require_safe
def projects(request: Request) -> HttpResponse:
    memberships = request.user.memberships.select_related("project").annotate(items=Count("project__items"))
    classes = list(graded_classes(request)[: _CLASSES_AT_HOME + 1])
    context = {
        "memberships": memberships.order_by("project__name", "pk"),
        "classes": classes[:_CLASSES_AT_HOME],
        "may_start": may_start_projects(request.user),
        "has_more": len(classes) > _CLASSES_AT_HOME,
        # Whoever only develops items or reviews starts from her projects.
        "teaches": bool(classes)
        or not memberships
        or any(Action.GRADE in ALLOWED[m.role] for m in memberships),
    }
    return render(request, "projects/list.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def new_project(request: Request) -> HttpResponse:
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        name, description = form.cleaned_data["name"], form.cleaned_data["description"]
        return redirect(create_project(name=name, description=description, actor=request.user))
    return render(request, "projects/new.html", {"form": form})


@require_safe
def project(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id)
    runs = Run.objects.filter(item=OuterRef("pk"))
    latest = runs.filter(finished_at__isnull=False).order_by("-pk")
    items = project.items.defer("stimulus", "rubric").annotate(
        latest_run=Subquery(latest.values("pk")[:1]),
        shown_run=Coalesce("published_run", "latest_run", output_field=IntegerField()),
        qwk=Case(
            When(published_run=None, then=Subquery(latest.values("qwk")[:1])), default="published_run__qwk"
        ),
        training=Exists(runs.filter(job__state__in=Job.ACTIVE)),
    )
    page = paginate(request, items.order_by("pk"))
    counts = Response.objects.filter(readable(request), item__in=[item.pk for item in page]).values_list(
        "item"
    )
    by_item = {item_id: rest for item_id, *rest in counts.annotate(Count("pk"), Count("human_score"))}
    rows = [(item, *by_item.get(item.pk, (0, 0))) for item in page]
    return render(request, "projects/items.html", {"project": project, "page": page, "rows": rows})


@require_http_methods(["GET", "HEAD", "POST"])
def project_settings(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.MANAGE)
    form = ProjectForm(
        request.POST or None, initial={"name": project.name, "description": project.description}
    )
    if form.is_valid():
        rename_project(project=project, actor=request.user, **form.cleaned_data)
        messages.success(request, "The project is saved.")
        return redirect("project_settings", project.pk)
    who = request.GET.get("student", "").strip()
    known = Identifier.objects.filter(value__in=(who, who.casefold())).values("student")
    matches = project.students.filter(Q(key__icontains=who) | Q(name__icontains=who) | Q(pk__in=known))
    students = (
        matches.select_related("school_class").annotate(work=Count("responses")).order_by("key")[:20]
        if who
        else []
    )
    return render(request, "projects/settings.html", {"project": project, "form": form, "students": students})


@require_safe
def audit_log(request: Request, project_id: int) -> HttpResponse:
    project = get_project(request, project_id, Action.MANAGE)
    page = paginate(request, project.audit.select_related("created_by").order_by("-pk"))
    return render(request, "projects/audit.html", {"project": project, "page": page})
