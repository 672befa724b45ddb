"""Error pages. The API gets JSON, and for an htmx request the message appears over the page."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from authoring.services.versions import Conflict
from authoring.storage.disk import DISK_FULL, is_disk_full

API_PATH = "/api/v1/"


def problem(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    if request.path.startswith(API_PATH):
        return JsonResponse({"detail": advice}, status=status)
    if request.headers.get("HX-Request"):
        toasts = {"messages": [{"level_tag": "error", "message": advice}], "swap": True}
        return HttpResponse(
            render_to_string("parts/toasts.html", toasts), status=status, headers={"HX-Reswap": "none"}
        )
    # After a server error the database may be out of reach, so that page asks it nothing.
    signed_in = request if status < 500 and hasattr(request, "user") else None
    page = render_to_string("problem.html", {"title": title, "advice": advice}, signed_in)
    return HttpResponse(page, status=status)


def both_sides(request: HttpRequest, conflict: Conflict) -> HttpResponse:
    """What is saved beside what was sent, in a form that sends it all again. Text can be merged by hand."""
    sent = dict(request.POST.lists())
    differences = [
        (each, sent.pop(each.name)[-1] if each.is_prose and request.POST.get(each.name) else "")
        for each in conflict.differences
    ]
    renewed = {"seen", "csrfmiddlewaretoken"}
    context = {
        "differences": differences,
        "kept": [(name, value) for name, values in sent.items() if name not in renewed for value in values],
        "version": conflict.version,
        "back": way_back(request),
    }
    if request.headers.get("HX-Request"):
        page = render_to_string("conflict.html#over_the_page", context)
        return HttpResponse(page, status=409, headers={"HX-Reswap": "none"})
    return HttpResponse(render_to_string("conflict.html", context, request), status=409)


def way_back(request: HttpRequest) -> str:
    """The page that a form was sent from."""
    page = request.headers.get("Referer", "")
    return page if url_has_allowed_host_and_scheme(page, request.get_host()) else reverse("projects")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "The request was too large, or came to an address that RUBRICATE_URL does not name."
    return problem(request, 400, "That could not be read", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "That is not open to you", str(exception) or "Ask an admin for access.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(
        request, 403, "That page had expired", "Reload the page and try again. Cookies must be on."
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "It may have been deleted, or belong to a project that you are not a member of."
    return problem(request, 404, "There is nothing here", advice)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    cause = DISK_FULL if error and is_disk_full(error) else "Try again, or tell whoever runs this server."
    advice = f"That may not have been saved, but your earlier work is safe. {cause}"
    return problem(request, 500, "Something went wrong on the server", advice)
