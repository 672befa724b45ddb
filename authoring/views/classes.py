"""A teacher's classes, and one class's assignments."""

from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from authoring.models import Role, SchoolClass
from authoring.permissions import Request, get_class, visible_classes
from authoring.services.grades import grade_sheets
from authoring.views.paging import paginate


def graded_classes(request: Request) -> QuerySet[SchoolClass]:
    """The classes that she may grade, the newest first, each with its `size`."""
    grading = request.user.memberships.filter(role__in=(Role.ADMIN, Role.TEACHER)).values("project")
    own = visible_classes(request).filter(Q(project__in=grading) | Q(pk__in=request.user.classes.all()))
    rows = own.select_related("project").annotate(size=Count("students", filter=Q(students__withdrawn=False)))
    return rows.order_by("-created_at", "-pk")


@require_safe
def classes(request: Request) -> HttpResponse:
    return render(request, "classes/list.html", {"page": paginate(request, graded_classes(request))})


@require_safe
def school_class(request: Request, class_id: int) -> HttpResponse:
    school_class = get_class(request, class_id)
    page = paginate(request, school_class.assignments.order_by("-created_at", "-pk"))
    context = {"school_class": school_class, "page": page, "sheets": grade_sheets(list(page))}
    return render(request, "classes/class.html", context)
