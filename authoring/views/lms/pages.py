"""What the pages that face an LMS share."""

from collections.abc import Mapping

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from authoring.lti.errors import LaunchRefused
from authoring.middleware import CONTENT_SECURITY_POLICY


def site_url(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def refusal(request: HttpRequest, refused: LaunchRefused) -> HttpResponse:
    return render(request, "lms/refused.html", {"refused": refused}, status=refused.status)


def post_onward(
    request: HttpRequest, url: str, fields: Mapping[str, str], *, origins: str = ""
) -> HttpResponse:
    """A form that sends itself. `origins` are the other sites that it may lead to."""
    response = render(request, "lms/onward.html", {"url": url, "fields": fields})
    if origins:
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY.replace(
            "form-action 'self'", f"form-action {origins}"
        )
    return response
