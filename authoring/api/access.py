"""Who is calling, and whether she may: the pages' permissions, held to the token's project and role."""

from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja import Schema
from ninja.security import HttpBearer

from authoring import permissions
from authoring.models import Assignment, Item, Project, Run, SchoolClass
from authoring.models.tokens import ApiToken
from authoring.permissions import Action, Request, require
from authoring.services.tokens import live_token

Row = TypeVar("Row", bound=Model)


class Call(Request):
    auth: ApiToken


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        if found := live_token(token):
            request.user = found.user
        return found


class Error(Schema):
    detail: str


def replies(shape: Any, status: int = 200) -> dict[Any, Any]:
    """An operation's reply, and the errors that any of them may give."""
    return {status: shape, frozenset({400, 401, 403, 404, 409, 422, 429}): Error}


def a_file(*media_types: str) -> dict[str, Any]:
    """For the reference: an operation that answers with a file."""
    content = {media_type: {"schema": {"type": "string", "format": "binary"}} for media_type in media_types}
    return {"responses": {200: {"description": "The file", "content": content}}}


def fetch(call: Call, rows: QuerySet[Row], pk: int, action: Action, *, via: str = "project") -> Row:
    row = permissions.fetch(call, rows.filter(**{via or "pk": call.auth.project_id}), pk, action, via=via)
    require(call.auth.role, action)
    return row


def may(call: Call, action: Action) -> bool:
    """Whether both the token's role and its maker's allow it. Ask after fetching a row."""
    return action in permissions.ALLOWED[call.auth.role] & permissions.ALLOWED[call.role]


def get_project(call: Call, action: Action = Action.VIEW) -> Project:
    return fetch(call, Project.objects.all(), call.auth.project_id, action, via="")


def get_item(call: Call, item_id: int, action: Action = Action.VIEW) -> Item:
    item = fetch(call, Item.objects.select_related("project"), item_id, action)
    return permissions.hide_other_classes(call, item)


def get_class(call: Call, class_id: int, action: Action = Action.EXPORT) -> SchoolClass:
    classes = permissions.visible_classes(call).select_related("project")
    return fetch(call, classes, class_id, action)


def get_assignment(call: Call, assignment_id: int, action: Action = Action.EXPORT) -> Assignment:
    visible = Assignment.objects.filter(school_class__in=permissions.visible_classes(call))
    assignments = visible.select_related("school_class__project")
    return fetch(call, assignments, assignment_id, action, via="school_class__project")


def get_run(call: Call, run_id: int, action: Action = Action.VIEW) -> Run:
    runs = Run.objects.select_related("item__project", "job").defer("scheme")
    return fetch(call, runs, run_id, action, via="item__project")


def project_classes(call: Call) -> QuerySet[SchoolClass]:
    return permissions.visible_classes(call).filter(project=get_project(call, Action.EXPORT))
