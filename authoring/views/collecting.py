"""The teacher's pages for collecting answers: a quiz's times, who has answered, and the students' links."""

from collections import defaultdict
from io import BytesIO
from typing import Any, NamedTuple

import segno
from django.contrib import messages
from django.db.models import Max, QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.quizzes import ExtensionForm, OpeningForm, first_error
from authoring.models import Assignment, Identifier, SchoolClass, Student
from authoring.models.quizzes import DraftAnswer, Opening
from authoring.permissions import Request, get_assignment, get_class, get_student
from authoring.services import openings, student_links
from authoring.services.allowances import allowances
from authoring.services.answering import accept_late, hand_in_overdue
from authoring.services.audit import audit_export
from authoring.views.downloads import attachment
from authoring.views.practice import is_local
from scoring import InputError, formats


class Slip(NamedTuple):
    student: Student
    address: str
    """Empty where she has no link that works."""

    @property
    def code(self) -> str:
        # Choosing the best of the eight masks takes five times as long, and any of them scans.
        return str(segno.make_qr(self.address, error="m", mask=2).png_data_uri(scale=4))


@require_http_methods(["GET", "HEAD", "POST"])
def collect(request: Request, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request, assignment_id)
    opening = Opening.objects.filter(assignment=assignment).select_related("assignment").first()
    form = OpeningForm(request.POST if request.method == "POST" else None, opening)
    with timezone.override(form.zone):
        if form.is_valid():
            try:
                openings.open_quiz(assignment=assignment, actor=request.user, **form.cleaned_data)
            except InputError as error:
                form.add_error(None, str(error))
            else:
                messages.success(request, "Saved." if opening else "Now hand out the students’ links.")
                return redirect("collect", assignment.pk)
        questions = assignment.questions.all()
        context = {
            "assignment": assignment,
            "form": form,
            "opening": opening,
            "now": timezone.now(),
            "marked_by_lms": questions.filter(item=None).count(),
            "has_pictures": questions.filter(item__pictures__isnull=False).exists(),
            **(_progress(assignment, opening) if opening else {}),
        }
        return render(request, "students/collect.html", context, status=400 if form.errors else 200)


def _progress(assignment: Assignment, opening: Opening) -> dict[str, Any]:
    hand_in_overdue(assignment)
    roster = student_links.roster_with_links(assignment.school_class)
    allowed = allowances([assignment.pk], [student.pk for student in roster])
    drafts = DraftAnswer.objects.filter(question__assignment=assignment)
    started = dict(drafts.filter(late=False).values_list("student").annotate(Max("saved_at")))
    late = defaultdict(list)
    for draft in drafts.filter(late=True).select_related("question__item").order_by("question__position"):
        late[draft.student_id].append(draft)
    rows = [(each, allowed[assignment.pk, each.pk], started.get(each.pk)) for each in roster]
    return {
        "rows": rows,
        "handed_in": sum(bool(allowance.used) for allowance in allowed.values()),
        "late": [(each, late[each.pk]) for each in roster if each.pk in late],
        "extension_form": ExtensionForm(None, opening),
    }


@require_POST
def close(request: Request, assignment_id: int) -> HttpResponse:
    openings.close_quiz(assignment=get_assignment(request, assignment_id), actor=request.user)
    messages.success(request, "The quiz is closed. What students have typed is handed in within two minutes.")
    return redirect("collect", assignment_id)


@require_POST
def extend(request: Request, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request, assignment_id)
    if (opening := Opening.objects.filter(assignment=assignment).first()) is None:
        raise InputError("Open the quiz first.")
    form = ExtensionForm(request.POST, opening)
    with timezone.override(opening.zone):
        if not form.is_valid():
            raise InputError(first_error(form))
    openings.extend(opening=opening, actor=request.user, **form.cleaned_data)
    messages.success(request, f"Saved for {form.cleaned_data['student']}.")
    return redirect("collect", assignment.pk)


@require_POST
def take_late(request: Request, assignment_id: int, student_id: int) -> HttpResponse:
    assignment = get_assignment(request, assignment_id)
    student = get_object_or_404(assignment.school_class.students, pk=student_id)
    accept_late(assignment=assignment, student=student, actor=request.user)
    messages.success(request, f"{student} has one more attempt to grade.")
    return redirect("collect", assignment.pk)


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
