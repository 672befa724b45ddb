"""The API put together: its routes, its errors, and the limit on its rate."""

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.throttling import AuthRateThrottle

from authoring.api import imports, items, responses, runs, scores
from authoring.api.access import Token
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
for module in (items, responses, imports, runs, scores):
    api.add_router("", module.router)


def _refuse(error_type: type[Exception], status: int, detail: str = "") -> None:
    def handler(request: HttpRequest, error: object) -> HttpResponse:
        return api.create_response(request, {"detail": detail or str(error)}, status=status)

    api.add_exception_handler(error_type, handler)


_refuse(InputError, 400)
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


urls = api.urls
urls[0].append(re_path("", _unknown, name="unknown"))
for _pattern in urls[0]:
    # A token stands in for signing in.
    login_not_required(_pattern.callback)  # type: ignore[type-var]
