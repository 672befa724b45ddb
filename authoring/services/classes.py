"""Classes and their teachers."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery

from authoring.models import Import, Membership, Project, Role, SchoolClass, User
from authoring.services.audit import audit
from authoring.services.projects import create_project
from authoring.services.versions import take_changes
from scoring.formats import MAX_NAME_CHARACTERS, one_line

OWN_PROJECT = "My classes"


def teaching_projects(user: User) -> QuerySet[Project]:
    """The projects where she may make a class, that of her newest class first."""
    own = Membership.objects.filter(user=user, project=OuterRef("pk"))
    newest = user.classes.filter(project=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    return Project.objects.filter(
        Exists(own.filter(role__in=(Role.ADMIN, Role.TEACHER))), is_demo=False
    ).order_by(Subquery(newest).desc(nulls_last=True), Exists(own.filter(role=Role.TEACHER)).desc(), "pk")


def own_project(actor: User) -> Project:
    """The project for the classes of a teacher who works alone. It is made when she first needs it."""
    own = Project.objects.filter(
        name=OWN_PROJECT, created_by=actor, memberships__user=actor, memberships__role=Role.ADMIN
    )
    return own.first() or create_project(name=OWN_PROJECT, actor=actor)


@transaction.atomic
def create_class(
    *,
    project: Project,
    name: str,
    actor: User | None,
    term: str = "",
    teachers: Iterable[User] | None = None,
    shared: bool = False,
    batch: Import | None = None,
) -> SchoolClass:
    """Make a class. Its maker teaches it, unless `teachers` says who does."""
    school_class = SchoolClass.objects.create(
        project=project,
        name=one_line(name, MAX_NAME_CHARACTERS),
        term=one_line(term, 100),
        shared=shared,
        batch=batch,
        created_by=actor,
    )
    school_class.teachers.set(filter(None, [actor]) if teachers is None else teachers)
    audit(actor=actor, project=project, action="Made a class", detail=str(school_class))
    return school_class


@transaction.atomic
def change_class(
    *, school_class: SchoolClass, name: str, term: str, shared: bool, actor: User, seen: str = ""
) -> None:
    changes = take_changes(school_class, {"name": name, "term": term, "shared": shared}, seen)
    # It is hers now, and no longer an import's to take away.
    school_class.batch = None
    school_class.save(update_fields=[*changes, "batch"])
    audit(actor=actor, project=school_class.project, action="Changed a class", detail=str(school_class))


@transaction.atomic
def set_teacher(*, school_class: SchoolClass, user: User, teaches: bool, actor: User | None) -> None:
    """Add or remove a teacher. Teaching a class opens nothing else of its project to her."""
    if school_class.teachers.contains(user) != teaches:
        (school_class.teachers.add if teaches else school_class.teachers.remove)(user)
        action = "Added a teacher to a class" if teaches else "Removed a teacher from a class"
        audit(actor=actor, project=school_class.project, action=action, detail=f"{school_class}: {user}")
