"""What a teacher sees of her roster's and her grades' way to and from the LMS."""

from collections import Counter

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from authoring.jobs.broker import worker_is_alive
from authoring.models import Job, SchoolClass
from authoring.models.lms import Course, Delivery, GradeColumn
from authoring.permissions import Request, get_assignment, get_class
from authoring.services.lms.grades import send_again, send_job, stop_sending
from authoring.services.lms.members import start_sync
from scoring import InputError

# What needs her comes first.
_ORDER = [Delivery.State[name] for name in ("FAILED", "UNKNOWN", "WAITING", "HELD", "SENT")]


def _course_of(school_class: SchoolClass) -> Course:
    if not hasattr(school_class, "course"):
        raise InputError("This class did not come from an LMS.")
    return school_class.course


@require_POST
def sync_roster(request: Request, class_id: int) -> HttpResponse:
    course = _course_of(get_class(request, class_id))
    if not start_sync(course=course, actor=request.user):
        raise InputError(
            f"{course.platform} does not share its roster. Students join as they open Rubricate."
        )
    messages.info(request, f"Asking {course.platform} for the roster. Reload in a moment.")
    return redirect("roster", class_id)


@require_http_methods(["GET", "HEAD", "POST"])
def grades(request: Request, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request, assignment_id)
    course = _course_of(assignment.school_class)
    column = GradeColumn.objects.filter(assignment=assignment).first()
    if request.method == "POST":
        if "stop" not in request.POST:
            send_again(course=course, assignment=assignment, actor=request.user)
        elif column:
            stop_sending(column=column, actor=request.user)
        return redirect("lms_grades", assignment.pk)
    # Before the rows: if it ends while they are read, the page must still ask again.
    job = column and Job.objects.filter(key=f"{send_job.name}:{column.pk}", state__in=Job.ACTIVE).first()
    rows = Delivery.objects.filter(column=column, student__withdrawn=False).select_related("student")
    deliveries = sorted(
        rows, key=lambda each: (_ORDER.index(Delivery.State(each.state)), each.student.roster_order())
    )
    counts = Counter(each.state for each in deliveries)
    context = {
        "assignment": assignment,
        "platform": course.platform,
        "column": column,
        "deliveries": deliveries,
        "counts": [(state, counts[state]) for state in _ORDER if counts[state]],
        "job": job,
        "no_worker": job and not worker_is_alive(send_job.queue),
        "has_stopped": counts[Delivery.State.WAITING] and not job,
    }
    return render(request, "lms/grades.html", context)
