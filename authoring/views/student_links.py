"""The teacher's pages for her students' private links."""

from io import BytesIO
from typing import NamedTuple

import segno
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.models import Identifier, SchoolClass, Student
from authoring.permissions import Request, get_class, get_student
from authoring.services import student_links
from authoring.services.audit import audit_export
from authoring.views.downloads import attachment
from authoring.views.practice import is_local
from scoring import formats


class Slip(NamedTuple):
    student: Student
    address: str
    """Empty where she has no link that works."""

    @property
    def code(self) -> str:
        # Choosing the best of the eight masks takes five times as long, and any of them scans.
        return str(segno.make_qr(self.address, error="m", mask=2).png_data_uri(scale=4))


@require_http_methods(["GET", "HEAD", "POST"])
def links(request: Request, class_id: int) -> HttpResponse:
    school_class = get_class(request, class_id)
    if request.method == "POST":
        if "revoke" in request.POST or "replace" in request.POST:
            _replace(request, school_class, school_class.students.all())
        else:
            student_links.make_links(school_class=school_class, actor=request.user)
        return redirect("student_links", school_class.pk)
    slips = _slips(request, school_class)
    context = {
        "school_class": school_class,
        "slips": slips,
        "lacking": sum(not hasattr(slip.student, "link") for slip in slips),
        "working": sum(bool(slip.address) for slip in slips),
        "is_local": is_local(request),
    }
    return render(request, "students/links.html", context)


@require_POST
def change_link(request: Request, student_id: int) -> HttpResponse:
    student = get_student(request, student_id)
    school_class = get_class(request, student.school_class_id or 0)
    _replace(request, school_class, school_class.students.filter(pk=student.pk))
    return redirect("student_links", school_class.pk)


@require_safe
def print_links(request: Request, class_id: int) -> HttpResponse:
    school_class = get_class(request, class_id)
    slips = [slip for slip in _slips(request, school_class) if slip.address]
    return render(request, "students/slips.html", {"school_class": school_class, "slips": slips})


@require_safe
def download_links(request: Request, class_id: int) -> HttpResponseBase:
    """For a mail merge."""
    school_class = get_class(request, class_id)
    addresses = Identifier.objects.filter(school_class=school_class, kind=Identifier.Kind.EMAIL)
    emails = dict(addresses.values_list("student", "value"))
    rows = [
        (student.name, student.key, emails.get(student.pk, ""), address)
        for student, address in _slips(request, school_class)
        if address
    ]
    file = BytesIO()
    formats.write_csv(file, [("name", "student", "email", "link"), *rows], for_excel=True)
    file.seek(0)
    audit_export(
        actor=request.user,
        project=school_class.project,
        action="Exported students' links",
        detail=str(school_class),
    )
    return attachment(file, f"{school_class} links.csv", "text/csv")


def _slips(request: Request, school_class: SchoolClass) -> list[Slip]:
    def address(student: Student) -> str:
        link = getattr(student, "link", None)
        return request.build_absolute_uri(link.get_absolute_url()) if link and link.token else ""

    return [Slip(student, address(student)) for student in student_links.roster_with_links(school_class)]


def _replace(request: Request, school_class: SchoolClass, students: QuerySet[Student]) -> None:
    revoke = "revoke" in request.POST
    student_links.replace_links(
        school_class=school_class, students=students, actor=request.user, revoke=revoke
    )
    messages.success(
        request, "Revoked." if revoke else "Hand out what is new. What it replaces no longer works."
    )
