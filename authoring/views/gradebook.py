"""A class's grades in all its assignments, and one student's."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from authoring.models import Response
from authoring.permissions import Request, get_class, get_student
from authoring.services.exports.results import Results
from authoring.services.grades import Grade, grade_sheets, mean
from authoring.services.reasons import reasons_of
from authoring.views.paging import paginate


@require_safe
def gradebook(request: Request, class_id: int) -> HttpResponse:
    school_class = get_class(request, class_id)
    sheets = grade_sheets(list(school_class.assignments.order_by("created_at", "pk")))
    rows = [(grades, _share(grades)) for grades in zip(*(sheet.grades for sheet in sheets), strict=True)]
    context = {
        "school_class": school_class,
        "columns": [(sheet, mean(grade.total for grade in sheet.grades)) for sheet in sheets],
        "page": paginate(request, rows, per_page=200),
        "share": mean(share for _, share in rows),
    }
    return render(request, "classes/gradebook.html", context)


@require_safe
def student(request: Request, student_id: int) -> HttpResponse:
    student = get_student(request, student_id)
    assert student.school_class
    assignments = list(student.school_class.assignments.order_by("-created_at", "-pk"))
    sheets = grade_sheets(assignments, student=student)
    grades = tuple(sheet.grades[0] for sheet in sheets)
    texts = dict(Response.objects.filter(student=student).values_list("pk", "text"))
    reasons, results = reasons_of(texts), Results().of(list(texts))
    papers = [
        (
            sheet,
            grade,
            [
                (number, question, answer, texts.get(pk), reasons.get(pk), results.get(pk))
                for number, question in enumerate(sheet.questions, 1)
                if (answer := grade.answers.get(question.pk))
                for pk in [answer.response_id or 0]
            ],
        )
        for sheet, grade in zip(sheets, grades, strict=True)
    ]
    context = {
        "school_class": student.school_class,
        "student": student,
        "papers": papers,
        "share": _share(grades),
        "handed_in": sum(grade.status != "missing" for grade in grades),
    }
    return render(request, "classes/student.html", context)


def _share(grades: tuple[Grade, ...]) -> float | None:
    """Her share of the possible points. Work that is missing or not yet graded is left out."""
    complete = [grade for grade in grades if grade.total is not None]
    possible = sum(grade.possible for grade in complete)
    return sum(grade.total or 0 for grade in complete) / possible if possible else None
