"""Who may do what. Views fetch through these functions, so an outsider gets 404 and a wrong role 403."""

from collections.abc import Collection
from enum import StrEnum
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, Model, OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from authoring.models import (
    Assignment,
    Attempt,
    Import,
    Item,
    Membership,
    Project,
    Question,
    Response,
    Role,
    Run,
    SchoolClass,
    Student,
    User,
)

Row = TypeVar("Row", bound=Model)


class Action(StrEnum):
    VIEW = "view"
    MANAGE = "manage"
    """Members, tokens, the audit log, and deleting students or the project."""
    PUBLISH = "publish"
    """Publishing, rolling back, and retraining a whole project."""
    EDIT_ITEMS = "edit_items"
    TRAIN = "train"
    EDIT_SCHEME = "edit_scheme"
    IMPORT = "import"
    EXPORT = "export"
    SCORE = "score"
    """Having the published model score responses."""
    GRADE = "grade"
    """Classes, grading, and practice links."""
    REVIEW = "review"
    IDENTIFY = "identify"
    """Learning who wrote a response: its student, its subgroups, and its id, which may be the student's."""


# The role of a class's teacher who is no member of its project, as after a launch from an LMS.
GUEST = "guest"

_CLASSROOM = {Action.VIEW, Action.IDENTIFY, Action.EDIT_SCHEME, Action.IMPORT, Action.EXPORT, Action.SCORE}
ALLOWED: dict[str, set[Action]] = {
    Role.ADMIN: set(Action),
    Role.DEVELOPER: _CLASSROOM | {Action.EDIT_ITEMS, Action.TRAIN, Action.REVIEW},
    Role.TEACHER: _CLASSROOM | {Action.GRADE},
    Role.REVIEWER: {Action.VIEW, Action.REVIEW},
    GUEST: {Action.VIEW, Action.IDENTIFY, Action.EDIT_SCHEME, Action.GRADE},
}


class Request(HttpRequest):
    """A request from a signed-in user. `role` is her role in the project of the last row fetched."""

    user: User
    htmx: HtmxDetails
    role: str


def role_of(user: User, project: Project) -> str | None:
    return Membership.objects.filter(user=user, project=project).values_list("role", flat=True).first()


def require(role: str | None, action: Action) -> None:
    if role is None:
        raise Http404
    if action not in ALLOWED[role]:
        roles = " or ".join(each.label.lower() for each in Role if action in ALLOWED[each])
        raise PermissionDenied(f"That takes the role of {roles}. An admin of this project can change yours.")


def may_identify(request: HttpRequest) -> bool:
    return Action.IDENTIFY in ALLOWED.get(getattr(request, "role", ""), ())


def require_site_admin(user: User) -> None:
    if not user.is_superuser:
        raise PermissionDenied("Only a site admin looks after accounts.")


def classes_of(user: User, *, as_admin: bool = True) -> QuerySet[SchoolClass]:
    """The classes that a user teaches, that her projects share, or whose project she is admin of."""
    memberships = Membership.objects.filter(user=user)
    seen = Q(pk__in=user.classes.values("pk")) | Q(shared=True, project__in=memberships.values("project"))
    if as_admin:
        seen |= Q(project__in=memberships.filter(role=Role.ADMIN).values("project"))
    return SchoolClass.objects.filter(seen)


def visible_classes(request: Request) -> QuerySet[SchoolClass]:
    return classes_of(request.user, as_admin=may_act_as_admin(request))


def may_act_as_admin(request: Request) -> bool:
    """False for an API token of a lesser role, even if an admin made it."""
    token = getattr(request, "auth", None)
    return token is None or token.role == Role.ADMIN


def readable(request: Request, via: str = "") -> Q:
    """A filter for the responses of no class, or of a class that she may see. `via` leads to them."""
    at = f"{via}__" if via else ""
    own = Attempt.objects.filter(assignment__school_class__in=visible_classes(request))
    return (Q(**{f"{at}attempt": None}) | Q(**{f"{at}attempt__in": own})) & Q(**{f"{at}replaced": False})


def visible_imports(request: Request) -> QuerySet[Import]:
    """The imports of classes that she may see. A draft may be of any class, so only its uploader sees it."""
    of_hers = Q(school_class=None) | Q(school_class__in=visible_classes(request))
    anothers_draft = Q(state=Import.State.DRAFT, kind=Import.Kind.RESPONSES) & ~Q(created_by=request.user)
    return Import.objects.filter(of_hers).exclude(anothers_draft)


def _role(request: Request, project: str) -> Subquery:
    return Subquery(Membership.objects.filter(user=request.user, project=OuterRef(project)).values("role"))


def fetch(request: Request, rows: QuerySet[Row], pk: int, action: Action, *, via: str = "project") -> Row:
    """One row, if the user may do the action in its project. `via` leads from the row to the project.

    A response, or a row about one, must also be `readable`.
    """
    if rows.model is Response or hasattr(rows.model, "response_id"):
        rows = rows.filter(readable(request, "" if rows.model is Response else "response"))
    row: Any = get_object_or_404(rows.annotate(member_role=_role(request, via or "pk")), pk=pk)
    if row.member_role:
        request.role = row.member_role
    require(row.member_role, action)
    return row  # type: ignore[no-any-return]


def fetch_in_class(
    request: Request,
    rows: QuerySet[Row],
    pk: int,
    action: Action = Action.GRADE,
    *,
    via: str = "school_class",
) -> Row:
    """One row of a class that she may see. `via` leads from the row to the class.

    Whoever teaches the class acts in it as a teacher, whatever her role in the project.
    """
    visible = rows.filter(**{f"{via or 'pk'}__in": visible_classes(request)}).annotate(
        member_role=_role(request, f"{via}__project" if via else "project"),
        is_taught=Exists(request.user.classes.filter(pk=OuterRef(via or "pk"))),
    )
    row: Any = get_object_or_404(visible, pk=pk)
    request.role = row.member_role or GUEST
    if row.is_taught and request.role not in (Role.ADMIN, GUEST):
        request.role = Role.TEACHER
    require(request.role, action)
    return row  # type: ignore[no-any-return]


def get_class(request: Request, class_id: int, action: Action = Action.GRADE) -> SchoolClass:
    return fetch_in_class(request, SchoolClass.objects.select_related("project"), class_id, action, via="")


def get_student(request: Request, student_id: int, action: Action = Action.GRADE) -> Student:
    return fetch_in_class(
        request, Student.objects.select_related("school_class__project"), student_id, action
    )


def get_assignment(request: Request, assignment_id: int, action: Action = Action.GRADE) -> Assignment:
    assignments = Assignment.objects.select_related("school_class__project")
    return fetch_in_class(request, assignments, assignment_id, action)


def get_question(request: Request, question_id: int, action: Action = Action.GRADE) -> Question:
    questions = Question.objects.select_related("assignment__school_class__project", "item__project")
    question = fetch_in_class(request, questions, question_id, action, via="assignment__school_class")
    if question.item:
        hide_other_classes(request, question.item)
    return question


def is_in_charge(request: Request, school_class: SchoolClass) -> bool:
    """Whether she teaches the class or is an admin of its project. Sharing it puts nobody in charge."""
    return request.role == Role.ADMIN or school_class.teachers.contains(request.user)


def require_charge(request: Request, school_class: SchoolClass) -> None:
    if not is_in_charge(request, school_class):
        raise PermissionDenied("Only this class's own teachers and the project's admins may do that.")


def may_change_item(request: Request, item: Item) -> bool:
    """Whether she may reword an item: as its developer, or since only her own classes have a use for it."""
    if Action.EDIT_ITEMS in ALLOWED[request.role]:
        return True
    others = item.questions.exclude(assignment__school_class__teachers=request.user)
    return item.created_by_id is not None and _own_items(request).contains(item) and not others.exists()


def editable_schemes(request: Request, item_ids: Collection[int | None]) -> set[int]:
    """The ids of those items whose workbench is open to her. A guest has only her own."""
    ids = {pk for pk in item_ids if pk}
    return (
        set(_own_items(request).filter(pk__in=ids).values_list("pk", flat=True))
        if request.role == GUEST
        else ids
    )


def _own_items(request: Request) -> QuerySet[Item]:
    """The items that a teacher of one of her classes wrote for it, and that only classes have answered."""
    asked = Question.objects.filter(
        item=OuterRef("pk"), assignment__school_class__in=request.user.classes.all()
    )
    return Item.objects.filter(
        Exists(asked.filter(assignment__school_class__teachers=OuterRef("created_by"))),
        ~Exists(Response.objects.filter(item=OuterRef("pk"), attempt=None)),
    )


def hidden_assignments(request: Request, questions: QuerySet[Question]) -> tuple[int, ...]:
    """The ids of these questions' assignments whose classes the user may not see."""
    if request.role == Role.ADMIN and may_act_as_admin(request):
        return ()
    others = questions.exclude(assignment__school_class__in=visible_classes(request))
    return tuple(others.order_by("pk").values_list("assignment", flat=True))


def hide_other_classes(request: Request, item: Item) -> Item:
    """Limit `item.readable_responses` to those that the user may see."""
    item.hidden_assignments = hidden_assignments(request, item.questions.all())
    return item


def get_project(request: Request, project_id: int, action: Action = Action.VIEW) -> Project:
    return fetch(request, Project.objects.all(), project_id, action, via="")


def get_item(request: Request, item_id: int, action: Action = Action.VIEW) -> Item:
    """A teacher who is no member of the project may open only her own items."""
    items = Item.objects.select_related("project")
    try:
        item = fetch(request, items, item_id, action)
    except Http404:
        item = get_object_or_404(_own_items(request).select_related("project"), pk=item_id)
        request.role = GUEST
        require(GUEST, action)
    return hide_other_classes(request, item)


def get_run(request: Request, run_id: int, action: Action = Action.VIEW) -> Run:
    runs = Run.objects.select_related("item__project", "job").defer("scheme")
    return fetch(request, runs, run_id, action, via="item__project")


def get_response(request: Request, response_id: int, action: Action = Action.VIEW) -> Response:
    responses = Response.objects.select_related("item__project")
    try:
        return fetch(request, responses, response_id, action, via="item__project")
    except Http404:
        return fetch_in_class(request, responses, response_id, action, via="student__school_class")


def abilities(request: HttpRequest) -> dict[str, Any]:
    """Lets a template ask `{% if can.train %}`."""
    role = getattr(request, "role", "")
    return {"can": {action.value: True for action in ALLOWED.get(role, ())}, "is_member": role in Role.values}
