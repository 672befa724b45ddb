"""Deleting for good: the rows, the files that they point to, and the traces on this machine's disk."""

from itertools import chain

from django.db import transaction
from django.db.models import Q, QuerySet

from authoring.models import (
    Assignment,
    Attempt,
    Import,
    Item,
    Job,
    Project,
    Question,
    Response,
    Run,
    SchoolClass,
    Student,
    User,
)
from authoring.models.deletions import Deletion
from authoring.models.practice import PracticeAttempt
from authoring.services import demo
from authoring.services.audit import audit
from authoring.services.blobs import drop_unused_blobs
from authoring.services.bulk import delete_rows
from authoring.services.deleted_work import mark_models, publish_successors
from authoring.services.imports.erasing import erase_from_imports
from authoring.services.imports.running import import_job
from authoring.services.imports.undo import remove_students_with_no_work
from authoring.services.releases import announce_grades, announce_item
from authoring.services.rosters import lock_rosters, same_student
from authoring.services.scores import lock_scales
from authoring.storage.deletions import record_deletion
from authoring.storage.traces import wipe_traces_after_commit


@transaction.atomic
def delete_student(*, student: Student, actor: User | None) -> int:
    """Delete her from each of the project's classes. Returns how many models learned from her."""
    project = student.project
    _lock_project(project.pk)
    students = project.students.filter(pk__in=same_student(student))
    record_deletion(Deletion.Kind.STUDENT, students)
    # A text of hers that was replaced before a file named her is hers too.
    own = Response.every.filter(student__in=students)
    ids = Response.every.filter(Q(pk__in=own) | Q(first_version__in=own.values("first_version")))
    responses = Response.every.filter(pk__in=list(ids.values_list("pk", flat=True)))
    count = responses.count()
    # Her own rows go with her. A file that did not name her may hold the same responses.
    erase_from_imports(project, responses, Q(student=None))
    models = _delete_responses(responses)
    _practice_of(students).delete()
    students.delete()
    audit(actor=actor, project=project, action="Deleted a student", detail=f"{count} responses")
    _sweep(project)
    return models


def _lock_project(project_id: int) -> None:
    """Lock the rosters and then the scales, in the order that an import does."""
    lock_rosters(project_id)
    lock_scales(list(Item.objects.filter(project=project_id).values_list("pk", flat=True)))


def _practice_of(students: QuerySet[Student]) -> QuerySet[PracticeAttempt]:
    """The practice attempts under a name or an id of hers, unless another student goes by that too."""
    project = students.values("project")[:1]
    said = students.values_list("key", "name", "identifiers__value")
    others = Student.objects.filter(project=project).exclude(pk__in=students)
    hers = Q(pk__in=())
    for label in set(filter(None, chain.from_iterable(said))):
        alike = Q(key__iexact=label) | Q(name__iexact=label) | Q(identifiers__value__iexact=label)
        if not others.filter(alike).exists():
            hers |= Q(name__iexact=label)
    her_classes = Q(school_class=None) | Q(school_class__in=students.values("school_class"))
    return PracticeAttempt.objects.filter(hers, her_classes, item__project=project)


def _delete_responses(responses: QuerySet[Response]) -> int:
    """Returns how many models learned from them."""
    models = mark_models(responses)
    delete_rows(responses)
    return models


@transaction.atomic
def delete_item(*, item: Item, actor: User | None) -> None:
    """Delete an item. Its questions go too, but for those that have an LMS's marks."""
    _lock_project(item.project_id)
    record_deletion(Deletion.Kind.ITEM, Item.objects.filter(pk=item.pk))
    responses = Response.every.filter(item=item)
    erase_from_imports(item.project, responses, Q())
    _delete_responses(responses)
    announce_item(item)
    item.questions.filter(marks__isnull=False).update(item=None)
    item.delete()
    remove_students_with_no_work(item.project.students.all())
    audit(actor=actor, project=item.project, action="Deleted an item", detail=item.name)
    _sweep(item.project)


@transaction.atomic
def delete_question(*, question: Question, actor: User) -> None:
    """Delete a question with its class's answers. Its item stays in the project."""
    assignment = question.assignment
    project = assignment.school_class.project
    _lock_project(project.pk)
    responses = Response.every.filter(
        item=question.item_id or 0, attempt__in=assignment.attempts.values("pk")
    )
    erase_from_imports(project, responses, Q())
    _delete_responses(responses)
    question.delete()
    announce_grades(assignment)
    audit(actor=actor, project=project, action="Removed a question", detail=f"{assignment}: {question}")
    _sweep(project, drafts=False)


@transaction.atomic
def delete_assignment(*, assignment: Assignment, actor: User | None) -> None:
    """Delete it with its attempts and their files. Its items and its students stay."""
    project = assignment.school_class.project
    _lock_project(project.pk)
    record_deletion(Deletion.Kind.ASSIGNMENT, Assignment.objects.filter(pk=assignment.pk))
    _delete_attempts(project, assignment.attempts.all())
    assignment.delete()
    audit(actor=actor, project=project, action="Deleted an assignment", detail=assignment.title)
    _sweep(project, drafts=False)


@transaction.atomic
def delete_class(*, school_class: SchoolClass, actor: User | None) -> None:
    """Delete it with its students, its assignments and their files. The items stay in the project."""
    project = school_class.project
    _lock_project(project.pk)
    record_deletion(Deletion.Kind.CLASS, SchoolClass.objects.filter(pk=school_class.pk))
    _delete_attempts(project, Attempt.objects.filter(assignment__in=school_class.assignments.values("pk")))
    audit(actor=actor, project=project, action="Deleted a class", detail=str(school_class))
    school_class.delete()
    _sweep(project, drafts=False)


def _delete_attempts(project: Project, attempts: QuerySet[Attempt]) -> None:
    responses = Response.every.filter(attempt__in=attempts.values("pk"))
    erase_from_imports(project, responses, Q(batch__assignment=None))
    _delete_responses(responses)
    delete_rows(attempts)


@transaction.atomic
def delete_project(*, project: Project, actor: User | None) -> None:
    """One line of the site's audit log is all that stays."""
    _lock_project(project.pk)
    record_deletion(Deletion.Kind.PROJECT, Project.objects.filter(pk=project.pk))
    audit(actor=actor, action=demo.DELETED if project.is_demo else "Deleted a project", detail=project.name)
    project.audit.all().delete()
    delete_rows(Response.every.filter(item__project=project))
    delete_rows(project.students.all())
    project.items.all().delete()
    _sweep(project)
    project.delete()


@transaction.atomic
def delete_unpublished_models(*, project: Project, actor: User | None, among: Q | None = None) -> int:
    """Delete them and give their number. Their runs stay, with their reports and scores."""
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


def _sweep(project: Project, *, drafts: bool = True) -> None:
    """Remove what may still hold a copy. A teacher's deleting leaves her colleagues' `drafts` alone."""
    if drafts:
        # A draft is a whole uploaded file, so it may hold a copy of what was deleted.
        uploads = project.imports.filter(kind=Import.Kind.RESPONSES)
        record_deletion(Deletion.Kind.UPLOAD, uploads)  # Any of them may still be a draft in a backup.
        uploads.filter(state=Import.State.DRAFT).delete()
    # The reason why one failed may quote its cells.
    project.jobs.filter(kind=import_job.name, state=Job.State.FAILED).delete()
    drop_unused_blobs(project.blobs.values_list("pk", flat=True))
    wipe_traces_after_commit()
