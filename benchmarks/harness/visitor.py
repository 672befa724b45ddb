"""One person's browser, without the browser."""

import secrets
from collections.abc import Mapping
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from django.conf import settings

from authoring.models import User
from benchmarks.harness.site import session_cookie


class Reply(NamedTuple):
    status: int
    text: str
    location: str
    event: str
    """What htmx is told to trigger."""


class Visitor:
    def __init__(self, url: str, user: User | None = None) -> None:
        self.address = urlsplit(url).netloc
        self.cookies = {settings.CSRF_COOKIE_NAME: secrets.token_hex(16)}
        self.cookies.update([session_cookie(user)] if user else [])

    def get(self, path: str, **headers: str) -> Reply:
        return self._ask("GET", path, None, headers)

    def post(self, path: str, fields: Mapping[str, object] | None = None, **headers: str) -> Reply:
        body = urlencode(fields or {}, doseq=True).encode()
        return self.send(path, body, "application/x-www-form-urlencoded", **headers)

    def send(self, path: str, body: bytes, content_type: str, **headers: str) -> Reply:
        headers |= {"Content-Type": content_type, "X-CSRFToken": self.cookies[settings.CSRF_COOKIE_NAME]}
        return self._ask("POST", path, body, headers)

    def _ask(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> Reply:
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        connection = HTTPConnection(self.address, timeout=180)
        try:
            connection.request(
                method, path, body, {name.replace("_", "-"): headers[name] for name in headers}
            )
            reply = connection.getresponse()
            for line in reply.headers.get_all("Set-Cookie", []):
                self.cookies |= {name: morsel.value for name, morsel in SimpleCookie(line).items()}
            location = reply.headers.get("Location") or reply.headers.get("HX-Redirect", "")
            text = reply.read().decode(errors="replace")
            return Reply(reply.status, text, location, reply.headers.get("HX-Trigger", ""))
        finally:
            connection.close()
