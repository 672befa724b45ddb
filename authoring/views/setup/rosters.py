"""A class's students: adding them, correcting one, and joining two rows that are one student."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from authoring.forms.classes import RosterForm, StudentForm
from authoring.forms.numbers import number
from authoring.permissions import Request, get_class, get_student
from authoring.services.identity import roster_of
from authoring.services.rosters import change_student, enrol, join_students, likely_twins, student_fields
from authoring.services.wording import counted
from authoring.views.paging import paginate
from scoring import InputError

_PER_PAGE = 200


@require_http_methods(["GET", "HEAD", "POST"])
def roster(request: Request, class_id: int) -> HttpResponse:
    school_class = get_class(request, class_id)
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    if form.is_valid():
        before = school_class.students.count()
        named = len(enrol(school_class=school_class, people=form.cleaned_data["people"], actor=request.user))
        added = school_class.students.count() - before
        known = f" {counted(named - added, 'other')} in the list had a row already." if named > added else ""
        messages.success(request, f"Added {counted(added, 'student')}.{known}")
        return redirect("roster", school_class.pk)
    students = school_class.students.prefetch_related("identifiers").order_by(
        "withdrawn", "name", "key", "pk"
    )
    context = {
        "school_class": school_class,
        "form": form,
        "page": paginate(request, students, _PER_PAGE),
        "twins": likely_twins(roster_of(school_class).stored.values())[:_PER_PAGE],
    }
    return render(request, "setup/roster.html", context, status=400 if form.errors else 200)


@require_POST
def join(request: Request, class_id: int) -> HttpResponse:
    """Each `pair` is the id of the row to keep and that of the other."""
    school_class = get_class(request, class_id)
    pairs = [pair.partition(" ")[::2] for pair in request.POST.getlist("pair")]
    if not pairs:
        raise InputError("Choose the rows that are one student.")
    with transaction.atomic():
        for pair in pairs:
            student, other = (school_class.students.filter(pk=number(pk, 0)).first() for pk in pair)
            if student and other:  # Else one of them has just been joined to a third.
                join_students(student=student, other=other, actor=request.user)
    messages.success(request, "Joined. Each student now has the work of both rows.")
    return redirect("roster", school_class.pk)


@require_http_methods(["GET", "HEAD", "POST"])
def edit_student(request: Request, student_id: int) -> HttpResponse:
    student = get_student(request, student_id)
    school_class = student.school_class
    assert school_class
    form = StudentForm(request.POST if request.method == "POST" else None, initial=student_fields(student))
    if form.is_valid():
        typed = dict(form.cleaned_data)
        try:
            change_student(student=student, seen=typed.pop("seen"), typed=typed, actor=request.user)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"{student} is saved.")
            return redirect("roster", school_class.pk)
    others = sorted(
        (each for each in roster_of(school_class).stored.values() if each.pk != student.pk),
        key=lambda each: each.label,
    )
    context = {"school_class": school_class, "student": student, "form": form, "others": others}
    return render(request, "setup/student.html", context, status=400 if form.errors else 200)
