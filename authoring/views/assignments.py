"""One assignment: its questions, and each student's grade."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from authoring.permissions import Request, editable_schemes, get_assignment
from authoring.services.grades import grade_sheet
from authoring.services.piles import progress_of
from authoring.services.preloading import preload


@require_safe
def assignment(request: Request, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request, assignment_id)
    preload()
    sheet = grade_sheet(assignment)
    progress = {each.question.pk: each for each in progress_of(assignment)}
    editable = editable_schemes(request, [each.item_id for each in sheet.questions])
    context = {
        "school_class": assignment.school_class,
        "assignment": assignment,
        "sheet": sheet,
        "graded": sum(each.graded for each in progress.values()),
        "total": sum(each.total for each in progress.values()),
        "questions": [(each, progress.get(each.pk), each.item_id in editable) for each in sheet.questions],
        "rows": [(grade, [grade.answers.get(each.pk) for each in sheet.questions]) for grade in sheet.grades],
    }
    return render(request, "classes/assignment.html", context)
