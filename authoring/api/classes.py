"""Classes and their students."""

from typing import Annotated

from django.db.models import QuerySet, prefetch_related_objects
from django.http import FileResponse
from ninja import Router, Schema, Status
from pydantic import Field

from authoring.api.access import (
    Call,
    a_file,
    get_class,
    get_project,
    project_classes,
    replies,
)
from authoring.api.fields import MAX_BATCH, Format, Label, Name
from authoring.models import SchoolClass, Student
from authoring.permissions import Action
from authoring.services.classes import create_class
from authoring.services.identity import describe
from authoring.services.rosters import enrol
from authoring.views.downloads import download_class
from scoring import InputError
from scoring.formats import XLSX_TYPE

router = Router(tags=["Classes"])


class NewClass(Schema):
    name: Annotated[Name, Field(examples=["8A"])]
    term: Label = ""


class StoredClass(Schema):
    id: int
    name: str
    term: str
    shared: bool = Field(description="Whether every member of the project may see it.")


class NewStudent(Schema):
    name: Label = ""
    section: Label = ""
    lms_id: Label = ""
    school_id: Annotated[Label, Field(examples=["s1"])] = ""
    username: Label = ""
    email: Label = ""


class NewStudents(Schema):
    students: list[NewStudent] = Field(min_length=1, max_length=MAX_BATCH)


class StoredStudent(Schema):
    id: int
    key: str = Field(description="What exports call her: her id, or else her name.")
    name: str
    section: str
    withdrawn: bool
    identifiers: dict[str, str] = Field(description="By kind: `lms_id`, `school_id`, `username` or `email`.")

    @staticmethod
    def resolve_identifiers(student: Student) -> dict[str, str]:
        return {
            each.kind: each.value for each in sorted(student.identifiers.all(), key=lambda each: -each.pk)
        }


@router.get("/classes", response=replies(list[StoredClass]))
def list_classes(request: Call) -> QuerySet[SchoolClass]:
    """Those that the token's maker teaches or that are shared. An admin's token gets all."""
    return project_classes(request).order_by("pk")


@router.post("/classes", response=replies(StoredClass, 201))
def add_class(request: Call, body: NewClass) -> Status[SchoolClass]:
    """Make a class, taught by the token's maker."""
    project = get_project(request, Action.GRADE)
    return Status(201, create_class(project=project, name=body.name, term=body.term, actor=request.user))


@router.get("/classes/{int:class_id}", response=replies(StoredClass))
def read_class(request: Call, class_id: int) -> SchoolClass:
    """One class."""
    return get_class(request, class_id)


@router.get("/classes/{int:class_id}/students", response=replies(list[StoredStudent]))
def list_students(request: Call, class_id: int) -> QuerySet[Student]:
    """A class's roster."""
    return get_class(request, class_id).students.prefetch_related("identifiers").order_by("pk")


@router.post("/classes/{int:class_id}/students", response=replies(list[StoredStudent], 201))
def add_students(request: Call, class_id: int, body: NewStudents) -> Status[list[Student]]:
    """Enrol students, and get their rows in the same order. An identifier finds one who is there already."""
    school_class = get_class(request, class_id, Action.GRADE)
    people = [
        describe(each.model_dump(), name=each.name.strip(), section=each.section) for each in body.students
    ]
    if not all(person.key for person in people):
        raise InputError("Each student needs a name or an identifier.")
    students = enrol(school_class=school_class, people=people, actor=request.user)
    prefetch_related_objects(students, "identifiers")
    return Status(201, students)


@router.get(
    "/classes/{int:class_id}/export", response=replies(None), openapi_extra=a_file("text/csv", XLSX_TYPE)
)
def export_class(request: Call, class_id: int, format: Format = "csv") -> FileResponse:
    """The roster, with each student's total for each assignment."""
    return download_class(request, get_class(request, class_id), format)
