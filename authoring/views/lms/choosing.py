"""A teacher chooses what a link opens: for Deep Linking, or for a link that is in her course already."""

import secrets
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from authoring import lti
from authoring.forms.lms import NewAssignmentForm
from authoring.forms.numbers import number
from authoring.lti.addresses import origin_of
from authoring.lti.claims import Launch
from authoring.lti.errors import LaunchRefused
from authoring.models import Assignment
from authoring.models.lms import Course
from authoring.permissions import Request, get_class
from authoring.services.assignments import copy_assignment, create_assignment
from authoring.services.grades import grade_sheet
from authoring.services.lms.courses import link_assignment, practice_links
from authoring.services.lms.grades import use_column
from authoring.views.lms.pages import post_onward, refusal, site_url

_SESSION_KEY = "lms_choices"
# One for each tab that she may have open.
_MAX_OPEN = 10
_MAX_TO_COPY = 200


def ask_to_choose(request: HttpRequest, course: Course, launch: Launch) -> HttpResponse:
    key = secrets.token_hex(8)
    asked = {
        "course": course.pk,
        "deployment": launch.deployment,
        "deep_linking": launch.deep_linking,
        "link": str(launch.link.id),
        "title": launch.link.title,
        "line_item": launch.grades.lineitem or "",
    }
    earlier = list(request.session.get(_SESSION_KEY, {}).items())[1 - _MAX_OPEN :]
    request.session[_SESSION_KEY] = dict(earlier) | {key: asked}
    return redirect(reverse("lms_choose", args=[course.school_class_id], query={"for": key}))


@require_http_methods(["GET", "HEAD", "POST"])
def choose(request: Request, class_id: int) -> HttpResponse:
    school_class = get_class(request, class_id)
    asked = request.session.get(_SESSION_KEY, {}).get(request.GET.get("for"), {})
    if not (course := Course.objects.filter(school_class=school_class, pk=asked.get("course")).first()):
        return refusal(request, LaunchRefused("That choice has expired", status=400))
    hers = Assignment.objects.filter(
        school_class__teachers=request.user, school_class__project=school_class.project_id
    )
    form = NewAssignmentForm(
        request.POST if "title" in request.POST else None, initial={"title": asked["title"]}
    )
    if "practice" in request.POST and asked["deep_linking"]:
        item = get_object_or_404(practice_links(course), item=number(request.POST["practice"], 0)).item
        return _answer(
            request, course, asked, title=f"Practice: {item.name}", custom={"practice": str(item.pk)}
        )
    if "assignment" in request.POST:
        assignment = get_object_or_404(hers, pk=number(request.POST["assignment"], 0))
        with transaction.atomic():
            if assignment.school_class_id != school_class.pk:
                assignment = copy_assignment(
                    assignment=assignment, school_class=school_class, actor=request.user
                )
            return _link(
                request, course, asked, assignment, grade_sheet(assignment).possible or form["points"].initial
            )
    if form.is_valid():
        with transaction.atomic():
            title, points = form.cleaned_data["title"], form.cleaned_data["points"]
            assignment = create_assignment(school_class=school_class, title=title, actor=request.user)
            return _link(request, course, asked, assignment, points)
    context = {
        "school_class": school_class,
        "form": form,
        "own": _newest(school_class.assignments.all()),
        "others": _newest(hers.exclude(school_class=school_class))[:_MAX_TO_COPY],
        "practice": practice_links(course) if asked["deep_linking"] else (),
    }
    return render(request, "lms/choose.html", context, status=400 if form.errors else 200)


def _newest(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    return assignments.select_related("school_class").annotate(size=Count("questions")).order_by("-pk")


def _link(
    request: Request, course: Course, asked: dict[str, Any], assignment: Assignment, points: float
) -> HttpResponse:
    if not asked["deep_linking"]:
        link_assignment(
            course=course, key=asked["link"], assignment=assignment, line_item_url=asked["line_item"]
        )
        return redirect("assignment" if assignment.questions.exists() else "assignment_setup", assignment.pk)
    column = use_column(course=course, assignment=assignment)
    custom = {"assignment": str(assignment.pk)}
    return _answer(
        request, course, asked, title=assignment.title, custom=custom, column=column, possible=points
    )


def _answer(request: Request, course: Course, asked: dict[str, Any], **link: Any) -> HttpResponse:
    platform, back = course.platform, str(asked["deep_linking"].get("deep_link_return_url"))
    origins = f"{origin_of(back, may_be_local=platform.is_local)} {platform.addresses}"
    url = site_url(request) + reverse("lti_launch")
    signed = lti.deep_link_response(platform, asked["deployment"], asked["deep_linking"], url=url, **link)
    return post_onward(request, back, {"JWT": signed}, origins=origins)
