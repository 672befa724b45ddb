"""One assignment: its questions, and each student's grade."""

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from authoring.models import Response
from authoring.permissions import Request, get_assignment
from authoring.services.grades import grade_sheet


@require_safe
def assignment(request: Request, assignment_id: int) -> HttpResponse:
    assignment = get_assignment(request, assignment_id)
    sheet = grade_sheet(assignment)
    answered = Response.objects.filter(attempt__assignment=assignment).values_list("item")
    graded = Count("pk", filter=Q(human_score__isnull=False) | Q(text=""))
    counts = {item: rest for item, *rest in answered.annotate(graded=graded, total=Count("pk"))}
    context = {
        "school_class": assignment.school_class,
        "assignment": assignment,
        "sheet": sheet,
        "questions": [(each, *counts.get(each.item_id, (0, 0))) for each in sheet.questions],
        "rows": [(grade, [grade.answers.get(each.pk) for each in sheet.questions]) for grade in sheet.grades],
    }
    return render(request, "classes/assignment.html", context)
