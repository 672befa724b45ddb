"""The teacher's pages for collecting answers: a quiz's times, and who has answered."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from authoring.forms.errors import first_error
from authoring.forms.quizzes import ExtensionForm, OpeningForm
from authoring.models import Assignment
from authoring.models.quizzes import DraftAnswer, Opening
from authoring.permissions import Request, editable_schemes, get_assignment
from authoring.services import openings, student_links
from authoring.services.allowances import allowances
from authoring.services.answering import accept_late, hand_in_overdue
from scoring import InputError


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
        questions = assignment.questions.select_related("item")
        editable = editable_schemes(request, [each.item_id for each in questions])
        context = {
            "assignment": assignment,
            "form": form,
            "opening": opening,
            "now": timezone.now(),
            "to_practise": [(n, each) for n, each in enumerate(questions, 1) if each.item_id in editable],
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
