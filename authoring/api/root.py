"""The API put together: its routes, its errors, and the limit on its rate."""

from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.throttling import AuthRateThrottle

from authoring.api import assignments, classes, imports, items, responses, runs, scores
from authoring.api.access import Token
from authoring.services.versions import Conflict
from scoring import InputError

CALLS_A_MINUTE = 6_000

api = NinjaAPI(
    title="Rubricate",
    version="1",
    description="Scores students' short answers and shows why.",
    urls_namespace="api",
    # The usual viewers need styles or scripts that the content security policy forbids.
    docs_url=None,
    auth=Token(),
    throttle=AuthRateThrottle(f"{CALLS_A_MINUTE}/m"),
)
for module in (items, responses, imports, classes, assignments, runs, scores):
    api.add_router("", module.router)


def _refuse(error_type: type[Exception], status: int, detail: str = "") -> None:
    def handler(request: HttpRequest, error: object) -> HttpResponse:
        return api.create_response(request, {"detail": detail or str(error)}, status=status)

    api.add_exception_handler(error_type, handler)


_refuse(InputError, 400)
_refuse(Conflict, 409)
_refuse(MultiPartParserError, 400, "The upload could not be read.")
_refuse(SuspiciousOperation, 400, "The request is too large.")
_refuse(AuthenticationError, 401, "Send a live token as 'Authorization: Bearer TOKEN'.")
_refuse(PermissionDenied, 403)
_refuse(Http404, 404, "The token's project has no such thing.")


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    # A place starts with where it came from, and a body's also with the parameter's name.
    faults = (
        f"{'.'.join(map(str, fault['loc'][1 + (fault['loc'][0] == 'body') :])) or 'body'}: {fault['msg']}."
        for fault in error.errors[:10]
    )
    return api.create_response(request, {"detail": " ".join(faults)}, status=422)


@csrf_exempt
def _unknown(request: HttpRequest) -> HttpResponse:
    return api.create_response(request, {"detail": "There is no such route. /api/ lists them."}, status=404)


def _explaining_405(view: Any) -> Any:
    """Ninja refuses a wrong method in plain text, before any handler of errors can."""

    @wraps(view)
    def explained(request: HttpRequest, **arguments: Any) -> Any:
        response = view(request, **arguments)
        if response.status_code == 405:
            allowed = response["Allow"]
            return JsonResponse(
                {"detail": f"This route takes {allowed}."}, status=405, headers={"Allow": allowed}
            )
        return response

    return explained


urls = api.urls
urls[0].append(re_path("", _unknown, name="unknown"))
for _pattern in urls[0]:
    # A token stands in for signing in.
    _pattern.callback = login_not_required(_explaining_405(_pattern.callback))
