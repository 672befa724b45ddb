"""What every request passes through."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from authoring.services.versions import Conflict
from authoring.views.errors import both_sides, problem
from scoring import InputError

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

Handler = Callable[[HttpRequest], HttpResponseBase]


def protective_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # Children's work must not stay in the cache of a classroom's shared computer.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def no_nul_in_address(get_response: Handler) -> Handler:
    """PostgreSQL cannot compare text with NUL. Forms refuse it, but an address goes to a query as it is."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if "%00" in request.get_full_path():
            return problem(request, 400, "That could not be read", "The address holds the character NUL.")
        return get_response(request)

    return middleware


class SignInMiddleware(MiddlewareMixin):
    """Every view needs a signed-in user, unless it is marked `login_not_required`.

    Django's own would read the session for a public view too, and put the sign-in page inside a fragment.
    """

    def process_view(self, request: Any, view: Any, *arguments: Any) -> HttpResponse | None:
        if not getattr(view, "login_required", True) or request.user.is_authenticated:
            return None
        if request.htmx:
            return HttpResponseClientRedirect(redirect_to_login(request.htmx.current_url_abs_path or "/").url)
        return redirect_to_login(request.get_full_path())


class LineBreaksMiddleware(MiddlewareMixin):
    """A browser counts a line break as one character, but sends it as two. This gives back what was typed."""

    def process_view(self, request: Any, view: Any, *arguments: Any) -> None:
        # The others are for programs, and may read the body for themselves.
        if request.method == "POST" and not getattr(view, "csrf_exempt", False):
            request.POST = request.POST.copy()
            for name, values in request.POST.lists():
                request.POST.setlist(name, [value.replace("\r\n", "\n") for value in values])


class MessagesMiddleware(MiddlewareMixin):
    """Shows a `Conflict` or `InputError` that no view caught, and carries messages with an htmx fragment."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Conflict):
            return both_sides(request, error)
        if isinstance(error, InputError):
            return problem(request, 400, "That could not be done", str(error))
        return None

    def process_response(self, request: Any, response: HttpResponseBase) -> HttpResponseBase:
        if (
            request.htmx
            and isinstance(response, HttpResponse)
            and response.status_code not in {204, 301, 302, 303}
            and response.get("Content-Type", "").startswith("text/html")
            and not any(header in response for header in ("HX-Redirect", "HX-Refresh", "HX-Location"))
        ):
            waiting: Any = messages.get_messages(request)
            if not waiting.used and len(waiting):
                response.write(render_to_string("parts/toasts.html", {"messages": waiting, "swap": True}))
                response["Content-Length"] = len(response.content)
        return response
