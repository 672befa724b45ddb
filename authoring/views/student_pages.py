"""What a student sees: her assignments, a quiz to answer, and her results."""

import secrets
from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.errors import first_error
from authoring.forms.quizzes import AnswersForm, RegradeForm
from authoring.models import Assignment, Student
from authoring.models.releases import Release
from authoring.services.allowances import Allowance, allowance_of, allowances
from authoring.services.answering import answer_boxes, hand_in_overdue, save_answers
from authoring.services.coaching import PATIENCE_SECONDS
from authoring.services.hand_back import papers
from authoring.services.regrades import MAX_REASON_CHARACTERS, ask_for_regrade
from authoring.services.releases import sheets_for_students
from authoring.views.student_access import Visit, for_student
from scoring import InputError
from scoring.items import MAX_RESPONSE_CHARACTERS


@for_student
@require_safe
def my_work(request: HttpRequest, visit: Visit) -> HttpResponse:
    student = visit.student
    hand_in_overdue(student=student)
    shown = _assignments(student).filter(Q(opening__isnull=False) | Q(release__isnull=False))
    assignments = list(shown.order_by("-pk"))
    allowed = allowances([each.pk for each in assignments], [student.pk])
    released = [each for each in assignments if _release_for(each, allowed.get((each.pk, student.pk)))]
    grades = {
        sheet.assignment.pk: sheet.grades[0] for sheet in sheets_for_students(released, student=student)
    }
    started = set(student.drafts.values_list("question__assignment", flat=True))
    replied = set(student.regrades.exclude(replied_at=None).values_list("question__assignment", flat=True))
    rows = [
        {
            "assignment": each,
            "allowance": allowed.get((each.pk, student.pk)),
            "grade": grades.get(each.pk),
            "is_started": each.pk in started,
            "has_reply": each.pk in replied,
        }
        for each in assignments
    ]
    return render(request, "students/work.html", {"visit": visit, "rows": rows})


@for_student
@require_http_methods(["GET", "HEAD", "POST"])
def my_assignment(request: HttpRequest, visit: Visit, assignment_id: int) -> HttpResponse:
    """The quiz while she may answer, then what she handed in, then her results."""
    assignment = _assignments(visit.student).filter(pk=assignment_id).first()
    if assignment is None:
        return render(request, "students/nothing.html", {"visit": visit}, status=404)
    if request.method == "POST":
        return _save(request, visit, assignment)
    hand_in_overdue(assignment, visit.student)
    allowance = allowance_of(assignment.pk, visit.student.pk)
    if release := _release_for(assignment, allowance):
        return _results(request, visit, release)
    if allowance is None:
        return render(request, "students/nothing.html", {"visit": visit})
    return _quiz(request, visit, assignment, allowance)


@for_student
@require_POST
def my_regrade(request: HttpRequest, visit: Visit, assignment_id: int, question_id: int) -> HttpResponse:
    assignment = get_object_or_404(_assignments(visit.student), pk=assignment_id)
    question = get_object_or_404(assignment.questions, pk=question_id)
    release = _release_for(assignment, allowance_of(assignment.pk, visit.student.pk))
    form, refusal = RegradeForm(request.POST), "Your teacher has taken these results back for now."
    if release:
        try:
            if not form.is_valid():
                raise InputError(first_error(form))
            ask_for_regrade(question=question, student=visit.student, reason=form.cleaned_data["reason"])
            return redirect(
                f"{reverse('my_assignment', args=[visit.key, assignment.pk])}#question-{question.pk}"
            )
        except InputError as error:
            refusal = str(error)
    context = {
        "visit": visit,
        "assignment": assignment,
        "refusal": refusal,
        "typed": request.POST.get("reason"),
    }
    return render(request, "students/not_sent.html", context, status=400)


def _assignments(student: Student) -> QuerySet[Assignment]:
    return Assignment.objects.filter(school_class=student.school_class_id or 0).select_related("release")


def _release_for(assignment: Assignment, allowance: Allowance | None) -> Release | None:
    """The release, if she may see it. Her results stay shut while she could still answer."""
    return getattr(assignment, "release", None) if allowance is None or allowance.is_over else None


def _quiz(
    request: HttpRequest, visit: Visit, assignment: Assignment, allowance: Allowance, refusal: str = ""
) -> HttpResponse:
    boxes = [] if allowance.state == "early" else answer_boxes(assignment, visit.student)
    typed = request.POST if refusal else {}
    context = {
        "visit": visit,
        "assignment": assignment,
        "allowance": allowance,
        "boxes": [(box, typed.get(f"answer-{box.question.pk}", box.text)) for box in boxes],
        "has_drafts": any(box.draft for box in boxes),
        "tab": secrets.token_hex(8),
        "max_length": MAX_RESPONSE_CHARACTERS,
        "refusal": refusal,
    }
    page = "quiz" if allowance.state == "open" or (refusal and boxes) else "handed_in"
    return render(request, f"students/{page}.html", context, status=400 if refusal else 200)


def _save(request: HttpRequest, visit: Visit, assignment: Assignment) -> HttpResponse:
    """The page's script gets the answers as they now stand. A browser without it gets a page."""
    student, is_handed_in, refusal = visit.student, False, ""
    form = AnswersForm(request.POST, list(assignment.questions.values_list("pk", flat=True)))
    try:
        if not form.is_valid():
            raise InputError(first_error(form))
        source = visit.source if form.cleaned_data["hand_in"] else None
        is_handed_in = save_answers(
            assignment=assignment, student=student, save=form.as_save(), hand_in=source
        )
    except InputError as error:
        refusal = str(error)
    if (allowance := allowance_of(assignment.pk, student.pk)) is None:
        raise Http404
    if request.headers.get("Accept") != "application/json":
        if refusal:
            return _quiz(request, visit, assignment, allowance, refusal)
        return redirect("my_work", visit.key) if is_handed_in else redirect(request.path)
    if refusal:
        return JsonResponse({"refusal": refusal}, status=400)
    state: dict[str, Any] = {
        "handedIn": is_handed_in,
        "isOpen": allowance.state == "open",
        "attempt": allowance.used + 1,
        "secondsLeft": allowance.seconds_left,
        "answers": {
            box.question.pk: {"text": box.text, "seen": box.version, "setAside": box.set_aside}
            for box in answer_boxes(assignment, student)
        },
    }
    return JsonResponse(state)


def _results(request: HttpRequest, visit: Visit, release: Release) -> HttpResponse:
    [sheet] = sheets_for_students([release.assignment], student=visit.student)
    marked = papers(sheet, shows_reasons=release.shows_reasons, patience=PATIENCE_SECONDS)
    context = {
        "visit": visit,
        "assignment": release.assignment,
        "paper": next(iter(marked), None),
        "has_drafts": visit.student.drafts.filter(question__assignment=release.assignment).exists(),
        "takes_regrades": release.takes_regrades,
        "max_length": MAX_REASON_CHARACTERS,
    }
    return render(request, "students/results.html", context)
