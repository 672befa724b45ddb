"""Who may do what. Views fetch through these functions, so an outsider gets 404 and a wrong role 403."""

from enum import StrEnum
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import F, Model, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from authoring.models import Item, Membership, Project, Response, Role, Run, User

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
    """Grading, and practice links."""
    REVIEW = "review"


_CLASSROOM = {Action.VIEW, Action.EDIT_SCHEME, Action.IMPORT, Action.EXPORT, Action.SCORE}
ALLOWED: dict[str, set[Action]] = {
    Role.ADMIN: set(Action),
    Role.DEVELOPER: _CLASSROOM | {Action.EDIT_ITEMS, Action.TRAIN, Action.REVIEW},
    Role.TEACHER: _CLASSROOM | {Action.GRADE},
    Role.REVIEWER: {Action.VIEW, Action.REVIEW},
}


class Request(HttpRequest):
    """A request from a signed-in user. `role` is hers in the project of the row that was last fetched."""

    user: User
    htmx: HtmxDetails
    role: str


def role_of(user: User, project: Project) -> str | None:
    return Membership.objects.filter(user=user, project=project).values_list("role", flat=True).first()


def require(role: str | None, action: Action) -> None:
    if role is None:
        raise Http404
    if action not in ALLOWED[role]:
        roles = " or ".join(
            Role(name).label.lower() for name, actions in ALLOWED.items() if action in actions
        )
        raise PermissionDenied(f"That takes the role of {roles}. An admin of this project can change yours.")


def require_site_admin(user: User) -> None:
    if not user.is_superuser:
        raise PermissionDenied("Only a site admin looks after accounts.")


def fetch(request: Request, rows: QuerySet[Row], pk: int, action: Action, *, via: str = "project") -> Row:
    """One row, if the user may do the action in its project. `via` leads from the row to the project."""
    membership = f"{via}__memberships" if via else "memberships"
    visible = rows.filter(**{f"{membership}__user": request.user})
    row: Any = get_object_or_404(visible.annotate(member_role=F(f"{membership}__role")), pk=pk)
    request.role = row.member_role
    require(request.role, action)
    return row  # type: ignore[no-any-return]


def get_project(request: Request, project_id: int, action: Action = Action.VIEW) -> Project:
    return fetch(request, Project.objects.all(), project_id, action, via="")


def get_item(request: Request, item_id: int, action: Action = Action.VIEW) -> Item:
    return fetch(request, Item.objects.select_related("project"), item_id, action)


def get_run(request: Request, run_id: int, action: Action = Action.VIEW) -> Run:
    runs = Run.objects.select_related("item__project", "job").defer("scheme")
    return fetch(request, runs, run_id, action, via="item__project")


def get_response(request: Request, response_id: int, action: Action = Action.VIEW) -> Response:
    responses = Response.objects.select_related("item__project")
    return fetch(request, responses, response_id, action, via="item__project")


def abilities(request: HttpRequest) -> dict[str, Any]:
    """Lets a template ask `{% if can.train %}`."""
    return {"can": {action.value: True for action in ALLOWED.get(getattr(request, "role", ""), ())}}
