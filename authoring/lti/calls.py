"""Every call to an LMS. The library sets no time limit, and would take a redirect for a success."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import requests
from msgspec import ValidationError
from pylti1p3.exception import LtiException
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from authoring.lti.addresses import origin_of
from authoring.lti.errors import PlatformFailed, PlatformRefused
from authoring.models.lms import Platform
from authoring.services.background import in_thread
from scoring.formats import one_line

TIMEOUT_SECONDS = 10

logger = logging.getLogger(__name__)


class Session(requests.Session):
    def __init__(self, platform: Platform) -> None:
        super().__init__()
        self.platform = platform
        # Canvas refuses a call that names no program.
        self.headers["User-Agent"] = "Rubricate"

    def request(self, method: Any, url: Any, *arguments: Any, **options: Any) -> requests.Response:
        origin_of(url, may_be_local=self.platform.is_local)
        options |= {"timeout": TIMEOUT_SECONDS, "allow_redirects": False}
        try:
            # The timeout of `requests` is for one read, so a reply that trickles would never reach it.
            reply = in_thread(partial(super().request, method, url, *arguments, **options)).result(
                TIMEOUT_SECONDS
            )
        except (TimeoutError, requests.Timeout) as error:
            raise PlatformFailed(f"{self.platform} took too long to answer.") from error
        except requests.RequestException as error:
            raise PlatformFailed(f"{self.platform} could not be reached.") from error
        if reply.status_code >= 300:
            raise self._failure(reply, is_sign_in=url == self.platform.token_url)
        # The library finds the next page only if the link is written in just this way.
        if following := reply.links.get("next"):
            if origin_of(following["url"]) != origin_of(url):
                raise PlatformFailed(f"{self.platform} put the next page of a list on another server.")
            reply.headers["Link"] = f'<{following["url"]}>; rel="next"'
        return reply

    def _failure(self, reply: requests.Response, *, is_sign_in: bool) -> PlatformFailed:
        status, name = reply.status_code, self.platform
        # Canvas has long answered 403 where others answer 429.
        if status == 429 or (status == 403 and "Rate Limit Exceeded" in reply.text):
            return PlatformFailed(f"{name} asked Rubricate to slow down.", _retry_after(reply))
        if status >= 500 or status == 408:
            return PlatformFailed(f"{name} is out of order (error {status}).", _retry_after(reply))
        if is_sign_in or status == 401 or status < 400:
            return PlatformFailed(f"{name} does not accept this server (error {status}). Tell its admin.")
        return PlatformRefused(f"{name} refused it (error {status}). {_explanation(reply)}".strip(), status)


def _retry_after(reply: requests.Response) -> float:
    with suppress(InvalidHeader, ValueError, OverflowError):
        return Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
    return 0


def _explanation(reply: requests.Response) -> str:
    """In the LMS's words. Canvas has them in `errors.message`, and Moodle in `reason`."""
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        body = reply.json()
        return one_line(str(body.get("reason") or body["errors"]["message"]).replace("\0", ""), 200)
    return ""


@contextmanager
def reading_replies(platform: Platform) -> Iterator[None]:
    """The library takes a reply's form on trust, and so fails in many ways on a wrong one."""
    try:
        yield
    except PlatformFailed:
        raise
    except (
        LtiException,
        ValidationError,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        AssertionError,
    ) as error:
        logger.warning("The reply of platform %s could not be read (%s).", platform.pk, type(error).__name__)
        raise PlatformFailed(f"{platform} gave an answer that could not be read.") from error
