"""Sending released grades to the LMS's gradebook.

A change only marks a student's `Delivery` as waiting. One job for each column then reads the grade as it is
by that time, so no queue ever holds an old number. Each score has a later timestamp than the last, by which
the LMS turns away one that was held up on its way.
"""

import random
import time
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from authoring import lti
from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.lti.errors import PlatformFailed, PlatformRefused
from authoring.models import Assignment, Identifier, Job, User
from authoring.models.jobs import Queue
from authoring.models.lms import Course, Delivery, GradeColumn
from authoring.models.releases import Release
from authoring.permissions import Action
from authoring.services.audit import audit
from authoring.services.bulk import chunks
from authoring.services.grades import Grade
from authoring.services.locks import lock
from authoring.services.releases import released_grades_changed, released_sheet

State = Delivery.State

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 5, 3600
# About three days, which outlasts a weekend.
MAX_FAILURES = 80
# Then other jobs have their turn.
_SECONDS_AT_A_STRETCH = 10
# Moodle compares timestamps to the second, and refuses one that is equal.
_STAMP_STEP = timedelta(seconds=1)
_COLUMN_IS_GONE = (
    "The column is gone from the LMS, or the course has ended. Sending again makes a new column."
)
_LMS_HAS_NEWER = "The grade in the LMS is newer, and was kept. Sending again replaces it."


def backoff(failures: int, error: Exception) -> timedelta:
    """How long to wait: exponential backoff with jitter, and at least what the LMS asked for."""
    seconds = min(_FIRST_WAIT_SECONDS * 2 ** (failures - 1), _LONGEST_WAIT_SECONDS) * random.uniform(0.8, 1)
    return timedelta(seconds=max(seconds, min(getattr(error, "retry_after", 0), 24 * 3600)))


@transaction.atomic
def use_column(*, course: Course, assignment: Assignment, line_item_url: str = "") -> GradeColumn:
    """Send the assignment's released grades from now on. A column with no address is looked for then."""
    linked = course.links.filter(assignment=assignment).exclude(line_item_url="").order_by("pk").last()
    defaults = {"course": course, "line_item_url": linked.line_item_url if linked else ""}
    column, is_new = GradeColumn.objects.get_or_create(assignment=assignment, defaults=defaults)
    if has_moved := line_item_url not in ("", column.line_item_url):
        column.line_item_url = line_item_url
        column.save(update_fields=["line_item_url"])
        column.deliveries.update(confirmed=False, points=None, possible=None, sent_at=None)
    if is_new or has_moved:
        _mark_all(column)
    return column


@transaction.atomic
def send_again(*, course: Course, assignment: Assignment, actor: User) -> None:
    """Send now each grade that the LMS has not confirmed."""
    column = use_column(course=course, assignment=assignment)
    column.failures, column.may_add = 0, True
    if column.deliveries.filter(reason=_COLUMN_IS_GONE).exists():
        column.line_item_url = ""
        column.deliveries.update(confirmed=False)
    column.save(update_fields=["failures", "may_add", "line_item_url"])
    column.deliveries.filter(sent_at=None).update(points=None, possible=None)
    if job := _mark_all(column):
        send_job.hurry(job)
    audit(
        actor=actor, project=course.platform.project, action="Sent grades to the LMS", detail=assignment.title
    )


@transaction.atomic
def stop_sending(*, column: GradeColumn, actor: User) -> None:
    """Send no more grades. The LMS keeps those that it has."""
    project, title = column.course.platform.project, column.assignment.title
    audit(actor=actor, project=project, action="Stopped sending grades to the LMS", detail=title)
    column.delete()


def send_to_newcomers(course: Course) -> None:
    """Send the grades of students who were unknown to the LMS, or withdrawn, at their release."""
    known = course.school_class.students.filter(
        identifiers__kind=Identifier.Kind.LTI_SUBJECT, withdrawn=False
    )
    for column in course.columns.filter(assignment__release__isnull=False).order_by("pk"):
        settled = column.deliveries.exclude(state=State.UNKNOWN).values("student")
        _mark(column, set(known.exclude(pk__in=settled).values_list("pk", flat=True)))


@receiver(released_grades_changed)
def _grades_changed(assignment_id: int, student_ids: Collection[int], **_: Any) -> None:
    if column := GradeColumn.objects.filter(assignment=assignment_id).first():
        _mark(column, student_ids)


def _mark_all(column: GradeColumn) -> Job | None:
    if not Release.objects.filter(assignment=column.assignment_id).exists():
        return None
    students = column.course.school_class.students.filter(withdrawn=False)
    return _mark(column, list(students.values_list("pk", flat=True)))


@transaction.atomic
def _mark(column: GradeColumn, student_ids: Collection[int]) -> Job | None:
    if not student_ids:
        return None
    # A job that is ending holds this lock too, so it either sees these rows or has made way for a new job.
    lock(GradeColumn.objects.filter(pk=column.pk))
    Delivery.objects.bulk_create(
        (Delivery(column=column, student_id=pk) for pk in student_ids), ignore_conflicts=True
    )
    for some in chunks(list(student_ids)):
        column.deliveries.filter(student__in=some).update(
            state=State.WAITING, reason="", revision=F("revision") + 1, changed_at=timezone.now()
        )
    project = column.course.platform.project
    return send_job.enqueue(project=project, actor=None, arguments={"column": column.pk}, key=str(column.pk))


@job_kind("lms_grades", title="Sending grades to the LMS", queue=Queue.SHORT, action=Action.MANAGE)
def send_job(claim: Claim) -> None:
    columns = GradeColumn.objects.filter(pk=claim.arguments["column"])
    waiting = Delivery.objects.filter(column=claim.arguments["column"], state=State.WAITING)
    failure = None
    try:
        _send_some(claim, columns, waiting)
    except PlatformFailed as error:
        failure = error
    with transaction.atomic():
        lock(columns)
        columns.update(failures=F("failures") + 1 if failure else 0, error=str(failure or ""))
        failures = columns.values_list("failures", flat=True).first() or 0
        if isinstance(failure, PlatformRefused) or failures >= MAX_FAILURES:
            waiting.update(state=State.FAILED, reason=str(failure))
            columns.update(failures=0, error="")
        if waiting.exists():
            claim.postpone(backoff(failures, failure) if failure else timedelta())
        else:
            with claim.finishing():
                pass


def _send_some(claim: Claim, columns: QuerySet[GradeColumn], waiting: QuerySet[Delivery]) -> None:
    # Rows, then what they stand for: a change that comes between the two then shows as a later revision.
    # A student whose score the LMS keeps failing on goes last, so that she holds up nobody else.
    deliveries = list(waiting.order_by("tries", "pk"))
    if not (column := columns.select_related("assignment", "course__platform").first()):
        return
    sheet = released_sheet(column.assignment)
    grades = {grade.student.pk: grade for grade in sheet.grades} if sheet else {}
    identifiers = Identifier.objects.filter(
        school_class=column.assignment.school_class_id, kind=Identifier.Kind.LTI_SUBJECT
    )
    subjects = dict(identifiers.order_by("pk").values_list("student", "value"))
    gradebook, deadline = lti.Gradebook(column.course), time.monotonic() + _SECONDS_AT_A_STRETCH
    for done, delivery in enumerate(deliveries):
        unchanged = waiting.filter(pk=delivery.pk, revision=delivery.revision)
        grade = grades.get(delivery.student_id)
        if sheet and not grade:
            unchanged.update(state=State.UNKNOWN)
        elif not grade or grade.total is None or grade.possible <= 0:
            unchanged.update(state=State.HELD, reason=_why_held(grade))
        elif delivery.student_id not in subjects:
            unchanged.update(state=State.UNKNOWN)
        elif delivery.confirmed and (delivery.points, delivery.possible) == (grade.total, grade.possible):
            unchanged.update(state=State.SENT)
        elif not delivery.sent_at and (delivery.points, delivery.possible) == (grade.total, grade.possible):
            unchanged.update(state=State.FAILED, reason=_LMS_HAS_NEWER)
        else:
            if not column.line_item_url:
                column.line_item_url = gradebook.find_or_make(column, grade.possible)
                columns.filter(line_item_url="").update(line_item_url=column.line_item_url)
            subject = subjects[delivery.student_id]
            _send(gradebook, column, delivery, unchanged, subject, grade.total, grade.possible)
            if column.failures:
                column.failures = 0
                columns.update(failures=0, error="")
        claim.progress(done / len(deliveries), "Sending")
        if time.monotonic() > deadline:
            return


def _send(
    gradebook: "lti.Gradebook",
    column: GradeColumn,
    delivery: Delivery,
    unchanged: QuerySet[Delivery],
    subject: str,
    points: float,
    possible: float,
) -> None:
    # The time of the change and not of the sending, so that a late try cannot undo what was done since.
    earlier = filter(None, [delivery.stamp, delivery.sent_at])
    stamp = max([delivery.changed_at, *(moment + _STAMP_STEP for moment in earlier)])
    if not unchanged.filter(tries=delivery.tries).update(stamp=stamp, confirmed=False, tries=F("tries") + 1):
        return
    try:
        # The LMS takes no score below zero.
        gradebook.send(column.line_item_url, subject, max(points, 0), possible, stamp)
    except PlatformRefused as error:
        # Moodle answers 409 to a timestamp that is too early, and Canvas 400.
        if error.status == 409 or "before last updated" in str(error):
            unchanged.update(
                state=State.FAILED, reason=_LMS_HAS_NEWER, points=points, possible=possible, sent_at=None
            )
        else:
            reason = _COLUMN_IS_GONE if error.status == 404 else str(error)
            unchanged.update(state=State.FAILED, reason=reason)
    else:
        with transaction.atomic():
            # Unless the column has moved meanwhile, or another worker has sent a later score.
            this_score = column.deliveries.filter(
                pk=delivery.pk, stamp=stamp, column__line_item_url=column.line_item_url
            )
            if this_score.update(points=points, possible=possible, sent_at=timezone.now(), confirmed=True):
                unchanged.update(state=State.SENT)


def _why_held(grade: Grade | None) -> str:
    if grade is None:
        return "The release was taken back."
    if grade.status == "missing":
        return "Not handed in."
    return "An answer still needs a score, or a check." if grade.total is None else "It is worth no points."
