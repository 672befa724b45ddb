"""After a restore: deleting again what had been deleted since the backup was made."""

from collections.abc import Collection
from typing import Any

from django.db.models import F, Q, QuerySet

from authoring.models import Assignment, Import, Item, Project, Run, SchoolClass, Student
from authoring.models.deletions import Deletion
from authoring.models.practice import PracticeAttempt
from authoring.services.blobs import drop_unused_blobs
from authoring.services.bulk import chunks
from authoring.services.deletion import (
    delete_assignment,
    delete_class,
    delete_item,
    delete_project,
    delete_student,
    delete_unpublished_models,
)
from authoring.storage.deletions import Deleted, identities, recorded_deletions, replace_record

Kind = Deletion.Kind

# The widest first, since they take the others with them.
_ROWS: dict[Kind, QuerySet[Any]] = {
    Kind.PROJECT: Project.objects.all(),
    Kind.ITEM: Item.objects.all(),
    Kind.CLASS: SchoolClass.objects.all(),
    Kind.ASSIGNMENT: Assignment.objects.all(),
    Kind.STUDENT: Student.objects.all(),
    Kind.PRACTICE: PracticeAttempt.objects.all(),
    Kind.UPLOAD: Import.objects.filter(state=Import.State.DRAFT),
    Kind.MODEL: Run.objects.filter(model__isnull=False).exclude(item__published_run=F("pk")),
}


def delete_again(deleted: set[Deleted], *, bring_back: Collection[str]) -> dict[str, int]:
    """Returns how many rows of each kind went. Rows of the kinds in `bring_back` stay, and for good."""
    deleted = deleted | recorded_deletions()
    counts = {}
    for kind, rows in _ROWS.items():
        ids = [each.row_id for each in deleted if each.kind == kind]
        back = {each for some in chunks(ids) for each in identities(kind, rows.filter(pk__in=some))} & deleted
        if kind in bring_back:
            deleted -= back
        elif back:
            counts[kind.value] = len(back)
            for some in chunks([each.row_id for each in back]):
                _delete(kind, rows.filter(pk__in=some))
    replace_record(deleted)
    return counts


def _delete(kind: Kind, rows: QuerySet[Any]) -> None:
    match kind:
        case Kind.PROJECT:
            for project in rows:
                delete_project(project=project, actor=None)
        case Kind.ITEM:
            for item in rows:
                delete_item(item=item, actor=None)
        case Kind.CLASS:
            for school_class in rows:
                delete_class(school_class=school_class, actor=None)
        case Kind.ASSIGNMENT:
            for assignment in rows:
                delete_assignment(assignment=assignment, actor=None)
        case Kind.STUDENT:
            for student in rows:
                delete_student(student=student, actor=None)
        case Kind.PRACTICE:
            rows.delete()
        case Kind.UPLOAD:
            files = list(rows.values_list("blob", flat=True))
            rows.delete()
            drop_unused_blobs(files)
        case Kind.MODEL:
            for project in Project.objects.filter(pk__in=rows.values("item__project")):
                delete_unpublished_models(project=project, actor=None, among=Q(pk__in=rows))
