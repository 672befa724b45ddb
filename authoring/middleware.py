"""What every request passes through."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from authoring.views.errors import problem
from scoring.errors import InputError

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


class SignInMiddleware(LoginRequiredMiddleware):
    """Every view needs a signed-in user, unless it is marked `login_not_required`."""

    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        if not request.htmx:
            return super().handle_no_permission(request, view_func)  # type: ignore[misc]
        # A plain redirect would put the sign-in page inside the fragment.
        return HttpResponseClientRedirect(
            redirect_to_login(urlsplit(request.htmx.current_url or "/").path).url
        )


class MessagesMiddleware(MiddlewareMixin):
    """Shows an `InputError` that no view caught, and carries messages along with an htmx fragment."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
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
