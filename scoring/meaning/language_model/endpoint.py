"""One chat completion with structured output, from the endpoint that was named and from no other."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from scoring.errors import InputError

if TYPE_CHECKING:
    import requests

T = TypeVar("T")
Messages = Sequence[Mapping[str, str]]

DEFAULT_TIMEOUT, DEFAULT_PARALLEL = 60, 4

_CONNECT_SECONDS = 5
_RETRIES, _BACKOFF_SECONDS, _LONGEST_RETRY_AFTER = 2, 0.5, 20
_RETRIED = (429, 500, 502, 503, 504)
_MAX_REPLY_BYTES = 2**20
_REFUSALS = {
    401: "it did not accept the key",
    403: "it did not accept the key",
    404: "it does not know that address or that model",
    429: "it is limiting the rate of calls",
}


class NoAnswer(Exception):
    """Its message says why. It repeats nothing of the reply, which may echo the key or a response."""


class UnusableReply(NoAnswer):
    """The endpoint works, but this one reply is of no use."""

    def __init__(self, reason: str = "its reply was not in the form asked for") -> None:
        super().__init__(reason)


class _Message(Struct):
    content: str


class _Choice(Struct):
    message: _Message


class _Completion(Struct):
    choices: list[_Choice]


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    """Up to and including `/v1`."""
    model: str
    key: str = field(default="", repr=False)
    timeout: float = DEFAULT_TIMEOUT
    """In seconds, for one call."""
    parallel: int = DEFAULT_PARALLEL

    def __post_init__(self) -> None:
        # An address may hold a secret, so no message repeats it.
        try:
            parts = urlsplit(self.url)
            is_plain = parts.port != 0 and not re.search(r"[\s@?#\\]", self.url)
        except ValueError:
            is_plain = False
        if not (is_plain and parts.scheme in ("http", "https") and parts.hostname):
            raise InputError(
                "The language model's address must look like http://localhost:11434/v1, "
                "with no password or query in it."
            )
        if not self.model:
            raise InputError("The language model needs a name as well as an address.")
        if not re.fullmatch(r"[!-~]*", self.key):
            raise InputError("The language model's key has a space or an unusual character in it.")

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    def complete(self, messages: Messages, schema: Mapping[str, Any], reply: type[T], max_tokens: int) -> T:
        """The reply, which the JSON schema describes to the model. Every failure is a `NoAnswer`."""
        body = {
            "model": self.model,
            "messages": messages,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
        }
        status, data = self._post(body | {"temperature": 0, "max_tokens": max_tokens})
        if status == 400 and re.search(rb"temperature|max_tokens", data):
            status, data = self._post(body)  # Reasoning models refuse both.
        if status != 200:
            kind = UnusableReply if status in (400, 413, 422) else NoAnswer
            raise kind(_REFUSALS.get(status, f"it answered with HTTP status {status}"))
        try:
            content = msgspec.json.decode(data, type=_Completion).choices[0].message.content
            # A server that does not enforce the schema may let the model think aloud, or fence its JSON.
            content = content.rpartition("</think>")[2]
            return msgspec.json.decode(content[content.index("{") : content.rindex("}") + 1], type=reply)
        except (ValueError, IndexError, RecursionError):
            raise UnusableReply from None

    def _post(self, body: Mapping[str, Any]) -> tuple[int, bytes]:
        import requests
        import urllib3

        try:
            with (
                _session() as session,
                session.post(
                    f"{self.url.rstrip('/')}/chat/completions",
                    json=body,
                    headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
                    timeout=(min(_CONNECT_SECONDS, self.timeout), self.timeout),
                    allow_redirects=False,
                    stream=True,
                ) as response,
            ):
                return response.status_code, self._read(response)
        except (requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError, TimeoutError):
            raise NoAnswer(f"it took more than {self.timeout:g} seconds") from None
        except requests.exceptions.SSLError:
            raise NoAnswer("its certificate is not trusted") from None
        except (OSError, ValueError, urllib3.exceptions.HTTPError):
            raise NoAnswer("it could not be reached") from None

    def _read(self, response: "requests.Response") -> bytes:
        """Some servers trickle spaces while they work, which no socket's timeout would end."""
        data, deadline = b"", time.monotonic() + self.timeout
        while piece := response.raw.read1(_MAX_REPLY_BYTES, decode_content=True):
            data += piece
            if len(data) > _MAX_REPLY_BYTES:
                raise UnusableReply("its reply was far too long")
            if time.monotonic() > deadline:
                raise TimeoutError
        return data


def _session() -> "requests.Session":
    import requests
    from urllib3.util import Retry

    retry = Retry(
        total=_RETRIES,
        connect=0,
        read=False,
        other=0,
        allowed_methods=None,
        status_forcelist=_RETRIED,
        backoff_factor=_BACKOFF_SECONDS,
        retry_after_max=_LONGEST_RETRY_AFTER,
        raise_on_status=False,
    )
    session = requests.Session()
    # No proxy sees a response, and no password comes from a .netrc file.
    session.trust_env, session.verify = False, os.environ.get("REQUESTS_CA_BUNDLE") or True
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
    return session


def endpoint_from_environment() -> Endpoint | None:
    url, model, key = (os.environ.get(f"RUBRICATE_JUDGE_{n}", "").strip() for n in ("URL", "MODEL", "KEY"))
    try:
        return Endpoint(url, model, key) if url else None
    except InputError as error:
        raise InputError(f"RUBRICATE_JUDGE_URL, _MODEL and _KEY: {error}") from error


def closed_object(**properties: Mapping[str, Any]) -> dict[str, Any]:
    """The JSON schema of an object with just these properties, as strict structured output requires."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
