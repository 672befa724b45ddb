"""Who the student is. She has no account: she comes by her private link, or by a launch from the LMS."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from authoring.models import Assignment, Attempt, Identifier, Student

_LAUNCHED = "lms-"
_SESSION_KEY = "students"


@dataclass(frozen=True, slots=True)
class Visit:
    student: Student
    key: str
    """What stands for her in her pages' addresses: her link's token or, after a launch, no secret at all."""

    @property
    def source(self) -> Attempt.Source:
        return Attempt.Source.LTI if self.key.startswith(_LAUNCHED) else Attempt.Source.LINK


def admit_student(request: HttpRequest, student: Student, assignment: Assignment | None = None) -> str:
    """Let this browser in as the student, once a launch has proved who she is. Returns where to send her.

    Whoever used the browser before is let out, unless that was she in another class.
    """
    subjects = student.identifiers.filter(kind=Identifier.Kind.LTI_SUBJECT)
    herself = Identifier.objects.filter(
        student__in=request.session.get(_SESSION_KEY, []),
        student__project=student.project_id,  # Each LMS has its own project, and its own subjects.
        kind=Identifier.Kind.LTI_SUBJECT,
        value__in=subjects.values("value"),
    )
    request.session.cycle_key()
    request.session[_SESSION_KEY] = sorted({student.pk, *herself.values_list("student", flat=True)})
    if not request.user.is_authenticated:
        request.session.set_expiry(0)
    key = f"{_LAUNCHED}{student.pk}"
    return (
        reverse("my_assignment", args=[key, assignment.pk]) if assignment else reverse("my_work", args=[key])
    )


def for_student(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The view gets a `Visit` in place of the address's `key`.

    A link's token is itself what another site cannot forge, so a link works with cookies off.
    """

    @login_not_required
    @csrf_exempt
    @wraps(view)
    def entry(request: HttpRequest, key: str, **arguments: Any) -> HttpResponse:
        students = Student.objects.filter(withdrawn=False).select_related("school_class")
        if is_launched := key.startswith(_LAUNCHED):
            admitted = {f"{_LAUNCHED}{pk}": pk for pk in request.session.get(_SESSION_KEY, [])}
            student = students.filter(pk=admitted.get(key, 0)).first()
        else:
            student = students.filter(link__token=key.lower()).first()
        if student is None:
            response = render(request, "students/closed.html", {"is_launched": is_launched}, status=404)
        else:
            response = (csrf_protect(view) if is_launched else view)(
                request, Visit(student, key), **arguments
            )
        response["X-Robots-Tag"] = "noindex"
        return response

    return entry
