"""A launch's course becomes a class, and whoever launched becomes its teacher or its student."""

from django.db import transaction
from django.db.models import QuerySet

from authoring.lti.claims import Launch
from authoring.lti.errors import LaunchRefused, NotReady
from authoring.models import Assignment, Identifier, Student, User
from authoring.models.lms import Course, LmsAccount, Platform, ResourceLink
from authoring.models.practice import PracticeLink
from authoring.services.audit import audit
from authoring.services.classes import create_class, set_teacher
from authoring.services.lms.grades import use_column
from authoring.services.lms.members import enrol_members
from authoring.services.provider_accounts import free_username
from authoring.services.rosters import lock_rosters

_MAX_ID = 255


@transaction.atomic
def course_of(platform: Platform, launch: Launch) -> Course:
    """The launch's course. A teacher's first launch makes it, with its class."""
    context_id = str(launch.context.id)
    if not context_id or max(map(len, (context_id, launch.sub, str(launch.link.id)))) > _MAX_ID:
        raise LaunchRefused("That launch is not from a course", "Open Rubricate from inside a course.", 400)
    courses = Course.objects.select_related("platform", "school_class__project")
    courses = courses.filter(platform=platform, context_id=context_id)
    if not courses.exists():
        if launch.role != "teacher":
            raise NotReady
        lock_rosters(platform.project_id)
        if not courses.exists():
            name = launch.context.title or launch.context.label or "Course"
            school_class = create_class(project=platform.project, name=name, actor=None)
            Course.objects.create(platform=platform, context_id=context_id, school_class=school_class)
    course = courses.get()
    services = {
        "members_url": launch.roster.context_memberships_url,
        "line_items_url": launch.grades.lineitems,
        "grade_scopes": launch.grades.scope,
    }
    # Not every kind of launch names every service.
    if changes := {
        name: given for name, given in services.items() if given and given != getattr(course, name)
    }:
        courses.update(**changes)
        return courses.get()
    return course


@transaction.atomic
def admit_teacher(course: Course, launch: Launch) -> User:
    """Her account, as a teacher of this class. It gets no role in the project."""
    lock_rosters(course.platform.project_id)
    user = User.objects.filter(lms_account__platform=course.platform, lms_account__subject=launch.sub).first()
    if user is None:
        # It has no address, so that nobody can give it a password by mail.
        user = User.objects.create_user(free_username({"email": launch.email, "name": launch.full_name}))
        LmsAccount.objects.create(user=user, platform=course.platform, subject=launch.sub)
    if not user.is_active:
        raise LaunchRefused("Your account here is switched off", "Ask a site admin of Rubricate.")
    set_teacher(school_class=course.school_class, user=user, teaches=True, actor=user)
    audit(actor=user, action="Signed in", detail=course.platform.name)
    return user


def stop_teaching(course: Course, subject: str) -> None:
    """Remove her as a teacher, since the LMS has given her another role in this course."""
    hers = {"lms_account__platform": course.platform, "lms_account__subject": subject}
    for user in course.school_class.teachers.filter(**hers):
        set_teacher(school_class=course.school_class, user=user, teaches=False, actor=None)


def student_of(course: Course, launch: Launch) -> Student:
    known = course.school_class.students.filter(
        identifiers__kind=Identifier.Kind.LTI_SUBJECT, identifiers__value=launch.sub, withdrawn=False
    )
    return known.first() or enrol_members(course, [launch.member])[0]


def practice_links(course: Course) -> QuerySet[PracticeLink]:
    return course.school_class.practice_links.select_related("item").order_by("item__name")


def assignment_of(course: Course, launch: Launch) -> Assignment | None:
    """The assignment that a launch opens. None for a link that has none, or is another course's."""
    key = str(launch.link.id)
    assignment = course.school_class.assignments.filter(pk=launch.custom_id("assignment")).first()
    if not assignment and (link := course.links.filter(key=key).select_related("assignment").first()):
        assignment = link.assignment
    if assignment:
        link_assignment(
            course=course, key=key, assignment=assignment, line_item_url=launch.grades.lineitem or ""
        )
    return assignment


def link_assignment(*, course: Course, key: str, assignment: Assignment, line_item_url: str) -> None:
    """Make a link open an assignment. Of several, the newest with a column gets the grades."""
    wanted = {"assignment": assignment, "line_item_url": line_item_url}
    if course.links.filter(key=key, **wanted).exists():
        return
    with transaction.atomic():
        ResourceLink.objects.update_or_create(course=course, key=key, defaults=wanted)
        if line_item_url:
            # The link opened another assignment before, whose grades must not overwrite this one's.
            course.columns.filter(line_item_url=line_item_url).exclude(assignment=assignment).delete()
            use_column(course=course, assignment=assignment, line_item_url=line_item_url)
