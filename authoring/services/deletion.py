"""Deleting for good: the rows, the files that they point to, and the traces on this machine's disk."""

from django.db import transaction
from django.db.models import Q

from authoring.models import Import, Item, Job, Project, Response, Run, Student, User
from authoring.models.deletions import Deletion
from authoring.models.imports import ImportRow
from authoring.models.practice import PracticeAttempt
from authoring.services import demo
from authoring.services.audit import audit
from authoring.services.blobs import drop_unused_blobs
from authoring.services.deleted_work import mark_models, publish_successors
from authoring.services.imports.bulk import delete_rows
from authoring.services.imports.erasing import erase_from_imports
from authoring.services.imports.running import import_job
from authoring.storage.deletions import record_deletion
from authoring.storage.traces import wipe_traces_after_commit


@transaction.atomic
def delete_student(*, student: Student, actor: User | None) -> int:
    """Returns how many models learned from her."""
    project, count = student.project, student.responses.count()
    record_deletion(Deletion.Kind.STUDENT, Student.objects.filter(pk=student.pk))
    models = mark_models(student.responses.all())
    # Her own rows go with her. A file that did not name her may hold the same responses.
    erase_from_imports(project, student.responses.all(), Q(student=None))
    student.delete()
    named = Q(name__iexact=student.key) | Q(name__iexact=str(student))
    PracticeAttempt.objects.filter(named, item__project=project).delete()
    audit(actor=actor, project=project, action="Deleted a student", detail=f"{count} responses")
    _sweep(project)
    return models


@transaction.atomic
def delete_item(*, item: Item, actor: User | None) -> None:
    record_deletion(Deletion.Kind.ITEM, Item.objects.filter(pk=item.pk))
    mark_models(item.responses.all())
    erase_from_imports(item.project, item.responses.all(), Q())
    delete_rows(item.responses.all())
    item.delete()
    on_file = ImportRow.objects.filter(batch__project=item.project, student__isnull=False)
    delete_rows(item.project.students.filter(responses=None).exclude(pk__in=on_file.values("student")))
    audit(actor=actor, project=item.project, action="Deleted an item", detail=item.name)
    _sweep(item.project)


@transaction.atomic
def delete_project(*, project: Project, actor: User | None) -> None:
    """One line of the site's audit log is all that stays."""
    record_deletion(Deletion.Kind.PROJECT, Project.objects.filter(pk=project.pk))
    audit(actor=actor, action=demo.DELETED if project.is_demo else "Deleted a project", detail=project.name)
    project.audit.all().delete()
    delete_rows(Response.objects.filter(item__project=project))
    delete_rows(project.students.all())
    project.items.all().delete()
    _sweep(project)
    project.delete()


@transaction.atomic
def delete_unpublished_models(*, project: Project, actor: User | None, among: Q | None = None) -> int:
    """Their runs stay, with their reports and the scores that they gave."""
    # Locked, so that none is published meanwhile.
    items = project.items.order_by("pk").select_for_update(no_key=True).only("project", "published_run")
    published = [item.published_run_id for item in items if item.published_run_id]
    runs = Run.objects.filter(among or Q(), item__project=project, model__isnull=False).exclude(
        pk__in=published
    )
    record_deletion(Deletion.Kind.MODEL, runs)
    count = runs.update(model=None)
    audit(actor=actor, project=project, action="Deleted unpublished models", detail=f"{count} runs")
    _sweep(project)
    return count


@transaction.atomic
def replace_models(*, project: Project, successors: list[int], actor: User) -> int:
    """Delete the models that learned from deleted work. A published one goes only for its successor."""
    publish_successors(project=project, seen=successors, actor=actor)
    return delete_unpublished_models(project=project, actor=actor, among=Q(deleted_work__isnull=False))


def _sweep(project: Project) -> None:
    # A draft is a whole uploaded file, so it may hold a copy of what was deleted.
    uploads = project.imports.filter(kind=Import.Kind.RESPONSES)
    record_deletion(Deletion.Kind.UPLOAD, uploads)  # Any of them may still be a draft in a backup.
    uploads.filter(state=Import.State.DRAFT).delete()
    # The reason why one failed may quote its cells.
    project.jobs.filter(kind=import_job.name, state=Job.State.FAILED).delete()
    drop_unused_blobs(project.blobs.values_list("pk", flat=True))
    wipe_traces_after_commit()
