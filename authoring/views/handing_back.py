"""The teacher's pages for handing an assignment back: its release, its printed sheets, and regrades."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import BooleanField, ExpressionWrapper, F, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from authoring.forms.errors import first_error
from authoring.forms.numbers import number
from authoring.forms.quizzes import ReleaseForm, ReplyForm
from authoring.models import Response
from authoring.models.quizzes import DraftAnswer, Opening
from authoring.models.releases import RegradeRequest, Release
from authoring.permissions import Request, fetch_in_class, get_assignment, get_student
from authoring.services import hand_back as service
from authoring.services import releases
from authoring.services.exports.results import Results
from authoring.services.grades import grade_sheet
from authoring.services.regrades import reply_to_regrade
from authoring.services.score_versions import scores_version, standing_scores
from authoring.services.versions import version_of
from authoring.views.paging import paginate
from scoring import InputError

_PRINT_PATIENCE_SECONDS = 20
_SHEETS_A_PAGE = 50
_SCORES_LISTED = 100


@require_http_methods(["GET", "HEAD", "POST"])
def hand_back(request: Request, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request, assignment_id)
    if request.method == "POST":
        form = ReleaseForm(request.POST)
        if not form.is_valid():
            raise InputError(first_error(form))
        choices: dict[str, Any] = form.cleaned_data | {
            "waive": set(map(int, form.cleaned_data["waive"].split()))
        }
        service.hand_back(assignment=assignment, actor=request.user, **choices)
        messages.success(request, "Released. Students see their results through their links.")
        return redirect("hand_back", assignment.pk)
    release = Release.objects.filter(assignment=assignment).first()
    doubtful = releases.doubtful_scores([assignment])
    [sheet] = releases.sheets_for_students([assignment])
    asked = {question.item_id: question for question in sheet.questions}
    drafts = DraftAnswer.objects.filter(question__assignment=assignment, late=False)
    context = {
        "assignment": assignment,
        "release": release,
        "form": ReleaseForm(initial=vars(release) if release else None),
        "sheet": sheet,
        "incomplete": sheet.handed_in - sheet.complete,
        "missing": len(sheet.grades) - sheet.handed_in,
        "doubtful": doubtful,
        "unexplained": Paginator(service.owed_reasons(sheet), _SCORES_LISTED).page(1),
        "to_check": [(score, asked.get(score.response.item_id)) for score in doubtful[:_SCORES_LISTED]],
        "is_open": Opening.objects.filter(assignment=assignment)
        .exclude(closes_at__lte=timezone.now())
        .exists(),
        "writing": drafts.values("student").distinct().count(),
        "waiting": RegradeRequest.objects.filter(question__assignment=assignment, replied_at=None).count(),
    }
    return render(request, "students/hand_back.html", context)


@require_POST
def take_back(request: Request, assignment_id: int) -> HttpResponse:
    releases.take_back(assignment=get_assignment(request, assignment_id), actor=request.user)
    messages.success(request, "Students no longer see their results.")
    return redirect("hand_back", assignment_id)


@require_safe
def print_papers(request: Request, assignment_id: int) -> HttpResponse:
    """It needs no release, and holds back the same scores as one. `?student=` shows one student's."""
    assignment = get_assignment(request, assignment_id)
    chosen = number(request.GET.get("student"), 0)
    student = get_student(request, chosen) if chosen else None
    if student and student.school_class_id != assignment.school_class_id:
        raise Http404
    [sheet] = releases.sheets_for_students([assignment], student=student)
    page = paginate(request, [grade for grade in sheet.grades if grade.answers], _SHEETS_A_PAGE)
    as_released = not Release.objects.filter(assignment=assignment, shows_reasons=False).exists()
    shows_reasons = request.GET.get("reasons", "yes" if as_released else "no") == "yes"
    context: dict[str, Any] = {"assignment": assignment, "page": page, "shows_reasons": shows_reasons}
    context["papers"] = service.papers(
        replace(sheet, grades=list(page)), shows_reasons=shows_reasons, patience=_PRINT_PATIENCE_SECONDS
    )
    context["incomplete"] = sum(grade.status != "complete" for grade in page)
    return render(request, "students/papers.html", context)


@require_safe
def regrades(request: Request, assignment_id: int) -> HttpResponse:
    """Those that may disclose harm come first, then the others that wait, oldest first."""
    assignment = get_assignment(request, assignment_id)
    asked = RegradeRequest.objects.filter(question__assignment=assignment).select_related(
        "question__item", "student", "replied_by", "concern"
    )
    waits = ExpressionWrapper(Q(replied_at=None), BooleanField())
    page = paginate(request, asked.order_by(waits.desc(), F("concern").asc(nulls_last=True), "pk"), 20)
    answers = {grade.student.pk: grade.answers for grade in grade_sheet(assignment).grades}
    counting = {each: answers.get(each.student_id, {}).get(each.question_id) for each in page}
    ids = [answer.response_id for answer in counting.values() if answer and answer.response_id]
    responses, scores, given = Response.objects.in_bulk(ids), standing_scores(ids), Results().of(ids)
    rows = []
    for each, answer in counting.items():
        response = responses.get(answer.response_id or 0) if answer else None
        standing = {response.pk: scores[response.pk]} if response and response.pk in scores else {}
        rows.append(
            {
                "request": each,
                "response": response,
                "result": given.get(response.pk) if response else None,
                "seen": f"{scores_version(standing)} {version_of({'reply': each.reply})}",
            }
        )
    context = {
        "assignment": assignment,
        "page": page,
        "rows": rows,
        "waiting": asked.filter(replied_at=None).count(),
    }
    return render(request, "students/regrades.html", context)


@require_POST
def reply(request: Request, regrade_id: int) -> HttpResponse:
    rows = RegradeRequest.objects.select_related("question__assignment", "student")
    asked = fetch_in_class(request, rows, regrade_id, via="student__school_class")
    form = ReplyForm(request.POST)
    if not form.is_valid():
        raise InputError(first_error(form))
    hers = asked.student.responses.filter(
        item=asked.question.item_id or 0, attempt__assignment=asked.question.assignment_id
    )
    response = get_object_or_404(hers, pk=form.cleaned_data.pop("response"))
    reply_to_regrade(request=asked, response=response, actor=request.user, **form.cleaned_data)
    messages.success(request, f"Replied to {asked.student}.")
    return redirect("regrades", asked.question.assignment_id)
