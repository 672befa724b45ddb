"""Keeping a class's roster as its course has it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from authoring import lti
from authoring.jobs.claim import Claim
from authoring.jobs.kinds import job_kind
from authoring.lti.claims import Member
from authoring.lti.errors import PlatformFailed, PlatformRefused
from authoring.models import Identifier, Job, Student, User
from authoring.models.jobs import Queue
from authoring.models.lms import Course
from authoring.permissions import Action
from authoring.services.bulk import chunks
from authoring.services.classes import set_teacher
from authoring.services.identity import Person, describe
from authoring.services.lms.grades import backoff, send_to_newcomers
from authoring.services.rosters import enrol
from scoring import InputError

FRESH_FOR = timedelta(minutes=10)
# About ten minutes of trying. The teacher's next launch starts again.
_MAX_TRIES = 8

Kind = Identifier.Kind


def start_sync(*, course: Course, actor: User, only_if_stale: bool = False) -> Job | None:
    is_fresh = course.synced_at and course.synced_at > timezone.now() - FRESH_FOR
    if not course.members_url or (only_if_stale and is_fresh):
        return None
    job = sync_job.enqueue(
        project=course.platform.project, actor=actor, arguments={"course": course.pk}, key=str(course.pk)
    )
    if not only_if_stale:
        sync_job.hurry(job)
    return job


@job_kind("lms_roster", title="Reading a roster from the LMS", queue=Queue.SHORT, action=Action.MANAGE)
def sync_job(claim: Claim) -> None:
    """Read the roster. Nothing changes unless every page has been read."""
    courses = Course.objects.filter(pk=claim.arguments["course"])
    if not (course := courses.select_related("platform", "school_class__project").first()):
        return
    began, members = timezone.now(), []
    try:
        for page in lti.fetch_members(course):
            members += page
            claim.progress(0, f"{len(members):,} people so far")
        if not members:
            raise InputError(f"{course.platform} gave an empty roster, so nothing was changed.")
        with claim.finishing():
            _take_roster(
                course, [each for each in members if each.is_active], members, began, claim.job.created_by
            )
            courses.update(synced_at=began, sync_error="")
    except InputError as error:
        courses.update(sync_error=str(error))
        is_passing = isinstance(error, PlatformFailed) and not isinstance(error, PlatformRefused)
        if not is_passing or claim.job.attempt >= _MAX_TRIES:
            raise
        claim.postpone(backoff(claim.job.attempt, error))


def _take_roster(
    course: Course, active: Sequence[Member], named: Sequence[Member], began: datetime, actor: User | None
) -> None:
    school_class = course.school_class
    staying = {each.pk for each in enrol_members(course, [each for each in active if each.role == "student"])}
    # One whom the LMS never named is the teacher's own, and one who came meanwhile is on no page yet.
    theirs = school_class.students.filter(identifiers__kind=Kind.LTI_SUBJECT, created_at__lt=began)
    for gone in chunks(sorted(set(theirs.values_list("pk", flat=True)) - staying)):
        Student.objects.filter(pk__in=gone).update(withdrawn=True)

    teaching = {each.subject for each in active if each.role == "teacher"}
    listed = {each.subject for each in named}
    for user in school_class.teachers.filter(lms_account__platform=course.platform).select_related(
        "lms_account"
    ):
        # Moodle launches its admins as teachers of any course, and does not list them.
        subject = user.lms_account.subject
        if subject not in teaching and (user != actor or subject in listed):
            set_teacher(school_class=school_class, user=user, teaches=False, actor=None)


@transaction.atomic
def enrol_members(course: Course, members: Sequence[Member]) -> list[Student]:
    students = enrol(school_class=course.school_class, people=list(map(_person, members)), actor=None)
    send_to_newcomers(course)
    return students


def _person(member: Member) -> Person:
    identifiers = {
        Kind.LTI_SUBJECT.value: member.subject,
        Kind.SCHOOL_ID.value: member.lis_person_sourcedid or "",
        Kind.EMAIL.value: member.email or "",
    }
    person = describe(identifiers, name=member.full_name)
    # An LMS may be set to keep names to itself.
    person.key = person.key or member.subject[:255]
    return person
