"""Deleting for good: the rows, the files that they point to, and the traces on this machine's disk."""

from django.db import transaction
from django.db.models import Q

from authoring.models import Import, Item, Project, Student, User
from authoring.models.imports import ImportRow
from authoring.models.practice import Attempt
from authoring.services.audit import audit
from authoring.services.blobs import drop_unused_blobs
from authoring.services.imports.erasing import erase_item_from_imports
from authoring.storage.traces import wipe_traces_after_commit


@transaction.atomic
def delete_student(*, student: Student, actor: User) -> None:
    project, count = student.project, student.responses.count()
    student.delete()
    named = Q(name__iexact=student.key) | Q(name__iexact=str(student))
    Attempt.objects.filter(named, item__project=project).delete()
    audit(actor=actor, project=project, action="Deleted a student", detail=f"{count} responses")
    _sweep(project)


@transaction.atomic
def delete_item(*, item: Item, actor: User) -> None:
    erase_item_from_imports(item)
    item.delete()
    on_file = ImportRow.objects.filter(batch__project=item.project, student__isnull=False)
    item.project.students.filter(responses=None).exclude(pk__in=on_file.values("student")).delete()
    audit(actor=actor, project=item.project, action="Deleted an item", detail=item.name)
    _sweep(item.project)


@transaction.atomic
def delete_project(*, project: Project, actor: User) -> None:
    """One line of the site's audit log is all that stays."""
    audit(actor=actor, action="Deleted a project", detail=project.name)
    project.audit.all().delete()
    # An item at a time, which bounds the rows that Django holds in memory.
    for item in project.items.only("pk"):
        item.delete()
    _sweep(project)
    project.delete()


def _sweep(project: Project) -> None:
    # A draft is a whole uploaded file, so it may hold a copy of what was deleted.
    project.imports.filter(state=Import.State.DRAFT, kind=Import.Kind.RESPONSES).delete()
    drop_unused_blobs(project.blobs.values_list("pk", flat=True))
    wipe_traces_after_commit()
