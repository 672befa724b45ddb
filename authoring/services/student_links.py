"""Students' private links: making, revoking and replacing them."""

from django.db import transaction
from django.db.models import QuerySet

from authoring.models import SchoolClass, Student, User
from authoring.models.quizzes import StudentLink, new_link_token
from authoring.services.audit import audit


def roster_with_links(school_class: SchoolClass) -> list[Student]:
    students = school_class.students.filter(withdrawn=False).select_related("link")
    return sorted(students, key=Student.roster_order)


def make_links(*, school_class: SchoolClass, actor: User) -> None:
    """Make a link for each student who never had one. A revoked link stays revoked."""
    lacking = school_class.students.filter(withdrawn=False, link=None)
    links = [StudentLink(student=student, created_by=actor) for student in lacking]
    StudentLink.objects.bulk_create(links, ignore_conflicts=True)


@transaction.atomic
def replace_links(
    *, school_class: SchoolClass, students: QuerySet[Student], actor: User, revoke: bool
) -> None:
    """End the students' links for good. Each gets a new one, unless this is to `revoke` them."""
    links = [
        StudentLink(student=student, token=None if revoke else new_link_token(), created_by=actor)
        for student in students
    ]
    StudentLink.objects.bulk_create(
        links,
        update_conflicts=True,
        unique_fields=["student"],
        update_fields=["token", "created_by", "created_at"],
    )
    audit(
        actor=actor,
        project=school_class.project,
        action="Revoked students' links" if revoke else "Replaced students' links",
        detail=f"{school_class}: {len(links)}",
    )
