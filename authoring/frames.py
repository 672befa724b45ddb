"""Working inside an LMS's frame, where a browser withholds ordinary cookies.

A launch in a frame sets a partitioned cookie (CHIPS), which the browser keeps for that LMS's pages alone.
Wherever that one comes back, every cookie is partitioned and has another name, and registered platforms may
frame the page. So no session that began outside a frame is ever shown in one.
"""

from django.http import HttpRequest, HttpResponseBase

from authoring.middleware import Handler
from authoring.models.lms import Platform

_PREFIX = "framed_"
_MARK = "rubricate"


def keeps_cookies(request: HttpRequest) -> bool:
    """Whether the cookie of `enter_frame` has come back."""
    return _MARK in request.COOKIES


def enter_frame(response: HttpResponseBase) -> None:
    response.set_cookie(_MARK, "1", httponly=True)


def frames(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if is_framed := _PREFIX + _MARK in request.COOKIES:
            cookies = request.COOKIES.items()
            request.COOKIES = {
                name.removeprefix(_PREFIX): value for name, value in cookies if name.startswith(_PREFIX)
            }
        response = get_response(request)
        if is_framed or _MARK in response.cookies:
            for cookie in response.cookies.values():
                cookie.set(_PREFIX + cookie.key, cookie.value, cookie.coded_value)
                # Python knows the attribute Partitioned only from 3.14.
                cookie["secure"], cookie["samesite"] = True, "None; Partitioned"
        # After a server error the database may be out of reach.
        if (is_framed or request.path.startswith("/lti/")) and response.status_code != 500:
            _let_platforms_frame(response)
        return response

    return middleware


def _let_platforms_frame(response: HttpResponseBase) -> None:
    if origins := " ".join(Platform.objects.order_by("pk").values_list("addresses", flat=True)):
        policy = response["Content-Security-Policy"]
        response["Content-Security-Policy"] = policy.replace(
            "frame-ancestors 'none'", f"frame-ancestors {origins}"
        )
        del response["X-Frame-Options"]
