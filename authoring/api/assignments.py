"""A class's assignments, their attempts and their grades."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from pydantic import AwareDatetime, Field

from authoring.api.access import (
    Call,
    a_file,
    get_assignment,
    get_class,
    get_item,
    project_classes,
    replies,
)
from authoring.api.fields import Format, Name, Text
from authoring.models import Assignment, Attempt, Question
from authoring.permissions import Action
from authoring.services.assignments import add_question, copy_assignment, create_assignment
from authoring.services.attempts import add_attempt
from authoring.services.grades import grade_sheet
from authoring.views.downloads import download_assignment
from scoring.formats import MAX_ITEMS, XLSX_TYPE

router = Router(tags=["Classes"])


class NewQuestion(Schema):
    item_id: Annotated[int, Field(examples=[1])]
    points: float | None = Field(None, gt=0, le=1000, description="By default, the item's highest score.")


class NewAssignment(Schema):
    class_id: Annotated[int, Field(examples=[1])]
    title: Annotated[Name, Field(examples=["Water"])]
    questions: list[NewQuestion] = Field(min_length=1, max_length=MAX_ITEMS)


class Copy(Schema):
    class_id: Annotated[int, Field(examples=[1])]


class StoredQuestion(Schema):
    id: int
    item_id: int | None = Field(description="Null for a question that the LMS marks.")
    text: str
    points: float | None
    drawn: bool = Field(description="Whether it is drawn at random, so that only some students get it.")


class StoredAssignment(Schema):
    id: int
    class_id: int = Field(alias="school_class_id")
    title: str
    questions: list[StoredQuestion]


class NewAnswer(Schema):
    question_id: Annotated[int, Field(examples=[1])]
    text: Annotated[Text, Field(description="Empty if she skipped it.", examples=["It is less dense."])]


class NewAttempt(Schema):
    student_id: Annotated[int, Field(examples=[1])]
    key: Annotated[Name, Field(description="Your id for it. Sending it again adds nothing.", examples=["1"])]
    submitted_at: AwareDatetime | None = None
    answers: list[NewAnswer] = Field(min_length=1, max_length=MAX_ITEMS)


class StoredAttempt(Schema):
    id: int
    student_id: int
    key: str
    submitted_at: datetime


class CountedAnswer(Schema):
    question_id: int
    points: float | None
    source: Literal["person", "model", "lms", "blank", ""]
    response_id: int | None


class StudentGrade(Schema):
    student_id: int
    student: str
    name: str
    status: Literal["complete", "incomplete", "missing"]
    total: float | None = Field(description="Null unless it is complete.")
    attempts: int
    answers: list[CountedAnswer] = Field(description="Those that count.")


class Grades(Schema):
    assignment_id: int
    points_possible: float
    grades: list[StudentGrade]


def _with_questions(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    return assignments.prefetch_related(Prefetch("questions", Question.objects.select_related("item")))


def _shown(assignment: Assignment) -> Assignment:
    return _with_questions(Assignment.objects.all()).get(pk=assignment.pk)


@router.get("/assignments", response=replies(list[StoredAssignment]))
def list_assignments(request: Call, class_id: int | None = None) -> QuerySet[Assignment]:
    """Those of one class, or of every class that the token may see."""
    classes = project_classes(request) if class_id is None else [get_class(request, class_id)]
    return _with_questions(Assignment.objects.filter(school_class__in=classes)).order_by("pk")


@router.post("/assignments", response=replies(StoredAssignment, 201))
def add_assignment(request: Call, body: NewAssignment) -> Status[Assignment]:
    """Make an assignment of the project's items. To make one from a quiz's export, import that to a class."""
    school_class = get_class(request, body.class_id, Action.GRADE)
    with transaction.atomic():
        assignment = create_assignment(school_class=school_class, title=body.title, actor=request.user)
        for each in body.questions:
            item = get_item(request, each.item_id)
            add_question(assignment=assignment, item=item, points=each.points, actor=request.user)
    return Status(201, _shown(assignment))


@router.get("/assignments/{int:assignment_id}", response=replies(StoredAssignment))
def read_assignment(request: Call, assignment_id: int) -> Assignment:
    """One assignment, with its questions in order."""
    return _shown(get_assignment(request, assignment_id))


@router.post("/assignments/{int:assignment_id}/copy", response=replies(StoredAssignment, 201))
def copy(request: Call, assignment_id: int, body: Copy) -> Status[Assignment]:
    """Ask the same questions of another class, with all that has been learned about them."""
    assignment = get_assignment(request, assignment_id, Action.GRADE)
    school_class = get_class(request, body.class_id, Action.GRADE)
    return Status(
        201, _shown(copy_assignment(assignment=assignment, school_class=school_class, actor=request.user))
    )


@router.post("/assignments/{int:assignment_id}/attempts", response=replies(StoredAttempt, 201))
def add_student_attempt(request: Call, assignment_id: int, body: NewAttempt) -> Status[Attempt]:
    """Store one student's attempt. A make-up has only the questions that it asked."""
    assignment = get_assignment(request, assignment_id, Action.GRADE)
    student = get_object_or_404(assignment.school_class.students, pk=body.student_id)
    attempt = add_attempt(
        assignment=assignment,
        student=student,
        answers={each.question_id: each.text for each in body.answers},
        source=Attempt.Source.API,
        key=body.key,
        submitted_at=body.submitted_at,
    )
    return Status(201, attempt)


@router.get("/assignments/{int:assignment_id}/grades", response=replies(Grades))
def read_grades(request: Call, assignment_id: int) -> dict[str, Any]:
    """Each student's grade, with the answers that make it up."""
    sheet = grade_sheet(get_assignment(request, assignment_id))
    grades = [
        {
            "student_id": grade.student.pk,
            "student": grade.student.key,
            "name": grade.student.name,
            "status": grade.status,
            "total": grade.total,
            "attempts": grade.attempts,
            "answers": [
                {
                    "question_id": each.pk,
                    "points": answer.points,
                    "source": answer.source,
                    "response_id": answer.response_id,
                }
                for each in sheet.questions
                if (answer := grade.answers.get(each.pk))
            ],
        }
        for grade in sheet.grades
    ]
    return {"assignment_id": assignment_id, "points_possible": sheet.possible, "grades": grades}


@router.get(
    "/assignments/{int:assignment_id}/export",
    response=replies(None),
    openapi_extra=a_file("text/csv", XLSX_TYPE),
)
def export_assignment(
    request: Call,
    assignment_id: int,
    table: Literal["totals", "responses", "canvas", "moodle"] = "totals",
    format: Format = "csv",
) -> FileResponse:
    """Its grades as a table or for a gradebook, or its responses with their scores."""
    return download_assignment(request, get_assignment(request, assignment_id), table, format)
